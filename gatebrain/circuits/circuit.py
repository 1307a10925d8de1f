"""A circuit, and running rows of inputs through it."""

import numpy as np
from numpy.typing import ArrayLike

from gatebrain.brains.brain import Brain, as_rows
from gatebrain.circuits.netlist import parse_netlist
from gatebrain.circuits.ports import Groups, group_ports
from gatebrain.circuits.simulator import Mode, Simulator
from gatebrain.circuits.wiring import Wiring
from gatebrain.errors import GatebrainError, counted, printable, quoted
from gatebrain.tables.table import Array, is_bit


class Circuit:
    """Gates and wires, with named inputs and outputs. It can run on any brain's gates."""

    def __init__(self, text: str, source: str = "The circuit", name: str | None = None) -> None:
        self.text, self.name = text, printable(name or source)
        self.netlist = parse_netlist(text, source)
        self.wiring = Wiring(self.netlist)
        self.inputs, self.outputs = tuple(self.netlist.inputs), tuple(self.netlist.outputs)
        self.name_buses({})

    def __repr__(self) -> str:
        return f"Circuit({self.name!r}: {self.size})"

    @property
    def size(self) -> str:
        counts = [
            (len(self.inputs), "input"),
            (len(self.outputs), "output"),
            (len(self.wiring.operations), "learned gate"),
            (len(self.wiring.flip_flops), "flip-flop"),
        ]
        return ", ".join(counted(*count) for count in counts if count[0])

    def name_buses(self, buses: Groups) -> None:
        """Group the ports into these buses, and into those that their own names spell out."""
        self.input_groups = group_ports(self.inputs, buses)
        self.output_groups = group_ports(self.outputs, buses)

    def run(
        self,
        brain: Brain | None,
        rows: ArrayLike,
        analog: bool = False,
        noise: float = 0.0,
        seed: int = 0,
    ) -> Array:
        """From (n, inputs) to (n, outputs) of bits, on the brain's gates (None: ideal ones).

        If the circuit has memory, the rows follow one another in time, with a clock after each.
        """
        bits = _as_bits(as_rows(rows, len(self.inputs)))
        simulator = Simulator(self.wiring, brain, Mode.of(analog, noise, seed), self.wiring.outputs)
        if not self.wiring.next_memory:
            values = simulator.settle(bits, simulator.empty_memory(len(bits))).values
        else:
            values, memory = np.empty((len(bits), len(self.outputs))), simulator.empty_memory(1)
            for time in range(len(bits)):
                moment = simulator.settle(bits[[time]], memory, time)
                if moment.restless.any():
                    raise GatebrainError(f"Row {time}: {self.oscillation(moment.restless[0])}")
                values[time], memory = moment.values[0], moment.clocked
        return values if values.dtype == np.uint8 else (values > 0.5).view(np.uint8)

    def oscillation(self, restless: Array) -> str:
        net = self.wiring.loops[int(restless.argmax())]
        return f"{self.name} oscillates: the loop through {quoted(net)} never settles."


def _as_bits(rows: Array) -> Array:
    if rows.dtype.kind == "f":
        valid = is_bit(rows).all()
    else:  # seen as unsigned, a negative number is a large one
        valid = rows.view(f"u{rows.itemsize}").max(initial=0) <= 1
    if not valid:
        raise GatebrainError("A circuit's inputs must be 0 or 1.")
    return rows.astype(np.uint8, copy=False)
