"""The screens that the menu leads to."""

from typing import NamedTuple


class Destination(NamedTuple):
    """A line of the menu."""

    name: str
    key: str
    title: str
    about: str


DESTINATIONS = (
    Destination("train", "1", "Train", "watch the network learn"),
    Destination("query", "2", "Query gates", "ask it, and see if it is right"),
    Destination("save", "3", "Save", "keep this brain"),
    Destination("load", "4", "Load", "open a saved brain"),
    Destination("inspect", "5", "Inspect", "look inside: neurons, backpropagation"),
    Destination("circuits", "6", "Circuits", "build circuits, and run a computer"),
    Destination("tables", "7", "Tables", "teach it another truth table"),
    Destination("lessons", "8", "Lessons", "a course for beginners, and experiments"),
    Destination("compare", "9", "Compare", "try a setting over many seeds"),
)
