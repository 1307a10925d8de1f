"""A waveform as a Value Change Dump, which viewers such as GTKWave and Surfer open."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from vcd.writer import VCDWriter

from gatebrain import files
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.waves.signals import Signal, readings

PERIOD = 10  # nanoseconds; clock N rises at N periods


def run_into_vcd(
    live: LiveCircuit,
    signals: Sequence[Signal],
    clocks: int,
    path: Path,
    overwrite: bool,
    report: Callable[[int], object],
) -> None:
    """Give a fresh circuit its clocks, and write as it goes. The file appears only when whole."""
    with files.writing(path, overwrite) as file:
        text = io.TextIOWrapper(file, "ascii", newline="\n")
        _dump(text, live, signals, _running(live, signals, clocks, report))
        text.detach()  # which flushes it, and leaves the file open


def _running(
    live: LiveCircuit, signals: Sequence[Signal], clocks: int, report: Callable[[int], object]
) -> Iterator[tuple[int, ...]]:
    """The signals' numbers at first, and after each clock. No more is held than the history has."""
    written = 0
    while written <= clocks:
        live.run(min(live.history.kept, clocks - live.clocks), report)
        block = range(written, live.clocks + 1)
        yield from zip(*(got for got, _ in readings(live, signals, block)))
        written = block.stop


def _dump(
    file: TextIO, live: LiveCircuit, signals: Sequence[Signal], moments: Iterator[tuple[int, ...]]
) -> None:
    writer = VCDWriter(file, timescale="1 ns", date="", version="gatebrain")
    scope = _plain_names([live.circuit.name])
    *names, clock_name = _plain_names([*(signal.name for signal in signals), "clk"])
    clock = writer.register_var(scope, clock_name, "wire", size=1, init=0)
    variables = [
        writer.register_var(scope, name, "wire", size=len(signal.nets))
        for name, signal in zip(names, signals)
    ]
    for count, values in enumerate(moments):
        time = PERIOD * count
        writer.change(clock, time, int(count > 0))
        for variable, value in zip(variables, values):
            writer.change(variable, time, value)
        writer.change(clock, time + PERIOD // 2, 0)
    writer.close(PERIOD * (live.clocks + 1))


def _plain_names(names: Sequence[str]) -> list[str]:
    """Names that the format allows, no two alike."""
    found: dict[str, None] = {}
    for name in names:
        plain = re.sub(r"\W", "_", name.removesuffix("]"), flags=re.ASCII)
        while plain in found:
            plain += "_"
        found[plain] = None
    return list(found)
