"""The error as a map that can be walked on."""

from functools import partial

import numpy as np
from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError
from gatebrain.inspect.landscape.error_map import FEW_WEIGHTS, Landscape, has_plane_of_run
from gatebrain.inspect.landscape.picture import landscape_picture
from gatebrain.inspect.view import NUDGE, Move, View
from gatebrain.inspect.weights.weight import Weight
from gatebrain.training.timeline import Timeline
from gatebrain.ui.background import SlowValue
from gatebrain.ui.keys import FIGURE_KEY
from gatebrain.ui.widgets.picture import Picture

STEPS_ACROSS = 32


class LandscapeView(View):
    """Over two weights for one neuron, and otherwise over the plane of the run, if any."""

    NAME = "Landscape"
    BINDINGS = [
        Binding(
            "left", "walk(-1, 0)", "Walk", key_display="←→↑↓", tooltip="Move the weights by hand"
        ),
        Binding("right", "walk(1, 0)", "Right", show=False),
        Binding("up", "walk(0, 1)", "Up", show=False),
        Binding("down", "walk(0, -1)", "Down", show=False),
        Binding("X", "turn(0)", "Axes", key_display="X Y", tooltip="The next weight across"),
        Binding("Y", "turn(1)", "Up the side", show=False, tooltip="The next weight up the side"),
        Binding(
            "P", "plane", "Plane", tooltip="Two weights, or the plane that holds most of the run"
        ),
        FIGURE_KEY,
    ]
    wants_run: bool | None = None

    def compose(self) -> ComposeResult:
        self.weights = [Weight(0, 0, 0), Weight(0, 0, 1)]
        self.map: SlowValue[tuple[Brain, Landscape | str]] = SlowValue(self, self.redraw, rest=0.01)
        self.picture = Picture(self._draw, "landscape", "Landscape")
        yield self.picture

    @property
    def _has_run(self) -> bool:
        return has_plane_of_run(self.brain, self.selection.timeline)

    @property
    def _shows_run(self) -> bool:
        is_large = self.brain.network.parameters.size > FEW_WEIGHTS
        return self._has_run and (is_large if self.wants_run is None else self.wants_run)

    @property
    def axes(self) -> tuple[Weight, Weight] | None:
        """None for the plane of the run."""
        return None if self._shows_run else (self.weights[0], self.weights[1])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self._has_run or action != "plane"

    def prepare(self) -> None:
        network = self.brain.network
        across, up = (weight.within(network) for weight in self.weights)
        self.weights = [across, up.moved(network, 1) if up == across else up]
        weights = self.axes
        over = "two weights" if weights else "the plane that holds most of the run"
        self.picture.caption(f"The error over {over}", "dots: lines of equal error")
        self.map.ask(
            (self.brain, weights), partial(_mapped, self.brain, self.selection.timeline, weights)
        )

    def _draw(self, width: int, height: int) -> RenderableType:
        brain, land = self.map.result or (self.brain, "Measuring…")
        if isinstance(land, str):
            return Text(land)
        is_rewound = self.brain is not self.selection.latest
        latest = self.selection.latest if is_rewound else brain
        return landscape_picture(land, brain, latest, width, height, self.palette)

    def action_walk(self, right: int, up: int) -> None:
        if not self._shows_run:
            weight = self.weights[0 if right else 1]
            self.post_message(Move.of(self.brain, weight, NUDGE * (right + up)))
        elif self.map.result and isinstance(land := self.map.result[1], Landscape):
            step = np.ptp(land.limits[0]) / STEPS_ACROSS
            self.post_message(
                Move(step * np.array([right, up]) @ land.axes, self.map.result[0].shape)
            )

    def action_turn(self, axis: int) -> None:
        for _ in range(2):  # once more, if that is the other axis's weight
            self.weights[axis] = self.weights[axis].moved(self.brain.network, 1)
            if self.weights[0] != self.weights[1]:
                break
        self.wants_run = False
        self.redraw()

    def action_plane(self) -> None:
        self.wants_run = not self._shows_run
        self.redraw()


def _mapped(
    brain: Brain, timeline: Timeline, weights: tuple[Weight, Weight] | None
) -> tuple[Brain, Landscape | str]:
    try:
        return brain, Landscape.along(brain, timeline, weights)
    except GatebrainError as error:
        return brain, str(error)
