"""Figures for slides and notebooks. They draw the numbers of analysis/, as display/ does.

matplotlib is an optional extra, so this file imports it only once a figure is asked for.
"""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gatebrain.errors import GatebrainError, quoted, unknown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from gatebrain.brains.brain import Brain
    from gatebrain.inspect.figures.animation import Animation
    from gatebrain.inspect.figures.subject import Subject
    from gatebrain.training.sweeps import SweepResult
    from gatebrain.ui.slide import Slide

KINDS = {
    "error": "the error after each epoch",
    "surface": "its answers over two inputs",
    "network": "every neuron's picture, and the weights",
    "hidden-space": "the rows as the hidden layer passes them on",
    "landscape": "the error over the weights, with the path taken",
    "training": "an animation of the whole run",
}
STILL_ENDINGS = (".png", ".svg", ".pdf")


def endings_of(kind: str) -> tuple[str, ...]:
    return (".gif",) if kind == "training" else STILL_ENDINGS


def kind_named(name: str) -> str:
    kind = str(name).lower().replace("_", "-").replace(" ", "-")
    if kind not in KINDS:
        raise unknown("figure", name, KINDS)
    return kind


def require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise GatebrainError(
            "Figures need matplotlib, which is gatebrain's extra [plot]: pip install matplotlib"
        )


def check_ending(path: Path, kind: str) -> None:
    """The ending chooses the format, so a figure's name must have one."""
    if path.suffix.lower() not in endings_of(kind):
        endings = " or ".join(endings_of(kind))
        raise GatebrainError(f"Cannot write {quoted(path.name)}: end its name in {endings}.")


def plot(
    what: "Brain | Sequence[SweepResult] | SweepResult",
    kind: str = "error",
    ax: "Axes | None" = None,
    **choices: Any,
) -> Any:
    """A matplotlib Figure of a brain or a sweep. With `ax`, it is drawn there.

    `kind` is "error", "surface", "network", "hidden-space" or "landscape"; "training" gives an
    animation. `choices` are `gate`, `row`, `axes` and `output`, which say what a surface shows.
    """
    require_matplotlib()
    from gatebrain.brains.brain import Brain
    from gatebrain.inspect.figures.curves import sweep_figure
    from gatebrain.inspect.figures.subject import Subject
    from gatebrain.training.sweeps import SweepResult

    kind = kind_named(kind)
    if isinstance(what, Brain):
        return figure_of(Subject.chosen(what, **choices), kind, ax)
    results = [what] if isinstance(what, SweepResult) else what
    is_list = isinstance(results, Sequence) and len(results) > 0
    if not (is_list and all(isinstance(result, SweepResult) for result in results)):
        raise GatebrainError(f"plot takes a brain or the results of a sweep, not {quoted(what)}.")
    if kind != "error" or choices:
        raise GatebrainError("A sweep keeps no weights, so it has only one figure: plot(results).")
    return sweep_figure(results, ax)


def figure_of(subject: "Subject", kind: str, ax: "Axes | None" = None) -> "Slide | Animation":
    from gatebrain.inspect.figures import animation, curves
    from gatebrain.inspect.hidden_space import figure as hidden_space
    from gatebrain.inspect.landscape import figure as landscape
    from gatebrain.inspect.network import figure as network
    from gatebrain.inspect.surfaces import figure as surfaces
    from gatebrain.ui.slide import drawn

    if kind == "training":
        if ax is not None:
            raise GatebrainError("An animation makes its own figure: leave out ax.")
        return animation.animate(subject)
    draw = {
        "error": curves.draw_error,
        "surface": surfaces.draw_surfaces,
        "network": network.draw_network,
        "hidden-space": hidden_space.draw_hidden_space,
        "landscape": landscape.draw_landscape,
    }[kind]
    return drawn(lambda axes: draw(axes, subject), subject.standing, ax)
