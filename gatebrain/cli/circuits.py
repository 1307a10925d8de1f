"""circuit."""

import sys
from typing import TYPE_CHECKING, Any

import click

from gatebrain.cli.common import (
    FAILED,
    brain_options,
    console,
    get_brain,
    json_option,
    note,
    say,
    say_json,
)
from gatebrain.errors import GatebrainError, error_at, quoted

if TYPE_CHECKING:
    from gatebrain.brains.brain import Brain
    from gatebrain.circuits.circuit import Circuit
    from gatebrain.circuits.simulator import Mode


@click.command()
@click.argument("name", metavar="NAME|FILE", required=False)
@brain_options
@click.option(
    "--set", "settings", multiple=True, metavar="A=1", help="Set inputs or buses; repeats."
)
@click.option(
    "--bus", "buses", multiple=True, metavar="A=N1..N8", help="Name a bus, lowest bit first."
)
@click.option(
    "--clocks", type=click.IntRange(0, 100_000), default=0, help="Clock the flip-flops N times."
)
@click.option("--check", "checking", is_flag=True, help="Compare with ideal gates.")
@click.option("--analog", is_flag=True, help="Pass raw outputs from gate to gate, unrounded.")
@click.option(
    "--noise",
    type=float,
    default=0.0,
    metavar="X",
    help="Analog, with noise within ±X on each wire.",
)
@json_option
def circuit(
    name: str | None,
    settings: tuple[str, ...],
    buses: tuple[str, ...],
    clocks: int,
    checking: bool,
    analog: bool,
    noise: float,
    as_json: bool,
    **options: Any,
) -> None:
    """Run a circuit on a brain's gates. With no NAME, list the built-in ones."""
    from gatebrain.circuits.builtin import BUILTINS
    from gatebrain.circuits.ports import parse_bus
    from gatebrain.circuits.reading import read_circuit
    from gatebrain.circuits.simulator import Mode

    if name is None:
        for key, builtin in BUILTINS.items():
            spelling = f"{key}:N" if builtin.bits else key
            say(f"{spelling:15} {builtin.about}")
        return
    if settings and checking:
        raise GatebrainError("Give --set or --check, not both.")
    found = read_circuit(name)
    found.name_buses(dict(parse_bus(text, found.inputs + found.outputs) for text in buses))
    mode = Mode.of(analog, noise, options["seed"])
    brain = get_brain(**options | ({"seed": None} if options["brain"] else {}))
    brain.require_gates()
    if mode.analog:
        from gatebrain.analysis.margins import wire_tolerance
        from gatebrain.display.neurons import tolerance_sentence

        note(tolerance_sentence(wire_tolerance(brain)))
    if checking:
        sys.exit(0 if _check(found, brain, mode, as_json) else FAILED)
    if settings or clocks or not found.inputs:
        sys.exit(0 if _run(found, brain, mode, settings, clocks, as_json) else FAILED)
    if as_json:
        say_json({"circuit": found.name, "inputs": found.inputs, "outputs": found.outputs})
    else:
        example = ",".join(f"{name}=1" for name in list(found.input_groups)[:4])
        say(
            f"{found.name}: {found.size}",
            f"Inputs: {', '.join(found.input_groups)}",
            f"Outputs: {', '.join(found.output_groups)}",
            f"Run it with --set {example}, or --check it.",
        )


def _check(circuit: "Circuit", brain: "Brain", mode: "Mode", as_json: bool) -> bool:
    from gatebrain.circuits.checking import check
    from gatebrain.display.circuits import check_lines

    result = check(circuit, brain, mode)
    if as_json:
        say_json(result._asdict() | {"example": result.example and result.example._asdict()})
    else:
        say(*check_lines(circuit, result))
    return result.example is None


def _run(
    circuit: "Circuit",
    brain: "Brain",
    mode: "Mode",
    settings: tuple[str, ...],
    clocks: int,
    as_json: bool,
) -> bool:
    from gatebrain.circuits.live import LiveCircuit
    from gatebrain.circuits.ports import numbers, parse_settings
    from gatebrain.display.circuits import diagnosis, output_lines, waveform
    from gatebrain.display.palette import TERMINAL

    bits = parse_settings(settings, circuit.input_groups)
    for net, line in circuit.netlist.inputs.items():
        if net not in bits:
            group = next(name for name, nets in circuit.input_groups.items() if net in nets)
            cause = f"the input {quoted(net)} has no value. Add --set {group}=0."
            raise error_at(circuit.netlist.source, line, cause)
    live = LiveCircuit(circuit, brain, mode, bits)
    for _ in range(clocks):
        live.clock()
    if as_json:
        buses = {name: nets for name, nets in circuit.output_groups.items() if nets != (name,)}
        say_json(
            {
                "outputs": live.outputs,
                "buses": numbers(buses, live.outputs),
                "ideal": live.ideal_outputs,
                "fault": live.fault and live.fault._asdict(),
                "oscillates": live.oscillation is not None,
            }
        )
    else:
        out = console()
        if clocks:
            out.print(waveform(live, out.width, 1 + len(live.port_bits()), TERMINAL))
        out.print(*output_lines(live, TERMINAL), sep="\n", soft_wrap=True)
    if not live.is_right:
        (note if as_json else say)(diagnosis(live))
    return live.is_right
