"""The Hidden space view."""

from rich.console import RenderableType
from textual.app import ComposeResult

from gatebrain.inspect.hidden_space.picture import hidden_space_picture
from gatebrain.inspect.view import PLANE_KEYS, View
from gatebrain.ui.keys import FIGURE_KEY
from gatebrain.ui.widgets.picture import Picture


class HiddenSpaceView(View):
    """The rows before and after the hidden layers."""

    HELP = """Hidden space: the rows as the last hidden layer passes them on. The output can only
    draw a straight line here, so learning bends the grid until that is enough."""
    BINDINGS = [*PLANE_KEYS, FIGURE_KEY]

    def compose(self) -> ComposeResult:
        self.picture = Picture(self._draw, "space", "Hidden space")
        yield self.picture

    def prepare(self) -> None:
        title = "The hidden neurons move the rows until a straight line can part them"
        if len(self.brain.shape) == 2 and self.brain.encoding.features:
            title = "The features move the rows, so that a straight line may part them"
        self.picture.caption(title, f"epoch {self.brain.epochs:,} · {self.brain.score.in_words}")

    def _draw(self, width: int, height: int) -> RenderableType:
        return hidden_space_picture(self.brain, self.selection.plane, width, height, self.palette)
