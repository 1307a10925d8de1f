"""circuit."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from gatebrain import files
from gatebrain.cli.common import (
    FAILED,
    brain_options,
    console,
    force_option,
    get_brain,
    given,
    json_option,
    note,
    progress,
    say,
    say_json,
    table_options,
)
from gatebrain.errors import GatebrainError, counted, error_at, quoted
from gatebrain.interruption import on_interruption

if TYPE_CHECKING:
    from gatebrain.brains.brain import Brain
    from gatebrain.circuits.against import Verdict
    from gatebrain.circuits.circuit import Circuit
    from gatebrain.circuits.engines.simulator import Mode
    from gatebrain.circuits.expected import Expected
    from gatebrain.circuits.live import LiveCircuit
    from gatebrain.circuits.waves.signals import Signal

WAVES_EXAMPLE = "circuit counter --set EN=1 --clocks 20 --vcd counter.vcd"
PROGRAM_EXAMPLE = "circuit Computer.hdl --program Max.hack --clocks 20"
RAM_WORDS_SHOWN = 8
MOST_CLOCKS = 10**9
PROGRAM_CLOCKS = 10_000  # for a program that is given no --clocks, and does not halt


class Waves(NamedTuple):
    """The waveform that is wanted of a run."""

    signals: list["Signal"]
    path: Path | None  # of a VCD file
    overwrite: bool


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
    from gatebrain.circuits.builtin import BUILTINS
    from gatebrain.circuits.engines.simulator import Mode
    from gatebrain.circuits.model.ports import parse_bus
    from gatebrain.circuits.reading import ABOUT, open_circuit, script_among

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
    waves = _waves(found, wires, vcd, force, clocks)
    expected = None
    if against is not None and not script:
        from gatebrain.circuits.expected import read_expected

        _refuse_circular(found, files.expand(against))
        expected = read_expected(found, against, **choices)
    for text in (*found.notes, *(expected.notes if expected else ())):
        note(f"Note: {text}")
    mode = Mode.of(analog, noise, options["seed"])
    brain = get_brain(**options | ({"seed": None} if options["brain"] else {}))
    _require_gates(brain)
    if mode.analog and found.brain_parts:
        from gatebrain.circuits.reports import PARTS_ARE_NOT_PROVEN

        note(PARTS_ARE_NOT_PROVEN)
    elif mode.analog:
        from gatebrain.circuits.margin_reports import tolerance_sentence
        from gatebrain.circuits.margins import wire_tolerance

        note(tolerance_sentence(wire_tolerance(brain)))
    if script:
        sys.exit(0 if _script(found, brain, mode, script, as_json) else FAILED)
    if program is not None:
        count = PROGRAM_CLOCKS if clocks is None else clocks
        live = _with_program(found, brain, mode, settings, files.expand(program))
        _clock(live, count, waves)
        sys.exit(0 if _show_computer(live, waves, as_json) else FAILED)
    if checking:
        sys.exit(0 if _check(found, brain, mode, as_json) else FAILED)
    if expected:
        sys.exit(0 if _against(found, brain, mode, expected, as_json) else FAILED)
    if settings or clocks or wants_waves or not found.inputs:
        sys.exit(0 if _run(found, brain, mode, settings, clocks, waves, as_json) else FAILED)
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


def _refuse_circular(design: "Circuit", against: Path) -> None:
    from gatebrain.circuits.reading import open_circuit
    from gatebrain.circuits.targets import CircuitTarget, Misfit
    from gatebrain.tables.reading import CIRCUIT_ENDINGS

    if against.suffix.lower() in CIRCUIT_ENDINGS:
        try:
            CircuitTarget(open_circuit(against)).refuse_circular(design)
        except Misfit as misfit:
            raise GatebrainError(misfit.cause) from None


def _require_gates(brain: "Brain") -> None:
    from gatebrain.circuits.model.brain_part import why_no_part

    if not (brain.knows_gates or why_no_part(brain.table)):
        raise GatebrainError(
            f"This brain's table is {brain.table.name}, so it has no gates, but it can be a part. "
            "Save it as Mine.json beside a design, use Mine(...) there with its columns as pins, "
            "and leave it out of this command."
        )
    brain.require_gates()


def _waves(
    circuit: "Circuit", wires: tuple[str, ...], vcd: str | None, force: bool, clocks: int | None
) -> Waves:
    from gatebrain.circuits.computer.machine import Computer
    from gatebrain.circuits.waves.signals import pick_named, signals_of

    if (wires or vcd is not None) and clocks is None and not isinstance(circuit, Computer):
        raise GatebrainError(f"A waveform needs --clocks, as in: {WAVES_EXAMPLE}")
    path = None if vcd is None else files.destination(vcd, ".vcd")
    if path:
        files.check_writable(path, force)
    return Waves(signals_of(circuit, [pick_named(circuit, wire) for wire in wires]), path, force)


def _check(circuit: "Circuit", brain: "Brain", mode: "Mode", as_json: bool) -> bool:
    from gatebrain.circuits.checking import check
    from gatebrain.circuits.reports import check_lines

    with progress(100) as report:
        result = check(circuit, brain, mode, lambda s: report(lambda: (int(100 * s), "Checking")))
    if as_json:
        example = result.example and result.example._asdict()
        if example and example["fault"]:
            example["fault"] = example["fault"]._asdict()
        say_json(result._asdict() | {"example": example})
    else:
        say(*check_lines(circuit, result))
    return result.example is None


def _against(
    circuit: "Circuit", brain: "Brain", mode: "Mode", expected: "Expected", as_json: bool
) -> bool:
    from gatebrain.circuits.against import against

    with progress(len(expected.inputs)) as report:
        verdict = against(circuit, brain, mode, expected, lambda n: report(lambda: (n, "Checking")))
    return _show_verdict(circuit, expected.name, verdict, as_json)


def _script(circuit: "Circuit", brain: "Brain", mode: "Mode", path: Path, as_json: bool) -> bool:
    from gatebrain.circuits.formats.tst import read_script
    from gatebrain.circuits.hack.scripts import run_script

    result = run_script(read_script(path), circuit, brain, mode)
    for text in result.notes:
        note(f"Note: {text}")
    return _show_verdict(circuit, result.table, result.verdict, as_json)


def _show_verdict(circuit: "Circuit", table: str, verdict: "Verdict", as_json: bool) -> bool:
    from gatebrain.circuits.reports import against_lines

    if as_json:
        wrong = verdict.wrong and verdict.wrong._asdict()
        if wrong and wrong["fault"]:
            wrong["fault"] = wrong["fault"]._asdict()
        say_json(verdict._asdict() | {"wrong": wrong})
    else:
        say(*against_lines(circuit, table, verdict))
    return verdict.wrong is None


def _run(
    circuit: "Circuit",
    brain: "Brain",
    mode: "Mode",
    settings: tuple[str, ...],
    clocks: int | None,
    waves: Waves,
    as_json: bool,
) -> bool:
    from gatebrain.circuits.computer.machine import LiveComputer, bring_to_life
    from gatebrain.circuits.computer.picture import computer_lines
    from gatebrain.circuits.model.ports import numbers, parse_settings
    from gatebrain.circuits.reports import diagnosis, output_lines
    from gatebrain.circuits.waves.drawing import Waveform
    from gatebrain.circuits.waves.signals import port_signals
    from gatebrain.ui.palette import TERMINAL

    bits = parse_settings(settings, circuit.input_groups)
    for net, line in circuit.netlist.inputs.items():
        if net not in bits:
            group = next(name for name, nets in circuit.input_groups.items() if net in nets)
            cause = f"the input {quoted(net)} has no value. Add --set {group}=0."
            if not line:  # a built-in circuit has no lines
                raise GatebrainError(f"{circuit.name}: {cause}")
            raise error_at(circuit.netlist.source, line, cause)
    live = bring_to_life(circuit, brain, mode, bits)
    if clocks is None and isinstance(live, LiveComputer):
        clocks = live.circuit.clocks_to_halt(PROGRAM_CLOCKS)
    _clock(live, clocks or 0, waves)
    if as_json:
        buses = {name: nets for name, nets in circuit.output_groups.items() if nets != (name,)}
        printed = {}
        if isinstance(live, LiveComputer):
            printed = {"printed": live.printed(), "ideal_printed": live.printed(ideal=True)}
        say_json(
            {
                "outputs": live.outputs,
                "buses": numbers(buses, live.outputs),
                "ideal": live.ideal_outputs,
                "fault": live.fault and live.fault._asdict(),
                "oscillates": live.oscillation is not None,
                **printed,
            }
        )
    else:
        out, is_computer = console(), isinstance(live, LiveComputer)
        if waves.signals != port_signals(circuit) or (clocks and not is_computer):
            out.print(Waveform(live, waves.signals, out.width, live.clocks).picture(TERMINAL))
        if isinstance(live, LiveComputer):
            lines = computer_lines(live, TERMINAL)
        else:
            lines = output_lines(live, TERMINAL)
        out.print(*lines, sep="\n", soft_wrap=True)
    if not live.is_right:
        (note if as_json else say)(diagnosis(live))
    return live.is_right


def _clock(live: "LiveCircuit", clocks: int, waves: Waves) -> None:
    with progress(clocks) as report:

        def tell(done: int) -> None:
            report(lambda: (done, f"{done:,} clocks"))

        if waves.path:
            from gatebrain.circuits.waves.vcd_file import run_into_vcd

            # Exiting by an exception lets the unfinished file be cleared away.
            with on_interruption(lambda number: sys.exit(128 + number)):
                run_into_vcd(live, waves.signals, clocks, waves.path, waves.overwrite, tell)
        else:
            live.run(clocks, tell)
    if waves.path:
        note(f"Wrote {waves.path.resolve()}")


def _with_program(
    circuit: "Circuit", brain: "Brain", mode: "Mode", settings: tuple[str, ...], program: Path
) -> "LiveCircuit":
    """Inputs that are not set, such as reset, are 0."""
    from gatebrain.circuits.hack.program import read_program, require_rom
    from gatebrain.circuits.hack.state import RAM_SETTING, set_ram, word_from
    from gatebrain.circuits.live import LiveCircuit
    from gatebrain.circuits.model.ports import parse_settings

    require_rom(circuit)
    text = " ".join(settings)
    bits = parse_settings([RAM_SETTING.sub("", text)], circuit.input_groups)
    live = LiveCircuit(circuit, brain, mode, bits)
    live.fill("ROM32K", read_program(program))
    set_ram(live, {int(at): word_from(word) for at, word in RAM_SETTING.findall(text)})
    return live


def _show_computer(live: "LiveCircuit", waves: Waves, as_json: bool) -> bool:
    from gatebrain.circuits.hack import picture, state
    from gatebrain.circuits.reports import output_lines
    from gatebrain.circuits.waves.drawing import Waveform
    from gatebrain.circuits.waves.signals import port_signals
    from gatebrain.ui.palette import TERMINAL

    readings = state.registers(live) + state.first_words(live, RAM_WORDS_SHOWN)
    wrong = picture.diagnosis(live)
    if as_json:
        say_json(
            {
                "clocks": live.clocks,
                "held": {reading.name: reading.value for reading in readings},
                "ideal_held": {reading.name: reading.ideal for reading in readings},
                "wrong_words": state.wrong_words(live),
                "outputs": live.outputs,
                "ideal": live.ideal_outputs,
                "fault": live.fault and live.fault._asdict(),
                "oscillates": live.oscillation is not None,
            }
        )
        return not wrong
    out = console()
    if waves.signals != port_signals(live.circuit):
        out.print(Waveform(live, waves.signals, out.width, live.clocks).picture(TERMINAL))
    say(f"{live.circuit.name}, after {counted(live.clocks, 'clock')}:")
    lines = picture.reading_lines(readings, TERMINAL) + output_lines(live, TERMINAL)
    out.print(*lines, sep="\n", soft_wrap=True)
    if black := int(state.pixels(live)[0].sum()):
        say(f"The screen has {counted(black, 'black pixel')}. The app draws it.")
    say(wrong or "The brain agrees with ideal gates on the registers, the RAM and the screen.")
    return not wrong
