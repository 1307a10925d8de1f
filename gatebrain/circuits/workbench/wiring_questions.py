"""The questions that wire a pin: where it gets its value from, or where it sends it."""

import re
from collections.abc import Generator, Iterable
from functools import partial
from itertools import groupby
from string import ascii_lowercase
from typing import Any

from gatebrain.circuits.formats.hdl_syntax import CONSTANTS, Port, Slice
from gatebrain.circuits.model.ports import parse_settings
from gatebrain.circuits.workbench.design import Design, Terminal
from gatebrain.circuits.workbench.questions import Dialogue, Offer, Question
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.errors import GatebrainError, counted, quoted

NOTHING, NUMBER, NEW_OUTPUT = "nothing", "number", "new output"
OUTPUT_NAMES = ("out", "y", "sum", "carry", "q", "z")
MOST_STRETCHES = 64  # that are offered; any other can be typed


def word_for(design: Design, pin: Terminal) -> str:
    """What a user types for a pin: a name, 3 for part 3's only output, or else as in 3.carry."""
    if pin.part is None:
        return pin.pin
    is_only_output = [source.pin for source in design.sources_of(pin.part)] == [pin.pin]
    return str(pin.part + 1) if is_only_output else f"{pin.part + 1}.{pin.pin}"


def part_name(design: Design, part: int) -> str:
    return f"{design.parts[part].chip} {part + 1}"


def free_names(design: Design, liked: Iterable[str]) -> list[Offer]:
    taken = {*design.inputs, *design.outputs, *design.wires()}
    names = dict.fromkeys([*liked, *ascii_lowercase, *(f"n{n}" for n in range(len(taken)))])
    return [Offer(name) for name in names if name not in taken][:8]


def port_typed(typed: str, width: int) -> Port:
    match = re.fullmatch(r"(.*?)\s*\[(.*)\]", typed)
    return Port(match[1], width_typed(match[2])) if match else Port(typed, width)


def width_typed(typed: str) -> int:
    if not re.fullmatch("[0-9]{1,4}", typed.strip()):
        raise GatebrainError("Give the number of bits, such as 4.")
    return int(typed)


def _pin_name(design: Design, pin: Terminal, whole: Terminal) -> str:
    name = Slice(pin.pin, None if pin.bits == whole.bits else pin.bits)
    return str(name) if pin.part is None else f"{part_name(design, pin.part)}'s {name}"


def _offer(design: Design, pin: Terminal) -> Offer:
    about = [] if pin.part is None else [design.parts[pin.part].chip]
    about += [counted(len(pin.bits), "bit")] if len(pin.bits) > 1 else []
    return Offer(word_for(design, pin), ", ".join(about), pin)


def _find(design: Design, pins: Iterable[Terminal], typed: str) -> tuple[Terminal, bool]:
    """The pin or the bits that are named, as in A, A[2..3], A2 or 3.sum, and whether bits were."""
    pins = list(pins)
    names = {
        name: pin for name, pin in design.wires().items() if any(pin[:2] == p[:2] for p in pins)
    }
    names |= {f"{p.part + 1}.{p.pin}": p for p in pins if p.part is not None}
    names |= {word_for(design, pin): pin for pin in pins}
    lookup = {name.lower(): pin for name, pin in names.items()} | names
    typed = typed.replace(" ", "")
    if pin := lookup.get(typed) or lookup.get(typed.lower()):
        return pin, False
    match = re.fullmatch(r"(.+?)(\[.*\])|(.*[^\d.])(\d+)", typed)
    name = (match[1] or match[3]) if match else ""
    if not match or not (pin := lookup.get(name) or lookup.get(name.lower())):
        raise GatebrainError(f"Nothing here is called {quoted(typed)}.")
    return bits_of(pin, match[2] or match[4]), True


def bits_of(pin: Terminal, typed: str) -> Terminal:
    match = re.fullmatch(r"\[?([0-9]{1,4})(?:\.\.([0-9]{1,4}))?\]?", typed.replace(" ", ""))
    if match:
        low, high = sorted((int(match[1]), int(match[2] or match[1])))
        if high < len(pin.bits):
            return pin.some(pin.bits[low : high + 1])
    raise GatebrainError(f"Give bits from 0 to {len(pin.bits) - 1}, as in 0 or 0..3.")


def _which_bits(
    name: str, pin: Terminal, width: int, busy: set[int]
) -> Generator[Question, Any, Terminal]:
    """`width` bits of a wider pin. Those that are not `busy` are offered first."""
    starts = sorted(range(len(pin.bits) - width + 1), key=lambda n: pin.bits[n] in busy)
    words = [str(n) if width == 1 else f"{n}..{n + width - 1}" for n in starts[:MOST_STRETCHES]]

    def accept(typed: str) -> Terminal:
        chosen = bits_of(pin, typed)
        if len(chosen.bits) > width:
            raise GatebrainError(f"There is room for only {counted(width, 'bit')}.")
        return chosen

    text = f"Which {'bit' if width == 1 else 'bits'} of {name}? Bit 0 is the lowest:"
    chosen: Terminal = yield Question(text, list(map(Offer, words)), accept, pin)
    return chosen


def wire_from(bench: Workbench, whole: Terminal) -> Dialogue:
    """Feed a sink. A bus may be joined up from narrower sources, from its lowest bit up."""
    sink = whole
    while sink.bits:
        design = bench.design()
        name = _pin_name(design, sink, next(p for p in design.sinks() if p[:2] == sink[:2]))
        read = set(design.feeders().values())
        hint = " (1 is part 1; for the number 1, choose number)" * (len(sink.bits) > 1)
        choice = yield Question(
            f"Wire {name} from{hint}:",
            _sources(design, sink, read),
            partial(_source, design, sink),
            sink,
        )
        if choice == NUMBER:
            text = f"Which number, from 0 to {2 ** len(sink.bits) - 1}?"
            offers = [Offer(str(number)) for number in range(1, min(2 ** len(sink.bits), 17))]
            yield Question(text, offers, partial(_wire_number, bench, sink), sink, is_open=True)
            return
        if choice is None:
            with bench.editing() as design:
                design.disconnect(sink)
            return
        source, has_bits = choice
        if len(source.bits) > len(sink.bits) and not has_bits:
            busy = {bit for part, pin, bit in read if (part, pin) == source[:2]}
            source = yield from _which_bits(word_for(design, source), source, len(sink.bits), busy)
        with bench.editing() as design:
            design.connect(sink.some(sink.bits[: len(source.bits)]), source)
        sink = sink.some(sink.bits[len(source.bits) :])


def _sources(design: Design, sink: Terminal, read: set[Any]) -> list[Offer]:
    """Those that nothing reads yet come first, and the part's own last."""

    def rank(pin: Terminal) -> tuple[bool, bool, bool]:
        is_own = pin.part is not None and pin.part == sink.part
        is_read = all((*pin[:2], bit) in read for bit in pin.bits)
        return is_own, is_read, len(pin.bits) != len(sink.bits)

    offers = [_offer(design, pin) for pin in sorted(design.sources(), key=rank)]
    if len(sink.bits) > 1:
        return [
            *offers,
            Offer(NUMBER),
            Offer("false", "0"),
            Offer("true", "all 1s"),
            Offer(NOTHING),
        ]
    return [*offers, Offer("false", "0"), Offer("true"), Offer(NOTHING)]


def _wire_number(bench: Workbench, sink: Terminal, typed: str) -> None:
    names = tuple(map(str, sink.bits))
    bits = parse_settings([f"{sink.pin}={typed}"], {sink.pin: names})
    with bench.editing() as design:
        for bit, run in groupby(sink.bits, lambda place: bits[str(place)]):
            places = list(run)
            constant = Terminal(None, "true" if bit else "false", range(len(places)))
            design.connect(sink.some(range(places[0], places[-1] + 1)), constant)


def _source(design: Design, sink: Terminal, typed: str) -> tuple[Terminal, bool] | str | None:
    if typed == NUMBER and typed not in design.inputs:
        return NUMBER
    typed = "false" if typed == "0" else typed  # there is no part 0
    if typed in CONSTANTS:
        return Terminal(None, typed, range(len(sink.bits))), True
    if typed == NOTHING and typed not in design.inputs:
        return None
    source, has_bits = _find(design, design.sources(), typed)
    if has_bits and len(source.bits) > len(sink.bits):
        raise GatebrainError(f"There is room for only {counted(len(sink.bits), 'bit')}.")
    return source, has_bits


def open_sinks(design: Design) -> list[Terminal]:
    fed = design.feeders()
    return [p for p in design.sinks() if any((*p[:2], bit) not in fed for bit in p.bits)]


def wire_to(bench: Workbench, source: Terminal, only_open: bool = False) -> Dialogue:
    """Send a source's value to a sink. Open ones are offered first."""
    design = bench.design()
    waiting = [pin for pin in open_sinks(design) if pin.part is None or pin.part != source.part]
    others = [] if only_open else [pin for pin in design.sinks() if pin not in waiting]
    offers = [Offer(NOTHING, "yet"), *(_offer(design, pin) for pin in waiting + others)]
    offers.append(Offer(NEW_OUTPUT))

    def accept(typed: str) -> tuple[Terminal, bool] | str | None:
        if typed in (NOTHING, NEW_OUTPUT):
            return None if typed == NOTHING else typed
        return _find(design, design.sinks(), typed)

    def add_output(typed: str) -> tuple[Terminal, bool]:
        port = port_typed(typed, len(source.bits))
        with bench.editing() as design:
            design.add_port(port, is_input=False)
        return Terminal(None, port.name, range(port.width)), False

    choice = yield Question(f"Send {_pin_name(design, source, source)} to:", offers, accept, source)
    if choice is None:
        return
    if choice == NEW_OUTPUT:
        text, names = "Name the output (n[4] has 4 bits):", free_names(design, OUTPUT_NAMES)
        choice = yield Question(text, names, add_output, source, is_open=True)
    sink, _ = choice
    fed = design.feeders()
    if len(sink.bits) > len(source.bits):
        busy = {bit for part, pin, bit in fed if (part, pin) == sink[:2]}
        sink = yield from _which_bits(word_for(design, sink), sink, len(source.bits), busy)
    if len(source.bits) > len(sink.bits):
        busy = {bit for part, pin, bit in fed.values() if (part, pin) == source[:2]}
        source = yield from _which_bits(word_for(design, source), source, len(sink.bits), busy)
    with bench.editing() as design:
        design.connect(sink.some(sink.bits[: len(source.bits)]), source)


def rewire(bench: Workbench, sink: Terminal) -> Dialogue:
    """Feed a sink, or only some bits of it if it is a bus."""
    if len(sink.bits) > 1:
        fed = bench.design().feeders()
        bits = sorted(sink.bits, key=lambda bit: (*sink[:2], bit) in fed)[:MOST_STRETCHES]
        offers = [Offer("all"), *(Offer(str(bit)) for bit in bits)]
        sink = yield Question(
            f"Wire which bits of {sink.pin}? Bit 0 is the lowest; 0..3 is four:",
            offers,
            lambda typed: sink if typed == "all" else bits_of(sink, typed),
            sink,
        )
    yield from wire_from(bench, sink)
