"""The shape of the JSON that Yosys writes."""

import msgspec
from msgspec import Struct

Bit = int | str  # a net's number, or the constant "0", "1", "x" or "z"
Values = dict[str, str | int]


class Named(Struct):
    """A port or a wire."""

    bits: list[Bit]  # least significant first
    direction: str = ""
    hide_name: int = 0  # Yosys made the name up
    offset: int = 0
    upto: int = 0  # it is declared as [0:7], not as [7:0]
    attributes: Values = {}

    def net(self, name: str, place: int) -> str:
        if len(self.bits) == 1:
            return name
        return f"{name}[{self.offset + (len(self.bits) - 1 - place if self.upto else place)}]"


class Cell(Struct):
    """A gate, a flip-flop, an operator such as +, or a use of a module."""

    type: str
    connections: dict[str, list[Bit]]
    port_directions: dict[str, str] = {}
    parameters: Values = {}
    attributes: Values = {}

    def number(self, parameter: str) -> int:
        value = self.parameters[parameter]
        return value if isinstance(value, int) else int(value or "0", 2)

    def bits(self, direction: str) -> list[Bit]:
        pins = self.connections.items()
        return [
            bit for pin, bits in pins if self.port_directions.get(pin) == direction for bit in bits
        ]


class Module(Struct):
    """One module, with one choice of its parameters."""

    attributes: Values = {}
    ports: dict[str, Named] = {}
    cells: dict[str, Cell] = {}
    netnames: dict[str, Named] = {}

    def port_bits(self, direction: str) -> list[Bit]:
        ports = self.ports.values()
        return [bit for port in ports if port.direction == direction for bit in port.bits]

    def name_of(self, bit: Bit) -> str:
        """The user's name for the port or the wire that a net is part of, if there is one."""
        wires = [*self.ports.items(), *self.netnames.items()]
        return next((name for name, wire in wires if bit in wire.bits and not wire.hide_name), "")

    def first_values(self) -> dict[Bit, str]:
        """The initial value of each net that has one."""
        return {
            bit: value
            for wire in self.netnames.values()
            for bit, value in zip(wire.bits, reversed(str(wire.attributes.get("init", ""))))
            if value in "01"
        }


class _Design(Struct):
    """The whole file."""

    modules: dict[str, Module]


def modules_of(text: str) -> dict[str, Module]:
    return msgspec.json.decode(text, type=_Design).modules


def source_of(thing: Named | Cell | Module) -> str:
    return str(thing.attributes.get("src", ""))
