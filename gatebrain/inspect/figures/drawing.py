"""Choosing the code that draws a kind of figure."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from matplotlib.axes import Axes

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError, quoted
from gatebrain.inspect.figures.animation import Animation, animate
from gatebrain.inspect.figures.curves import draw_error, sweep_figure
from gatebrain.inspect.figures.pair import check_comparable, pair_figure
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
    if labelled := _labelled_brains(what):
        if len(labelled) == 1:
            return figure_for(labelled[0][1], kind, ax, choices)
        check_comparable(kind, [brain for _, brain in labelled])
        if ax is not None:
            raise GatebrainError("Two brains make their own figure: leave out ax.")
        subjects = [(label, Subject.chosen(brain, **choices)) for label, brain in labelled]
        return pair_figure(DRAW[kind], kind, subjects)
    results = [what] if isinstance(what, SweepResult) else what
    is_list = isinstance(results, Sequence) and len(results) > 0
    if not (is_list and all(isinstance(result, SweepResult) for result in results)):
        raise GatebrainError(f"plot takes a brain, two brains or a sweep, not {quoted(what)}.")
    if kind != "error" or choices:
        raise GatebrainError("A sweep keeps no weights, so it has only one figure: plot(results).")
    return sweep_figure(results, ax)


def _labelled_brains(what: Any) -> list[tuple[str, Brain]]:
    """A list's brains under numbers, or a dict's under its keys. Empty for anything else."""
    if isinstance(what, Sequence):
        what = {f"Brain {number}": each for number, each in enumerate(what, 1)}
    if isinstance(what, Mapping) and all(isinstance(each, Brain) for each in what.values()):
        return [(str(label), brain) for label, brain in what.items()]
    return []


def figure_of(subject: Subject, kind: str, ax: Axes | None = None) -> Slide | Animation:
    if kind != "training":
        return drawn(lambda axes: DRAW[kind](axes, subject), subject.subtitle, ax)
    if ax is not None:
        raise GatebrainError("An animation makes its own figure: leave out ax.")
    return animate(subject)
