"""circuit: its options, and which of its jobs they ask for."""

import sys
from typing import Any

import click

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.circuits.builtin import BUILTINS
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.margin_reports import tolerance_sentence
from gatebrain.circuits.margins import wire_tolerance
from gatebrain.circuits.model.brain_part import why_no_part
from gatebrain.circuits.model.ports import parse_bus
from gatebrain.circuits.reading import ABOUT, open_circuit, script_among
from gatebrain.circuits.reports import (
    PARTS_ARE_NOT_PROVEN,
)
from gatebrain.cli.circuit_running import (
    PROGRAM_CLOCKS,
    WAVES_EXAMPLE,
    give_clocks,
    run_once,
    waves_wanted,
)
from gatebrain.cli.circuit_testing import (
    check_brain,
    judge_by_script,
    judge_by_table,
    refuse_circular,
)
from gatebrain.cli.common import (
    FAILED,
    brain_options,
    force_option,
    get_brain,
    given,
    json_option,
    note,
    say,
    say_json,
    table_options,
)
from gatebrain.errors import GatebrainError

PROGRAM_EXAMPLE = "circuit Computer.hdl --program Max.hack --clocks 20"
MOST_CLOCKS = 10**9


@click.command()
@click.argument("names", metavar="[NAME|FILE...]", nargs=-1)
@brain_options
@click.option("--top", metavar="NAME", help="The outermost chip or module.")
@click.option(
    "--set", "settings", multiple=True, metavar="A=1", help="Set inputs or buses; repeats."
)
@click.option(
    "--bus", "buses", multiple=True, metavar="A=N1..N8", help="Name a bus, lowest bit first."
)
@click.option(
    "--clocks", type=click.IntRange(0, MOST_CLOCKS), metavar="N", help="Clock it N times."
)
@click.option("--program", metavar="FILE", help="A .hack program for a nand2tetris computer's ROM.")
@click.option(
    "--watch", "wires", multiple=True, metavar="WIRE", help="Add a wire to the waveform; repeats."
)
@click.option("--vcd", metavar="FILE", help="Write the waveform, for a viewer such as GTKWave.")
@click.option(
    "--to",
    type=click.Choice(["hdl", "verilog"], case_sensitive=False),
    help="Write it in this language. A table is first made into a small circuit.",
)
@click.option("-o", "--output", metavar="FILE", help="Write it here: .hdl, .v, .png, .svg or .pdf.")
@force_option
@click.option("--check", "checking", is_flag=True, help="Compare the brain with ideal gates.")
@click.option(
    "--against",
    "tables",
    multiple=True,  # only so that a second one is not silently dropped
    metavar="TABLE",
    help="Test the design with a .tst script, a .cmp file or any other table.",
)
@click.option("--analog", is_flag=True, help="Pass raw outputs from gate to gate, unrounded.")
@click.option(
    "--noise",
    type=float,
    default=0.0,
    metavar="X",
    help="Analog, with noise within ±X on each wire.",
)
@table_options
@json_option
def circuit(
    names: tuple[str, ...],
    top: str | None,
    settings: tuple[str, ...],
    buses: tuple[str, ...],
    clocks: int | None,
    program: str | None,
    wires: tuple[str, ...],
    vcd: str | None,
    to: str | None,
    output: str | None,
    force: bool,
    checking: bool,
    tables: tuple[str, ...],
    analog: bool,
    noise: float,
    as_json: bool,
    **options: Any,
) -> None:
    """Run a circuit on a brain's gates. With no NAME, list the built-in ones.

    A FILE is .hdl (nand2tetris), .v or .sv (Verilog), .blif, .bench, or .prog for the computer.
    A nand2tetris .tst script is run, and compared with its .cmp file.
    """

    if to or output is not None:
        from gatebrain.cli.circuit_writing import write_out

        write_out(names, top, buses, to, output, force, options)
        return
    if len(tables) > 1:
        raise GatebrainError("Give --against only once: one command tests with one table.")
    against = tables[0] if tables else None
    wants_waves = bool(wires) or vcd is not None
    script = script_among(names)
    if script and (settings or checking or tables or program or wants_waves or clocks is not None):
        raise GatebrainError("A script says itself what to run. For other tests, name the chip.")
    script = script or script_among(tables)
    if program is not None and (not names or checking or tables):
        raise GatebrainError(f"A program is for one computer's run, as in: {PROGRAM_EXAMPLE}")
    if wants_waves and (not names or checking or tables):
        raise GatebrainError(f"A waveform is of one circuit's run, as in: {WAVES_EXAMPLE}")
    if not names and (tables or checking):
        raise GatebrainError("Name the circuit to test, as in: circuit Mux.hdl --against Mux.cmp")
    if not names:
        for name, about in ABOUT.items():
            spelling = f"{name}:N" if name in BUILTINS and BUILTINS[name].bits else name
            say(f"{spelling:19} {about}")
        return
    if bool(settings) + checking + (against is not None) > 1 or (against and clocks):
        raise GatebrainError("Give only one of --set (with any --clocks), --check and --against.")
    choices = given({k: options.pop(k) for k in ("unlisted", "pick", "kinds", "ignore", "outputs")})
    if choices and (against is None or script):
        raise GatebrainError(f"--{next(iter(choices))} is for the table after --against.")
    found = open_circuit(names, top)
    found.name_buses(dict(parse_bus(text, found.inputs + found.outputs) for text in buses))
    waves = waves_wanted(found, wires, vcd, force, clocks)
    expected = None
    if against is not None and not script:
        from gatebrain.circuits.expected import read_expected

        refuse_circular(found, files.expand(against))
        expected = read_expected(found, against, **choices)
    for text in (*found.notes, *(expected.notes if expected else ())):
        note(f"Note: {text}")
    mode = Mode.of(analog, noise, options["seed"])
    brain = get_brain(**options | ({"seed": None} if options["brain"] else {}))
    _require_gates(brain)
    if mode.analog and found.brain_parts:
        note(PARTS_ARE_NOT_PROVEN)
    elif mode.analog:
        note(tolerance_sentence(wire_tolerance(brain)))
    if script:
        sys.exit(0 if judge_by_script(found, brain, mode, script, as_json) else FAILED)
    if program is not None:
        from gatebrain.cli.circuit_program import show_computer, with_program

        count = PROGRAM_CLOCKS if clocks is None else clocks
        live = with_program(found, brain, mode, settings, files.expand(program))
        give_clocks(live, count, waves)
        sys.exit(0 if show_computer(live, waves, as_json) else FAILED)
    if checking:
        sys.exit(0 if check_brain(found, brain, mode, as_json) else FAILED)
    if expected:
        sys.exit(0 if judge_by_table(found, brain, mode, expected, as_json) else FAILED)
    if settings or clocks or wants_waves or not found.inputs:
        sys.exit(0 if run_once(found, brain, mode, settings, clocks, waves, as_json) else FAILED)
    if as_json:
        ports = {"inputs": found.inputs, "outputs": found.outputs}
        say_json({"circuit": found.name, **ports, "gates": found.gates, "depth": found.depth})
    else:
        example = ",".join(f"{name}=1" for name in list(found.input_groups)[:4])
        say(
            f"{found.name}: {found.size}",
            f"Inputs: {', '.join(found.input_groups)}",
            f"Outputs: {', '.join(found.output_groups) or 'none'}",
            f"Run it with --set {example}, test it --against a table, or --check the brain.",
        )


def _require_gates(brain: Brain) -> None:

    if not (brain.knows_gates or why_no_part(brain.table)):
        raise GatebrainError(
            f"This brain's table is {brain.table.name}, so it has no gates, but it can be a part. "
            "Save it as Mine.json beside a design, use Mine(...) there with its columns as pins, "
            "and leave it out of this command."
        )
    brain.require_gates()
