"""A logic-gate simulator whose gates are a neural network.

The names below are imported on first use, so that each command loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gatebrain import hooks
from gatebrain.errors import GatebrainError

if TYPE_CHECKING:
    from gatebrain import nn
    from gatebrain.api import explain, plot, sweep, train
    from gatebrain.brains.brain import Brain
    from gatebrain.circuits.circuit import Circuit
    from gatebrain.circuits.margins import noise_margins, wire_tolerance
    from gatebrain.circuits.reading import read_circuit
    from gatebrain.inspect.backprop.gradient_check import check_gradients
    from gatebrain.recipe import Recipe
    from gatebrain.rules.finding import rule
    from gatebrain.storage.folder import load, save
    from gatebrain.tables.reading import read_table
    from gatebrain.tables.table import Table

__version__ = "0.1.0"
__all__ = [
    "Brain", "Circuit", "GatebrainError", "Recipe", "Table", "check_gradients", "explain", "load",
    "nn", "noise_margins", "plot", "read_circuit", "read_table", "rule", "save", "sweep",
    "train", "wire_tolerance",
]  # fmt: skip

_HOMES = {
    "Brain": "brains.brain",
    "Circuit": "circuits.circuit",
    "Recipe": "recipe",
    "Table": "tables.table",
    "check_gradients": "inspect.backprop.gradient_check",
    "explain": "api",
    "load": "storage.folder",
    "save": "storage.folder",
    "noise_margins": "circuits.margins",
    "plot": "api",
    "read_circuit": "circuits.reading",
    "read_table": "tables.reading",
    "rule": "rules.finding",
    "sweep": "api",
    "train": "api",
    "wire_tolerance": "circuits.margins",
}


def __getattr__(name: str) -> Any:
    if name == "nn":
        return import_module("gatebrain.nn")
    if name not in _HOMES:
        raise AttributeError(f"module 'gatebrain' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"gatebrain.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


_TRUTH_TABLES = "gatebrain.circuits.truth_table"
hooks.save = lambda *arguments: __getattr__("save")(*arguments)
hooks.table_of_circuit = lambda path: import_module(_TRUTH_TABLES).table_in_file(path)
hooks.html_of = lambda thing: import_module("gatebrain.app.notebook").html_of(thing)
