"""The error as a map that can be walked on."""

from functools import partial
from typing import Any

import numpy as np
from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError
from gatebrain.inspect.landscape.error_map import Landscape, has_plane_of_run, suits_plane_of_run
from gatebrain.inspect.landscape.picture import landscape_picture
from gatebrain.inspect.view import NUDGE, View
from gatebrain.inspect.weights.weight import Weight
from gatebrain.training.timeline import Timeline
from gatebrain.ui.background import SlowValue
from gatebrain.ui.keys import FIGURE_KEY
from gatebrain.ui.widgets.picture import Picture

STEPS_ACROSS = 32


class LandscapeView(View):
    """The error over two weights, or over the plane that holds most of the run."""

    HELP = """Landscape: the error for every value of two weights, with the path that training took.
    The arrow points downhill, against the gradient."""
    BINDINGS = [
        Binding("left", "walk(-1, 0)", "Walk", key_display="←→↑↓", tooltip="Move the weights"),
        Binding("right", "walk(1, 0)", "Right", show=False),
        Binding("up", "walk(0, 1)", "Up", show=False),
        Binding("down", "walk(0, -1)", "Down", show=False),
        Binding("X", "axis(0)", "Axes", key_display="X Y", tooltip="The next weight across"),
        Binding("Y", "axis(1)", "Up the side", show=False, tooltip="The next weight up the side"),
        Binding("P", "plane", "Plane", tooltip="Two weights, or the plane of the run"),
        FIGURE_KEY,
    ]
    _chosen = [Weight(0, 0, 0), Weight(0, 0, 1)]
    _wants_run: bool | None = None  # until the user chooses

    def compose(self) -> ComposeResult:
        self.map: SlowValue[tuple[Brain, Landscape | str]] = SlowValue(self, self.redraw, rest=0.01)
        self.picture = Picture(self._draw, "landscape", "Landscape")
        yield self.picture

    @property
    def _timeline(self) -> Timeline:
        return self.inspector.page.state.timeline

    @property
    def _weights(self) -> tuple[Weight, Weight]:
        """The two that were chosen, as far as this brain has them."""
        across, up = (weight.within(self.brain.network) for weight in self._chosen)
        return across, up.moved(self.brain.network, 1) if up == across else up

    @property
    def _shows_run(self) -> bool:
        if self._wants_run is None:
            return suits_plane_of_run(self.brain, self._timeline)
        return self._wants_run and has_plane_of_run(self.brain, self._timeline)

    def figure_choices(self) -> dict[str, Any]:
        return {"weights": None if self._shows_run else self._weights}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "plane" or has_plane_of_run(self.brain, self._timeline)

    def prepare(self) -> None:
        weights = None if self._shows_run else self._weights
        over = "two weights" if weights else "the plane that holds most of the run"
        self.picture.caption(f"The error over {over}", "dots: lines of equal error")
        self.map.ask((self.brain, weights), partial(_mapped, self.brain, self._timeline, weights))

    def _draw(self, width: int, height: int) -> RenderableType:
        brain, land = self.map.result or (self.brain, "Measuring…")
        if isinstance(land, str):
            return Text(land)
        latest = self.inspector.page.state.latest
        if self.brain is latest:  # not rewound, though the map may lag behind training
            latest = brain
        return landscape_picture(land, brain, latest, width, height, self.palette)

    def action_walk(self, right: int, up: int) -> None:
        if not self._shows_run:
            self.inspector.nudge(self._weights[0 if right else 1], NUDGE * (right + up))
            return
        brain, land = self.map.result or (self.brain, "")
        if isinstance(land, Landscape) and brain.shape == self.brain.shape:
            step = np.ptp(land.limits[0]) / STEPS_ACROSS
            self.inspector.move(step * np.array([right, up]) @ land.axes)

    def action_axis(self, axis: int) -> None:
        weights = list(self._weights)
        weights[axis] = weights[axis].moved(self.brain.network, 1)
        if weights[0] == weights[1]:
            weights[axis] = weights[axis].moved(self.brain.network, 1)
        self._chosen, self._wants_run = weights, False
        self.redraw()

    def action_plane(self) -> None:
        self._wants_run = not self._shows_run
        self.redraw()


def _mapped(
    brain: Brain, timeline: Timeline, weights: tuple[Weight, Weight] | None
) -> tuple[Brain, Landscape | str]:
    try:
        return brain, Landscape.along(brain, timeline, weights)
    except GatebrainError as error:
        return brain, str(error)
