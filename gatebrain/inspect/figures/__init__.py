"""Figures for slides and notebooks. matplotlib is imported only once one is asked for."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from gatebrain.inspect.figures.kinds import STILL_ENDINGS as STILL_ENDINGS
from gatebrain.inspect.figures.kinds import kind_named, require_matplotlib

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from gatebrain.brains.brain import Brain
    from gatebrain.training.sweeps import SweepResult


def plot(
    what: "Brain | Mapping[str, Brain] | Sequence[Brain | SweepResult] | SweepResult",
    kind: str = "error",
    ax: "Axes | None" = None,
    **choices: Any,
) -> Any:
    """A matplotlib Figure of a brain, two brains or a sweep. With `ax`, it is drawn there.

    `kind` is "error", "surface", "network", "hidden-space" or "landscape"; "training" gives an
    animation. `choices` are `gate`, `row`, `axes` and `output`, which say what a surface shows.
    """
    require_matplotlib()
    from gatebrain.inspect.figures.drawing import figure_for

    return figure_for(what, kind_named(kind), ax, choices)
