"""An experiment's text, kept under its results. It shows one part at a time, to fit 80x24."""

from rich.text import Text
from textual.binding import Binding
from textual.geometry import Size

from gatebrain.course.experiments import experiments
from gatebrain.ui.palette import ink
from gatebrain.ui.themes import palette_of
from gatebrain.ui.widgets.picture import Picture

# The text names this key itself, so it need not crowd the footer.
READ_ON_KEY = Binding(
    "h", "read_on", "Read on", show=False, tooltip="The next part of the experiment's text"
)


class ExperimentText(Picture):
    """The experiment's text. `is_one_run` says that it stands under one run, not a comparison."""

    DEFAULT_CSS = """
    ExperimentText { display: none; height: auto; min-height: 1; padding: 0 1; background: $boost; }
    """

    def __init__(self, is_one_run: bool = False) -> None:
        super().__init__(self._text, "experiment")
        self.is_one_run = is_one_run
        self.following: str | None = None
        self.parts: list[tuple[str, str]] = []
        self.part = 0

    def follow(self, name: str | None) -> None:
        if name == self.following:
            return
        experiment = experiments().get(name or "")
        self.following, self.display = name, experiment is not None
        self.parts = list(experiment.sections.items()) if experiment else []
        # Whoever opens one run of a comparison is already on the steps to take next.
        is_opened = self.is_one_run and experiment and len(experiment.variants) > 1
        self.part = len(self.parts) - 1 if is_opened else 0
        self.refresh(layout=True)

    def read_on(self) -> None:
        if self.parts:
            self.part = (self.part + 1) % len(self.parts)
            self.redraw()
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """Measured, because a picture is first drawn only after it has been given its room."""
        return len(self._text(width, 0).wrap(self.app.console, max(width, 1)))

    def _text(self, width: int, height: int) -> Text:
        if not self.parts:
            return Text()
        accent = ink(palette_of(self.app).accent, bold=True)
        heading, words = self.parts[self.part]
        following, _ = self.parts[(self.part + 1) % len(self.parts)]
        key = f"Press h: {following.lower()}"
        return Text.assemble((f"{heading}: ", accent), words, "  ", (key, accent))
