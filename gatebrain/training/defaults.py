"""A recipe with its blanks filled in, from the table's preset and the network's size."""

from math import sqrt
from typing import NamedTuple

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError
from gatebrain.nn import Activation, Architecture, Loss, Optimizer, Penalty
from gatebrain.parts import Missing, part_for
from gatebrain.recipe import MAX_PARAMETERS, Recipe
from gatebrain.tables.table import Table
from gatebrain.training.presets import GATES, Preset, l2_for, preset_for
from gatebrain.training.split import DataSplit
from gatebrain.training.survey import survey_of

MAX_BATCH_NUMBERS = 2**27  # a batch's rows times the network's units
MAX_JACOBIAN = 2**22
SOLVED_WIDTH = 16  # solving for a step takes far longer with each unit
FULL_BATCH_ROWS = 1024  # up to here, a step looks at the whole table
BATCH_ROWS = 256


class FullRecipe(NamedTuple):
    """A recipe with every blank filled in."""

    given: Recipe
    preset: Preset
    architecture: Architecture
    loss: Loss
    optimizer: Optimizer
    penalty: Penalty
    rate: float
    usual_rate: float  # what the rate would be if the recipe left it open
    batch_size: int
    epochs: int
    patience: int  # the epochs within which the error should fall by a fifth
    is_logic: bool  # so every row can be learned, and a stall is worth a rescue
    noise: float  # the share of the targets' variance that the nearest rows do not explain

    @property
    def chosen(self) -> dict[str, object]:
        """What was chosen for each setting that the recipe left open."""
        settings = {
            "hidden": ",".join(map(str, self.architecture.sizes[1:-1])) or "0",
            "learning_rate": float(f"{self.rate:.3g}"),
            "l2": self.penalty.l2,
            "epochs": self.epochs,
            "batch_size": self.batch_size,
            "output_activation": self.architecture.activations[-1].name,
            "loss": self.loss.name,
        }
        return {k: value for k, value in settings.items() if getattr(self.given, k) is None}

    @property
    def may_redraw(self) -> bool:
        return self.given.rescue and self.is_logic and len(self.architecture.sizes) > 2

    @property
    def may_slow(self) -> bool:
        is_open = self.given.learning_rate is None and self.optimizer.follows_gradient
        return is_open and self.given.rescue and self.is_logic and self.preset != GATES

    @property
    def may_widen(self) -> bool:
        is_open = self.given.hidden is None and not self.penalty and self.preset != GATES
        return is_open and self.may_redraw and len(self.architecture.sizes) == 3


def fill_in(
    table: Table, recipe: Recipe, split: DataSplit, start: Brain | None = None
) -> FullRecipe:
    """The settings for training on `split`, from new weights or those of `start`."""
    survey, rows = survey_of(table, split.held_out), split.rows
    preset, optimizer = preset_for(table, survey), part_for(Optimizer, recipe.optimizer)
    batch_size = BATCH_ROWS if rows > FULL_BATCH_ROWS else rows
    if not optimizer.follows_gradient:
        preset = Preset(preset.name, (min(preset.hidden[0], SOLVED_WIDTH),))
        batch_size = rows
    if recipe.batch_size is not None:
        batch_size = min(recipe.batch_size or rows, rows)

    architecture = start.network.architecture if start else _architecture(table, recipe, preset)
    loss = recipe.loss_for(architecture.activations[-1])
    _check(table, architecture, loss, optimizer, batch_size)

    l2 = 0.0
    if preset.is_penalised and recipe.hidden is None:  # whoever picks the shape may want to overfit
        l2 = l2_for(survey, len(table.fields) + len(recipe.features), rows)
    if start and start.epochs:
        l2 = start.preset_l2 if optimizer.follows_gradient else 0.0
    usual = usual_rate(optimizer, architecture, batched=batch_size < rows)
    if optimizer.adapts:
        usual /= preset.rate_divisor
    rate = recipe.learning_rate or usual
    return FullRecipe(
        recipe,
        preset,
        architecture,
        loss,
        optimizer,
        recipe.penalty_with(l2),
        rate,
        usual,
        batch_size,
        _usual_epochs(optimizer, rows) if recipe.epochs is None else recipe.epochs,
        _patience(optimizer, usual / rate, rows, batch_size),
        table.is_logic,
        survey.noise,
    )


def _architecture(table: Table, recipe: Recipe, preset: Preset) -> Architecture:
    hidden = preset.hidden if recipe.hidden is None else recipe.hidden
    output = recipe.output_activation or ("softmax" if table.classes else "sigmoid")
    if table.quantities:
        if recipe.output_activation in ("sigmoid", "softmax") or recipe.loss == "cross-entropy":
            raise GatebrainError(
                f"The outputs of {table.name} are quantities, not numbers from 0 to 1. They need "
                "a linear output, and the squared or the absolute loss."
            )
        output = recipe.output_activation or "linear"
    units = recipe.activation * len(hidden) if len(recipe.activation) == 1 else recipe.activation
    sizes = (len(table.input_names) + len(recipe.features), *hidden, len(table.output_names))
    activations = tuple(part_for(Activation, unit) for unit in (*units, output))
    return Architecture(sizes, activations, recipe.bias)


def usual_rate(optimizer: Optimizer, architecture: Architecture, batched: bool) -> float:
    """Deeper and wider networks, unbounded outputs and noisy batches all want shorter steps."""
    rate = optimizer.usual_rate
    if not optimizer.follows_gradient:
        return rate
    depth, widest = len(architecture.sizes) - 2, max(architecture.sizes[1:-1], default=1)
    rate /= max(1, depth) * max(1, widest / 64)
    if architecture.activations[-1].name == "linear":
        rate /= 10 * max(1, widest / 16)
    if batched:
        rate /= 10 if optimizer.remembers else 5
    return float(f"{rate:.2g}")


def _usual_epochs(optimizer: Optimizer, rows: int) -> int:
    epochs = 5000 if optimizer.adapts else 20_000
    return max(100, min(epochs, epochs * 4 * FULL_BATCH_ROWS // rows))


def _patience(optimizer: Optimizer, times_gentler: float, rows: int, batch_size: int) -> int:
    patience = optimizer.patience
    if times_gentler > 1 and optimizer.follows_gradient:  # a gentler rate is slow, not stalled
        patience = round(patience * min(times_gentler, 1e6))
    if rows > max(FULL_BATCH_ROWS, batch_size):  # an epoch is then many steps
        patience = max(3, round(patience * sqrt(4 * batch_size / rows)))
    return patience


def _check(
    table: Table, architecture: Architecture, loss: Loss, optimizer: Optimizer, batch_size: int
) -> None:
    for part in (loss, optimizer):
        if isinstance(part, Missing):
            part.refuse()
    if architecture.activations[-1].name == "softmax":
        _require_classes(table)
    if problem := too_large(architecture, batch_size, optimizer):
        raise GatebrainError(problem)


def too_large(architecture: Architecture, batch_size: int, optimizer: Optimizer) -> str | None:
    """The limit that training would pass, if any."""
    parameters = architecture.parameter_count
    if parameters > MAX_PARAMETERS:
        return f"This network has {parameters:,} parameters, past the limit of {MAX_PARAMETERS:,}."
    jacobian = batch_size * architecture.sizes[-1] * parameters
    if not optimizer.follows_gradient and jacobian > MAX_JACOBIAN:
        return (
            f"{optimizer} is for small tables: rows × outputs × parameters is {jacobian:,} here, "
            f"past the limit of {MAX_JACOBIAN:,}. Use the adam optimizer."
        )
    if batch_size * sum(architecture.sizes) > MAX_BATCH_NUMBERS:
        most = MAX_BATCH_NUMBERS // sum(architecture.sizes)
        return f"A batch of {batch_size:,} rows is past the limit of {most:,} for this network."
    return None


def _require_classes(table: Table) -> None:
    if table.classes and len(table.output_names) == 1:
        raise GatebrainError(f"{table.name} has only one class, so there is nothing to tell apart.")
    if len(table.output_names) == 1 or not (table.targets.sum(axis=1) == 1).all():
        raise GatebrainError(
            f"A softmax output picks one of several classes, and the outputs of {table.name} are "
            "not classes. Use a sigmoid output."
        )
