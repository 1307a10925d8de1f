"""A brain as a chip of HDL, whose pins are its table's columns."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import count
from pathlib import Path

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.circuits.formats.hdl_syntax import KEYWORDS, NAME
from gatebrain.circuits.model.brain_part import BrainPart, why_no_part
from gatebrain.circuits.model.building import Builder, bus
from gatebrain.circuits.model.netlist import MemoryBlock, Netlist
from gatebrain.circuits.model.ports import Groups, group_ports
from gatebrain.errors import GatebrainError
from gatebrain.storage import brain_file

BRAINS_KEPT = 32


def read_brain(path: Path) -> Brain:
    """A design is read after each edit, but its brains only when their files change."""
    with files.reporting("read", path):
        if not path.is_file():
            raise GatebrainError(f"{path} is not a file.")
        status = path.stat()
    return _read(path.absolute(), (status.st_mtime_ns, status.st_size, status.st_ino))


@lru_cache(BRAINS_KEPT)
def _read(path: Path, stamp: tuple[int, ...]) -> Brain:
    return brain_file.read(path)


def require_bits(name: str, brain: Brain) -> None:
    if cause := why_no_part(brain.table):
        raise GatebrainError(f"The brain {name} cannot be a part: {cause}.")


def brain_chip(path: Path, brain: Brain) -> Netlist:
    require_bits(path.name, brain)
    b, table = Builder(path.stem), brain.table
    inputs: dict[str, str] = {}  # each column's net
    for name, columns in _pins(table.input_names).items():
        inputs |= zip(columns, b.input(hdl_name(name, b.chip.buses), len(columns)))
    address = tuple(inputs[column] for column in reversed(table.input_names))
    outputs: dict[str, str] = {}
    for name, columns in _pins(table.output_names).items():
        pin = hdl_name(name, b.chip.buses)
        nets = [b.gate("read", *address, net=net) for net in bus(pin, len(columns))]
        b.output(pin, nets)
        outputs |= zip(columns, nets)
    out = tuple(outputs[column] for column in table.output_names)
    places = (
        {pin: list(map(word.index, nets)) for pin, nets in b.chip.pins(side).items()}
        for side, word in ((b.chip.inputs, address), (b.chip.outputs, out))
    )
    b.chip.blocks[""] = MemoryBlock(path.stem, address, out, brain=BrainPart(path, brain, *places))
    return b.chip


def _pins(columns: tuple[str, ...]) -> Groups:
    """A0, A1 and A2 are the bus A, but an A0 by itself keeps its name."""
    groups = group_ports(columns, {})
    return {name if members[1:] else members[0]: members for name, members in groups.items()}


def hdl_name(name: str, taken: Collection[str]) -> str:
    """`name` if HDL allows it and it is free, and otherwise one like it."""
    if not re.fullmatch(NAME, name):
        name = re.sub(r"[^\w-]+", "_", name).strip("_")
    if not re.fullmatch(NAME, name) or name in KEYWORDS:
        name = f"n{name}"
    names = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(free for free in names if free not in taken)
