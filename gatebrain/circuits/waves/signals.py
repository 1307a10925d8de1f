"""The rows of a waveform: a circuit's ports, and the inner wires that are watched."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.model.netlist import CONSTANTS, Netlist
from gatebrain.errors import GatebrainError, unknown

_BIT = re.compile(r"(.+)\[([0-9]{1,9})\]")


class Signal(NamedTuple):
    """A wire or a bus."""

    name: str
    nets: tuple[str, ...]  # lowest bit first


class Driver(NamedTuple):
    """The output of a part that a wire comes from."""

    kind: str  # of gate or chip
    number: int  # among the parts of that kind, from 1
    pin: str


class Pick(NamedTuple):
    """A wire that is watched, in terms that outlast an edit."""

    inside: tuple[str, ...]  # the parts that it lies in, outermost first
    name: str
    driver: Driver | None  # finds it again once it has another name
    bit: int | None = None  # if only one of a bus is watched


def port_signals(circuit: Circuit) -> list[Signal]:
    return [
        Signal(*port) for port in (*circuit.input_groups.items(), *circuit.output_groups.items())
    ]


@lru_cache(maxsize=16)
def wires_of(chip: Netlist) -> dict[str, tuple[tuple[str, ...], Driver | None]]:
    """Each wire or bus of a chip by name, with its nets there and what drives its first."""
    drivers: dict[str, Driver | None] = {}
    counts: Counter[str] = Counter()
    for net, part in chip.parts.items():
        counts[part.kind] += 1
        if part.kind not in CONSTANTS:
            is_gate = part.kind != "wire"
            drivers[net] = Driver(part.kind, counts[part.kind], "out") if is_gate else None
    for instance in chip.instances.values():
        inner = instance.chip
        counts[inner.name] += 1
        for pin, ports in inner.pins(inner.outputs).items():
            nets = (instance.pins[port] for port in ports if port in instance.pins)
            drivers |= dict.fromkeys(nets, Driver(inner.name, counts[inner.name], pin))
    buses: dict[str, dict[int, str]] = {}
    for net in (*drivers, *chip.inputs):
        match = _BIT.fullmatch(net)
        name, place = (match[1], int(match[2])) if match else (net, -1)
        buses.setdefault(name, {})[place] = net
    groups = {name: tuple(bits[n] for n in sorted(bits)) for name, bits in buses.items()}
    return {name: (nets, drivers.get(nets[0])) for name, nets in (groups | chip.buses).items()}


def pick_named(circuit: Circuit, typed: str, inside: tuple[str, ...] = ()) -> Pick:
    """A wire as in carry, one bit as in sum[3], or a wire within a part as in ALU/zr."""
    chip = circuit.top.chip
    for name in inside:
        chip = chip.instances[name].chip
    wires = wires_of(chip)
    if typed in wires:
        return Pick(inside, typed, wires[typed][1])
    part, slash, rest = typed.partition("/")
    if slash and part in chip.instances:
        return pick_named(circuit, rest, (*inside, part))
    if not (match := _BIT.fullmatch(typed)) or match[1] not in wires:
        raise unknown("wire", typed, wires)
    nets, driver = wires[match[1]]
    if int(match[2]) >= len(nets):
        raise GatebrainError(f"The bits of {match[1]} are 0 to {len(nets) - 1}.")
    return Pick(inside, match[1], driver, int(match[2]))


def signal_of(circuit: Circuit, pick: Pick) -> Signal | None:
    """None while the circuit has no such wire. Undo may bring it back."""
    place = circuit.top
    for part in pick.inside:
        if part not in place.chip.instances:
            return None
        place = place.enter(place.chip.instances[part])
    wires, name = wires_of(place.chip), pick.name
    if name not in wires:
        renamed = (other for other, (_, by) in wires.items() if by and by == pick.driver)
        if not (name := next(renamed, "")):
            return None
    nets = tuple(map(place.flat, wires[name][0]))
    if pick.bit is not None:
        name, nets = f"{name}[{pick.bit}]", nets[pick.bit : pick.bit + 1]
    return Signal(place.path + name, nets) if nets else None


def signals_of(circuit: Circuit, picks: Iterable[Pick]) -> list[Signal]:
    """The watched wires, and then the ports."""
    watched = filter(None, (signal_of(circuit, pick) for pick in picks))
    return list(dict.fromkeys([*watched, *port_signals(circuit)]))


def readings(live: LiveCircuit, signals: Sequence[Signal], clocks: range) -> list[list[list[int]]]:
    """For each signal, its number at each clock: on the brain's gates, and on ideal ones."""
    trace = live.trace((net for signal in signals for net in signal.nets), clocks)
    found = []
    for start, end in pairwise(accumulate((len(s.nets) for s in signals), initial=0)):
        kind = np.int64 if end - start < 64 else object  # Python's own numbers have no limit
        weights = np.array([1 << place for place in range(end - start)], kind)
        found.append((trace[:, :, start:end].astype(kind) @ weights).tolist())
    return found
