"""Where a named part of a design keeps a word: in which flip-flops, or where in a memory block."""

from collections.abc import Sequence
from typing import NamedTuple

from gatebrain.circuits.model.hierarchy import Scope
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.circuits.model.wiring import HIGH, LOW, Wiring
from gatebrain.errors import GatebrainError, counted
from gatebrain.tables.gates import GATES

Copy = tuple[int, int]  # the wire that another follows, and 1 if it is inverted; 1 is (LOW, 1)


class Cell(NamedTuple):
    """The home of one bit."""

    word: int | None  # among all the blocks' words; None for a flip-flop
    bit: int  # of that word, or else which flip-flop
    inverted: int = 0


def find_part(top: Scope, name: str) -> Scope | None:
    """The first chip that is called `name`, which may be the design itself."""
    without: set[Netlist] = set()

    def search(place: Scope) -> Scope | None:
        for instance in place.chip.instances.values():
            if instance.name.partition("#")[0] == name:
                return place.enter(instance)
            if instance.chip not in without and (found := search(place.enter(instance))):
                return found
        without.add(place.chip)
        return None

    return top if top.chip.name == name else search(top)


def cells_of(wiring: Wiring, part: Scope, name: str, index: int) -> list[Cell]:
    """Those that the part's `out` shows, on ideal gates, while its `address` is `index`.

    So a student's own memory may lay its words out in any way.
    """
    if part.chip.brain:
        raise GatebrainError(f"{name} is a brain, and holds no words.")
    pins = part.chip.buses
    words = 1 << len(pins.get("address", ()))
    if not 0 <= index < words:
        raise GatebrainError(f"{name} holds {counted(words, 'word')}: there is no {name}[{index}].")
    if block := wiring.blocks.get(part.path):
        return [Cell(block.start + index, bit) for bit in range(len(block.out))]
    address, out = (
        [wiring.wire_of[part.flat(net)] for net in pins.get(pin, ())] for pin in ("address", "out")
    )
    copies = {LOW: (LOW, 0), HIGH: (LOW, 1)}
    for place, wire in enumerate(address):
        if copies.setdefault(wire, (LOW, index >> place & 1)) != (LOW, index >> place & 1):
            raise GatebrainError(f"{name}'s address is wired so that it is never {index}.")
    _follow(wiring, out, copies)
    cells = [cell for wire in out if (cell := _cell(wiring, wire, copies))]
    if not out or len({cell[:2] for cell in cells}) < len(out):
        raise GatebrainError(
            f"What {name} holds cannot be found: the bits of its out do not each come "
            "from one flip-flop, or from one place in a memory."
        )
    return cells


def _follow(wiring: Wiring, wires: Sequence[int], copies: dict[int, Copy]) -> None:
    """Add these wires to `copies`. One that follows no other is a copy of itself.

    The side of a multiplexer that is known not to be chosen is left alone.
    """
    waiting = list(wires)
    while waiting:
        if (wire := waiting.pop()) in copies:
            continue
        if wire < wiring.first_gate:
            copies[wire] = wire, 0
            continue
        opcode, a, b, _ = wiring.operations[wire - wiring.first_gate]
        copy = _through(GATES[opcode].truth, copies.get(a, (a, 0)), copies.get(b, (b, 0)))
        unknown = [source for source in (a, b) if source not in copies]
        if unknown and not (copy and copy[0] == LOW):
            waiting += wire, unknown[0]
        else:
            copies[wire] = copy or (wire, 0)


def _through(truth: tuple[int, ...], a: Copy, b: Copy) -> Copy | None:
    """A gate's output, unless it depends on two wires."""
    (x, flip_x), (y, flip_y) = a, b
    if x != y and LOW not in (x, y):
        return None
    at_0 = truth[2 * flip_x + flip_y]
    at_1 = truth[2 * (flip_x ^ (x != LOW)) + (flip_y ^ (y != LOW))]
    return (LOW if at_0 == at_1 else max(x, y)), at_0


def _cell(wiring: Wiring, wire: int, copies: dict[int, Copy]) -> Cell | None:
    source, inverted = copies[wire]
    if 0 <= (flip_flop := source - 2 - wiring.inputs) < len(wiring.flip_flops):
        return Cell(None, flip_flop, inverted)
    if not wiring.first_read <= source < wiring.first_gate:
        return None
    block = wiring.block_giving(source)
    _follow(wiring, block.address, copies)
    if block.brain or any(copies[wire][0] != LOW for wire in block.address):
        return None
    address = sum(copies[wire][1] << place for place, wire in enumerate(block.address))
    return Cell(block.start + address, block.out.index(source), inverted)
