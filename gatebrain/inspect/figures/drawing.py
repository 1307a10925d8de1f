"""Choosing the code that draws a kind of figure."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from matplotlib.axes import Axes

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError, quoted
from gatebrain.inspect.figures.animation import Animation, animate
from gatebrain.inspect.figures.curves import draw_error, sweep_figure
from gatebrain.inspect.figures.subject import Subject
from gatebrain.inspect.surfaces import figure as surfaces
from gatebrain.inspect.views import VIEWS
from gatebrain.training.sweeps import SweepResult
from gatebrain.ui.slide import Slide, drawn

DRAW = {"error": draw_error, "surface": surfaces.draw}
DRAW |= {view.name: import_module(f"{view.package}.figure").draw for view in VIEWS if view.figure}


def figure_for(what: Any, kind: str, ax: Axes | None, choices: dict[str, Any]) -> Slide | Animation:
    if isinstance(what, Brain):
        return figure_of(Subject.chosen(what, **choices), kind, ax)
    results = [what] if isinstance(what, SweepResult) else what
    is_list = isinstance(results, Sequence) and len(results) > 0
    if not (is_list and all(isinstance(result, SweepResult) for result in results)):
        raise GatebrainError(f"plot takes a brain or the results of a sweep, not {quoted(what)}.")
    if kind != "error" or choices:
        raise GatebrainError("A sweep keeps no weights, so it has only one figure: plot(results).")
    return sweep_figure(results, ax)


def figure_of(subject: Subject, kind: str, ax: Axes | None = None) -> Slide | Animation:
    if kind != "training":
        return drawn(lambda axes: DRAW[kind](axes, subject), subject.subtitle, ax)
    if ax is not None:
        raise GatebrainError("An animation makes its own figure: leave out ax.")
    return animate(subject)
