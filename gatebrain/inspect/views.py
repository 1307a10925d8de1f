"""The list of Inspect's views. It imports none of them, so reading their names costs nothing.

To add a view, add its folder and a line to VIEWS. The folder of "hidden-space" is hidden_space/:

    view.py      the widget, a `View` named after the folder: HiddenSpaceView
    figure.py    `draw(ax, subject)`, if the view has a figure
    picture.py   the terminal picture, if it is too long for view.py

Its numbers go beside those, in files that import neither rich, textual nor matplotlib.
"""

from importlib import import_module
from typing import Any, NamedTuple


class ViewEntry(NamedTuple):
    """One view, under the name by which lessons and `gatebrain plot` know it."""

    name: str
    figure: str = ""  # what its figure shows, if it has one
    under: str = ""  # the view whose tab it shares, if it has none of its own

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").capitalize()

    @property
    def package(self) -> str:
        return f"gatebrain.inspect.{self.name.replace('-', '_')}"

    def widget_class(self) -> Any:
        class_name = self.name.title().replace("-", "") + "View"
        return getattr(import_module(f"{self.package}.view"), class_name)


VIEWS = (
    ViewEntry("network", figure="every neuron's picture, and the weights"),
    ViewEntry("numbers", under="network"),
    ViewEntry("hidden-space", figure="the rows as the hidden layer passes them on"),
    ViewEntry("landscape", figure="the error over the weights, with the path taken"),
    ViewEntry("neurons"),
    ViewEntry("weights"),
    ViewEntry("backprop"),
)
VIEW_NAMES = tuple(view.name for view in VIEWS if not view.under)  # one for each tab
