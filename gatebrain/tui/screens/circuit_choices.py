"""What the Circuits screen makes of the circuits and modes that a user chooses or types."""

from typing import NamedTuple

from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.simulator import Mode
from gatebrain.display.schematic import Schematic
from gatebrain.errors import GatebrainError

MODES = {"digital": "round every gate's output", "analog": "pass raw outputs on"} | {
    f"{noise}": f"analog, with noise within ±{noise} on every wire" for noise in (0.1, 0.25, 0.4)
}
MAX_GATES = 20_000  # every key runs every gate


class DrawnCircuit(NamedTuple):
    """A circuit, with its schematic if it is small enough to have one."""

    circuit: Circuit
    schematic: Schematic | None

    @classmethod
    def out(cls, circuit: Circuit) -> "DrawnCircuit":
        if len(circuit.wiring.operations) > MAX_GATES:
            raise GatebrainError(
                f"This screen takes up to {MAX_GATES:,} gates. Use the circuit command."
            )
        return cls(circuit, Schematic.of(circuit))


def parse_draft(text: str) -> DrawnCircuit | str:
    try:
        return DrawnCircuit.out(Circuit(text, "Your circuit"))
    except GatebrainError as error:
        return str(error)


def parse_mode(typed: str) -> Mode:
    if typed in ("digital", "analog"):
        return Mode(analog=typed == "analog")
    try:
        return Mode.of(True, float(typed), 0)
    except ValueError:
        raise GatebrainError("The noise must be a number from 0 to 1.") from None
