"""The screens that the menu leads to."""

from importlib import import_module
from typing import Any, NamedTuple


class Destination(NamedTuple):
    """A line of the menu. Its screen is imported only when it is first shown."""

    name: str
    key: str
    title: str
    about: str
    module: str = ""  # none for a line that is only a command

    def make(self, session: object) -> Any:
        module = import_module(f"gatebrain.{self.module}")
        return getattr(module, f"{self.name.capitalize()}Page")(session)


MENU = Destination("menu", "escape", "Menu", "", "app.menu")
DESTINATIONS = (
    Destination("train", "1", "Train", "watch the network learn", "app.train.screen"),
    Destination("query", "2", "Query gates", "ask it, and see if it is right", "app.query"),
    Destination("save", "3", "Save", "keep this brain", "app.saved.save"),
    Destination("load", "4", "Load", "open a saved brain", "app.saved.load"),
    Destination(
        "inspect", "5", "Inspect", "look inside: neurons, backpropagation", "inspect.screen"
    ),
    Destination(
        "circuits",
        "6",
        "Circuits",
        "run adders and a computer on its gates",
        "circuits.workbench.screen",
    ),
    Destination("tables", "7", "Tables", "teach it another truth table", "app.tables.screen"),
    Destination(
        "lessons", "8", "Lessons", "a course for beginners, and experiments", "course.screen"
    ),
    Destination("compare", "9", "Compare", "try a setting over many seeds", "app.compare.screen"),
)
