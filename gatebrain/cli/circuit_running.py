"""circuit: setting inputs, giving clocks, and showing what comes out."""

import sys
from pathlib import Path
from typing import NamedTuple

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.computer.machine import Computer, LiveComputer, bring_to_life
from gatebrain.circuits.computer.picture import computer_lines
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.model.ports import numbers, parse_settings
from gatebrain.circuits.reports import (
    diagnosis,
    output_lines,
)
from gatebrain.circuits.waves.drawing import Waveform
from gatebrain.circuits.waves.signals import Signal, pick_named, port_signals, signals_of
from gatebrain.cli.common import (
    console,
    note,
    progress,
    say,
    say_json,
)
from gatebrain.errors import GatebrainError, error_at, quoted
from gatebrain.interruption import on_interruption
from gatebrain.ui.palette import TERMINAL

WAVES_EXAMPLE = "circuit counter --set EN=1 --clocks 20 --vcd counter.vcd"
PROGRAM_CLOCKS = 10_000  # for a program that is given no --clocks, and does not halt


class Waves(NamedTuple):
    """The waveform that is wanted of a run."""

    signals: list[Signal]
    path: Path | None  # of a VCD file
    overwrite: bool


def waves_wanted(
    circuit: Circuit, wires: tuple[str, ...], vcd: str | None, force: bool, clocks: int | None
) -> Waves:

    if (wires or vcd is not None) and clocks is None and not isinstance(circuit, Computer):
        raise GatebrainError(f"A waveform needs --clocks, as in: {WAVES_EXAMPLE}")
    path = None if vcd is None else files.destination(vcd, ".vcd")
    if path:
        files.check_writable(path, force)
    return Waves(signals_of(circuit, [pick_named(circuit, wire) for wire in wires]), path, force)


def run_once(
    circuit: Circuit,
    brain: Brain,
    mode: Mode,
    settings: tuple[str, ...],
    clocks: int | None,
    waves: Waves,
    as_json: bool,
) -> bool:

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
    give_clocks(live, clocks or 0, waves)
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


def give_clocks(live: LiveCircuit, clocks: int, waves: Waves) -> None:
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
