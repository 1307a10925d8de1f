"""A circuit's state in words: its outputs beside the ideal ones, and its checks.

Two questions are kept apart: whether the design does what is wanted when its gates are ideal, and
whether the brain agrees with ideal gates. Only a table can answer the first.
"""

from typing import TYPE_CHECKING

from rich.text import Text

from gatebrain.circuits.checking import Check
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.faults import PartFault
from gatebrain.circuits.faults import assignments as assignments
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.margins import Tolerance
from gatebrain.circuits.model.ports import MAX_BUS, numbers
from gatebrain.errors import counted, shortened
from gatebrain.ui.palette import Palette, ink

if TYPE_CHECKING:
    from gatebrain.circuits.against import Verdict, WrongRow

NOT_THE_DESIGN = "Whether the design itself is right is not tested: that takes a table of answers."
PARTS_ARE_NOT_PROVEN = "Brain parts pass raw values too, and no proof about noise covers them."


def port_text(name: str, value: int, bits: int, palette: Palette, most_bits: int) -> Text:
    text = Text(f"{name} = ").append(
        str(value), ink(palette.high if value else palette.text, bold=True)
    )
    if 1 < bits <= most_bits:
        text.append(f" ({value:0{bits}b})", ink(palette.muted))
    return text


def output_lines(live: LiveCircuit, palette: Palette, most_bits: int = MAX_BUS) -> list[Text]:
    """Each output or bus as a number and as bits, beside what ideal gates give."""
    groups = live.circuit.output_groups
    got, ideal = numbers(groups, live.outputs), numbers(groups, live.ideal_outputs)
    lines = []
    for name, nets in groups.items():
        right = got[name] == ideal[name]
        line = port_text(name, got[name], len(nets), palette, most_bits)
        if len(nets) == 1 and live.mode.analog:
            line.append(f" ({live.value(nets[0]):.2f})", ink(palette.muted))
        sign, colour = ("✓", palette.good) if right else ("✗", palette.bad)
        lines.append(line.append(f"  {sign} ideal {ideal[name]}", ink(colour)))
    return lines


def diagnosis(live: LiveCircuit) -> str:
    if live.oscillation:
        return live.oscillation
    if live.is_right:
        return "The brain agrees with ideal gates here."
    if live.fault:
        return live.fault.sentence
    return "Each gate agrees with an ideal one now. Input noise, or an earlier clock, did the harm."


def check_lines(circuit: Circuit, result: Check) -> list[str]:
    what = "inputs and remembered states" if circuit.wiring.remembers else "inputs"
    scope = (
        f"all {result.vectors:,} {what}"
        if result.exhaustive
        else f"{result.vectors:,} seeded random {what}"
    )
    if result.example is None:
        return [f"The brain agrees with ideal gates on {scope} of {circuit.name}.", NOT_THE_DESIGN]
    example = result.example
    state = f" with {assignments(example.state)}" if example.state else ""
    wrong = [name for name, value in example.outputs.items() if value != example.ideal[name]]
    gives = ", ".join(
        f"{name}={example.outputs[name]} (ideal {example.ideal[name]})" for name in wrong
    )
    who = "a brain" if circuit.brain_parts else "the brain"
    return [
        f"In {circuit.name}, {who} is wrong on {result.mismatches:,} of {scope}.",
        f"Counter-example: {assignments(example.inputs)}{state}: {example.oscillation or gives}",
        *([example.fault.sentence] if example.fault else []),
    ]


def design_sentence(circuit: Circuit, table: str, verdict: "Verdict") -> str:
    if row := verdict.ideal_wrong_row:
        return (
            f"The design is wrong: even on ideal gates, {circuit.name} fails row {row} of {table}."
        )
    rows = f"all {counted(verdict.rows, 'row')} of {table}"
    if verdict.blank_rows:
        blank = f"nothing is compared in {verdict.blank_rows:,} more"
        rows = f"{counted(verdict.rows, 'row')} of {table} ({blank})"
    matches = f"on ideal gates, {circuit.name} matches {rows}."
    if verdict.unchecked:
        never = shortened(", ".join(verdict.unchecked), 100)
        return f"The design is only partly tested: {matches} Never compared: {never}."
    return f"The design passes: {matches}"


def against_lines(circuit: Circuit, table: str, verdict: "Verdict") -> list[str]:
    design = design_sentence(circuit, table, verdict)
    if (wrong := verdict.wrong) is None:
        return [design, "The brain agrees with ideal gates on all that was compared."]
    if wrong.blame == "circuit":
        return [design, *_row_lines(circuit, wrong)]
    brain = f"The brain is at fault: it differs from ideal gates at row {wrong.row} of {table}."
    if isinstance(wrong.fault, PartFault):
        brain = f"The brain {wrong.fault.brain} is at fault, at row {wrong.row} of {table}."
    gate = [wrong.fault.sentence] if wrong.fault else []
    return [design, brain, *_row_lines(circuit, wrong), *gate]


def _row_lines(circuit: Circuit, wrong: "WrongRow") -> list[str]:
    places = {"line": wrong.line, "time": wrong.time}
    place = ", ".join(f"{name} {value}" for name, value in places.items() if value)
    lines = []
    if wrong.inputs:
        lines.append(f"With {assignments(wrong.inputs)}{place and f' ({place})'}:")
    elif place:
        lines.append(f"At {place}:")
    for name, wanted in wrong.wanted.items():
        both = wanted, wrong.got[name]
        # A script may also look at an inner wire, or at a word that a part holds.
        width = len(circuit.output_groups.get(name, ())) or (16 if "[" in name else 1)
        values = [_in_every_form(number, width) for number in both]
        lines.append(f"  {name}: wanted {values[0]}, got {values[1]}")
    if wrong.oscillation:
        lines.append(wrong.oscillation)
    return lines


def _in_every_form(number: int, width: int) -> str:
    """A table may give a bus in binary, or as a number with or without a sign."""
    if width == 1 or not 0 <= number < 2**width:
        return str(number)
    signed = f" or {number - 2**width}" if width >= 8 and number >> (width - 1) else ""
    return f"{number}{signed} ({number:0{width}b})"


def matching_nets(live: LiveCircuit, search: str) -> list[str]:
    nets, search = [*live.circuit.inputs, *live.circuit.netlist.parts], search.strip().lower()
    if search == "wrong":
        return list(filter(live.is_wrong, nets))
    return [net for net in nets if search in net.lower()] if search else nets


def tolerance_phrase(tolerance: Tolerance | None) -> str:
    if tolerance is None:
        return "No proof that it always does in analog: see the robust experiment."
    return f"Proven at any depth for noise up to {tolerance.noise:.3f}."


def net_line(live: LiveCircuit, net: str, palette: Palette) -> Text:
    value, part = live.value(net), live.circuit.netlist.parts.get(net)
    lit = value > 0.5
    shown = f"{value:5.2f}" if live.mode.analog else f"{value:.0f}"
    made = f"{part.kind.upper()}({', '.join(part.sources)})" if part else "input"
    if part and part.kind == "wire":
        made = f"the same as {part.sources[0]}"
    sign = "✗" if live.is_wrong(net) else " "
    return Text.assemble(
        (f"{sign} ", ink(palette.bad, bold=True)),
        (f"{'○●'[lit]} {shown} ", ink(palette.high if lit else palette.muted)),
        (f"{net:10} ", ink(palette.text)),
        (made, ink(palette.muted)),
        ("  first at fault" if live.fault and live.fault.net == net else "", ink(palette.bad)),
    )
