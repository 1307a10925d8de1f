"""The panel that shows what is wanted of the design, and how the design does."""

from collections.abc import Callable
from pathlib import Path

from rich.text import Text

from gatebrain.circuits.workbench.questions import Dialogue
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.ui.widgets.rows import Rows


class WantedPanel(Rows):
    """The target's rows, or with no target the design's own truth table."""

    def __init__(self, bench: Workbench, changed: Callable[[], object]) -> None:
        super().__init__(lambda index: Text(), "wanted", "Wanted")
        self.bench, self.changed = bench, changed
        self.verdict = Text()  # for the header, such as "design 6/8"
        self.wanted_width = 0  # with its border; 0 hides it

    def prepare(self) -> None:
        """Judge the design, if it or its target has changed."""

    def watched_files(self) -> list[Path]:
        return []


def choose_target(bench: Workbench) -> Dialogue:
    yield from ()


def verify(bench: Workbench) -> tuple[list[str], dict[str, int]]:
    """What v finds, and any inputs that go wrong. It runs on a thread."""
    return [], {}
