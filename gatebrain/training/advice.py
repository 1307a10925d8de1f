"""What to try when a run fails. Each change is really tried, and only one that works is given."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gatebrain.brains.history import Ending
from gatebrain.errors import GatebrainError
from gatebrain.recipe import MAX_EPOCHS
from gatebrain.training.run import Run

# In multiplications (see Run.cost). Together they keep the search to about half a second.
ONE_TRIAL, ALL_TRIALS = 4 * 10**8, 10**9


class Advice(NamedTuple):
    """A change to the recipe, and how a trial run went with it."""

    change: str  # in words
    settings: dict[str, Any]
    ending: Ending  # of a new run with those settings
    epochs: int


def find_advice(run: Run) -> Advice | None:
    """The first likely change with which a new run succeeds. Large tables get no trials."""
    crawling = (
        run.ending == Ending.STOPPED and run.full_recipe.rate < run.full_recipe.usual_rate / 10
    )
    if run.ending not in (Ending.STUCK, Ending.DIVERGED) and not crawling:
        return None
    budget = ALL_TRIALS
    for change, settings in _suspects(run):
        if budget < 10 * run.cost:
            break
        try:
            trial = Run(run.table, run.recipe.but(settings))
        except GatebrainError:  # the change does not go with the other settings
            continue
        while not trial.ending and trial.epoch * trial.cost < min(ONE_TRIAL, budget):
            trial.step(MAX_EPOCHS)
        if trial.ending in (Ending.LEARNED, Ending.CONVERGED):
            return Advice(change, settings, trial.ending, trial.epoch)
        budget -= (trial.epoch + 1) * trial.cost
    return None


def _suspects(run: Run) -> Iterator[tuple[str, dict[str, Any]]]:
    """Changes that might help, the likeliest first."""
    recipe, full = run.recipe, run.full_recipe
    *hidden, output = (unit.name for unit in full.architecture.activations)
    rate, usual = full.rate, full.usual_rate
    if run.ending == Ending.DIVERGED or rate > 5 * usual:
        lower = float(f"{min(usual, rate / 10):.2g}")
        yield f"a lower learning rate, {lower:g}", {"learning_rate": lower}
    if rate < usual / 10:
        yield f"a higher learning rate, {usual:g}", {"learning_rate": usual}
    if full.penalty:
        yield "no penalty on the weights", {"l1": 0, "l2": 0}
    if recipe.init == "zeros":
        yield "random first weights (init he)", {"init": "he"}
    if set(hidden) <= {"linear"}:
        for unit in ("tanh", "relu"):
            yield f"a hidden layer of 16 {unit} units", {"hidden": 16, "activation": unit}
    if not recipe.bias:
        yield "biases", {"bias": True}
    if output != "linear" and full.loss.name != "cross-entropy":
        yield "the cross-entropy loss", {"loss": "cross-entropy"}
    if hidden:
        yield f"another seed, {recipe.seed + 1}", {"seed": recipe.seed + 1}
        if not recipe.rescue:
            yield "the rescue", {"rescue": True}
        wider = [max(4, 2 * size) for size in full.architecture.sizes[1:-1]]
        yield f"more hidden units, {','.join(map(str, wider))}", {"hidden": wider}
