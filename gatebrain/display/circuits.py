"""A circuit's state in words: its outputs beside the ideal ones, its checks, its waveform."""

from collections.abc import Mapping

from rich.text import Text

from gatebrain.analysis.margins import Tolerance
from gatebrain.circuits.checking import Check
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.ports import numbers
from gatebrain.display.canvas import Canvas
from gatebrain.display.palette import Palette, ink
from gatebrain.errors import shortened


def assignments(values: Mapping[str, int]) -> str:
    return ",".join(f"{name}={value}" for name, value in values.items())


def port_text(name: str, value: int, bits: int, palette: Palette) -> Text:
    text = Text(f"{name} = ").append(
        str(value), ink(palette.high if value else palette.text, bold=True)
    )
    if bits > 1:
        text.append(f" ({value:0{bits}b})", ink(palette.muted))
    return text


def output_lines(live: LiveCircuit, palette: Palette) -> list[Text]:
    """Each output or bus as a number and as bits, beside what ideal gates give."""
    groups = live.circuit.output_groups
    got, ideal = numbers(groups, live.outputs), numbers(groups, live.ideal_outputs)
    lines = []
    for name, nets in groups.items():
        right = got[name] == ideal[name]
        line = port_text(name, got[name], len(nets), palette)
        if len(nets) == 1 and live.mode.analog:
            line.append(f" ({live.value(nets[0]):.2f})", ink(palette.muted))
        sign, colour = ("✓", palette.good) if right else ("✗", palette.bad)
        lines.append(line.append(f"  {sign} ideal {ideal[name]}", ink(colour)))
    return lines


def diagnosis(live: LiveCircuit) -> str:
    if live.oscillation:
        return live.oscillation
    if live.is_right:
        return "Every output is right."
    return f"First gate at fault: {live.fault}." if live.fault else "An input or a memory is wrong."


def check_lines(circuit: Circuit, result: Check) -> list[str]:
    what = "inputs and remembered states" if circuit.wiring.next_memory else "inputs"
    scope = (
        f"all {result.vectors:,} {what}"
        if result.exhaustive
        else f"{result.vectors:,} seeded random {what}"
    )
    if result.example is None:
        return [f"{circuit.name} matches ideal gates on {scope}."]
    example = result.example
    state = f" with {assignments(example.state)}" if example.state else ""
    wrong = [name for name, value in example.outputs.items() if value != example.ideal[name]]
    gives = ", ".join(
        f"{name}={example.outputs[name]} (ideal {example.ideal[name]})" for name in wrong
    )
    return [
        f"{circuit.name} is wrong on {result.mismatches:,} of {scope}.",
        f"Counter-example: {assignments(example.inputs)}{state}: {example.oscillation or gives}",
    ]


def matching_nets(live: LiveCircuit, search: str) -> list[str]:
    nets, search = [*live.circuit.inputs, *live.circuit.netlist.parts], search.strip().lower()
    if search == "wrong":
        return list(filter(live.is_wrong, nets))
    return [net for net in nets if search in net.lower()] if search else nets


def tolerance_phrase(tolerance: Tolerance | None) -> str:
    if tolerance is None:
        return "No proof that this brain stays right in analog: see the robust experiment."
    return f"Proven right at any depth for noise up to {tolerance.noise:.3f}."


def net_line(live: LiveCircuit, net: str, palette: Palette) -> Text:
    value, part = live.value(net), live.circuit.netlist.parts.get(net)
    lit = value > 0.5
    shown = f"{value:5.2f}" if live.mode.analog else f"{value:.0f}"
    made = f"{part.kind.upper()}({', '.join(part.sources)})" if part else "input"
    sign = "✗" if live.is_wrong(net) else " "
    return Text.assemble(
        (f"{sign} ", ink(palette.bad, bold=True)),
        (f"{'○●'[lit]} {shown} ", ink(palette.high if lit else palette.muted)),
        (f"{net:10} ", ink(palette.text)),
        (made, ink(palette.muted)),
        ("  first at fault" if live.fault and live.fault.net == net else "", ink(palette.bad)),
    )


def waveform(live: LiveCircuit, width: int, height: int, palette: Palette) -> Canvas:
    """Each port over the latest clocks, with now on the right."""
    names = [*live.circuit.inputs, *live.circuit.outputs]
    canvas, left = Canvas(width, height), min(max(map(len, names)), 8) + 1
    moments = [*live.waveform, live.port_bits()][-max(1, (width - left) // 3) :]
    for step in range(len(moments)):
        clock = live.clocks + 1 - len(moments) + step
        canvas.write(left + 3 * step, 0, f"{clock % 100:<3}", ink(palette.muted))
    for port, name in enumerate(names[:height]):
        canvas.write(0, port + 1, shortened(name, 8), ink(palette.text))
        for step, bits in enumerate(moments):
            text, colour = ("▇▇▇", palette.high) if bits[port] else ("▁▁▁", palette.muted)
            canvas.write(left + 3 * step, port + 1, text, ink(colour))
    return canvas
