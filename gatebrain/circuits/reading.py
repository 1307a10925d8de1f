"""From what a user calls a circuit (a file, a built-in name or an expression) to the circuit."""

import os

from gatebrain import files
from gatebrain.circuits.builtin import BUILTINS, builtin_circuit
from gatebrain.circuits.circuit import Circuit
from gatebrain.errors import shortened
from gatebrain.tables.reading import not_found
from gatebrain.tables.spelling import is_expression


def read_circuit(circuit: files.PathLike) -> Circuit:
    """Read a .bench or expression file, else a built-in circuit, else an expression."""
    text = os.fspath(circuit)
    if files.is_file(path := files.expand(text)) or not isinstance(circuit, str):
        return Circuit(files.read_text(path), str(path), path.name)
    if builtin := builtin_circuit(text):
        return Circuit(builtin[1], builtin[0])
    if not is_expression(text):
        raise not_found("circuit", text, list(BUILTINS))
    return Circuit(text, "The expression", shortened(" ".join(text.split())))
