"""The app, in a real pseudo-terminal (POSIX only)."""

import json
import os
import random
import re
import shutil
import sys
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import pexpect
import psutil
from handling import fill_folder
from measuring import SAMPLES, Row, python, sample

from gatebrain import read_circuit

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Query gates")
Empty().run()
"""
SYNC_SUPPORTED = "\x1b[?2026;2$y"  # Textual then ends each update with the mark below
UPDATE_END = b"\x1b[?2026l"
BRAILLE = re.compile(b"\xe2[\xa0-\xa3]|epoch \\d")  # an update that draws a curve or counts epochs


class App:
    def __init__(
        self, *arguments, size=(45, 140), program=("-m", "gatebrain", "app"), shows="Query gates"
    ):
        environment = os.environ | {"COLORTERM": "truecolor"}
        self.child = pexpect.spawn(
            sys.executable,
            [*program, *map(str, arguments)],
            env=environment,
            dimensions=size,
            maxread=2**16,
        )
        self.child.delaybeforesend = self.child.delayafterread = None
        self.child.expect_exact(shows)

    def __enter__(self):
        self.child.send(SYNC_SUPPORTED)
        return self

    def __exit__(self, *details):
        self.child.kill(9)
        self.child.wait()

    def watch(self, seconds):
        deadline, chunks = time.monotonic() + seconds, []
        while time.monotonic() < deadline:
            with suppress(pexpect.TIMEOUT):
                chunks.append(self.child.read_nonblocking(2**16, 0.01))
        self.child.buffer = b""
        return b"".join(chunks)

    def press(self, keys, expected):
        """Seconds from the key until `expected` reaches the terminal."""
        start = time.perf_counter()
        self.child.send(keys)
        self.child.expect_exact(expected.encode(), timeout=30, searchwindowsize=2**17)
        seconds = time.perf_counter() - start
        self.watch(0.1 + 0.08 * random.random())  # or keys would fall in step with the frames
        return seconds

    def row(self, feature, presses, frames=False):
        times = sorted(self.press(*press) for press in islice(cycle(presses), 40))
        note = f"95% of keys within {times[37] * 1000:.0f} ms"
        if frames:
            note += f"; {self.frames}"
        return Row(feature, "app", median(times), self.megabytes, note=note)

    @property
    def frames(self):
        updates = self.watch(3).split(UPDATE_END)
        return f"{sum(map(bool, map(BRAILLE.search, updates))) / 3:.0f} frames/s"

    @property
    def megabytes(self):
        return psutil.Process(self.child.pid).memory_info().rss / 2**20


def first_frame():
    for size in ((24, 80), (45, 140)):
        times = {"ours": [], "empty": []}
        for _ in range(11):
            for name, options in (("ours", {}), ("empty", {"program": ("-c", EMPTY_APP)})):
                start = time.perf_counter()
                with App(size=size, **options) as app:
                    times[name].append(time.perf_counter() - start)
                    if name == "ours":
                        app.watch(0.5)
                        memory = app.megabytes
        yield Row(
            f"First frame, {size[1]}x{size[0]}",
            "app",
            median(times["ours"]),
            memory,
            "empty Textual app",
            median(times["empty"]),
            1 / 1.5,
        )


def training():
    scales = [("l", "linear scale"), ("l", "log scale")]
    # This much noise cannot be learned, so the weights never stop moving.
    Path("long.json").write_text(json.dumps({"epochs": 10**9, "train_noise": 0.499}))
    with App("--recipe", "long.json", size=(50, 200)) as app:
        app.press("1", "Press space")
        app.press("+" * 9 + " ", "unsaved")
        yield app.row("A key on Train, flat out", scales, frames=True)
        app.press("5", "Chosen")
        gates = [("g", f"for {name}") for name in ("XNOR", "OR", "NOR", "AND", "NAND", "XOR")]
        yield app.row("A key on Network, flat out", gates * 7, frames=True)
        for view, text in (("Hidden space", "straight line"), ("Landscape", "downhill")):
            seconds = app.press("\t", text)
            yield Row(f"Open {view}, flat out", "app", seconds, app.megabytes, note=app.frames)
        app.press("1", "log scale")
        app.child.expect(rb"epoch \d,\d{3},\d{3}", timeout=600, searchwindowsize=2**17)
        yield app.row("A key on Train, past a million epochs", scales, frames=True)
    with App(size=(50, 200)) as app:
        app.press("5", "Chosen")
        yield app.row("Nudge a weight", [("\x1b[1;2C", "[+1"), ("\x1b[1;2D", "[+0")])
    with App("--table", "random:16") as app:
        app.press("1", "Press space")
        app.press(" ", "unsaved")
        yield app.row("A key on Train, learning 65,536 rows", scales)
        app.press("2", "Inputs")
        yield app.row("A key on Query, learning 65,536 rows", [("\r", "[1]"), ("\r", "[0]")])


def settings():
    """A change is timed until the screen shows it, with the brain training."""
    Path("endless.json").write_text(json.dumps({"epochs": 10**9, "train_noise": 0.499}))
    for size in ((24, 80), (45, 140)):
        where = f"{size[1]}x{size[0]}"
        with App("--recipe", "endless.json", size=size) as app:
            app.press("5", "Chosen")
            app.press("+" * 9 + " ", "unsaved")
            app.press("SS", "rate 0.01")
            rates = [("\x1b[C", "[0.1]"), ("\x1b[D", "[0.01]")]
            yield app.row(f"Change the rate, flat out, {where}", rates, frames=True)
        with App("--table", "spiral", size=size) as app:
            app.press("5", "Chosen")
            app.press("o ", "unsaved")
            tables = [("\x1b[D", "[circle]"), ("\x1b[C", "[spiral]")]
            yield app.row(f"Change the table while training, {where}", tables)
            neurons = [("]", "32-33-1"), ("[", "32-32-1")]
            yield app.row(f"Add a neuron to the spiral's network, {where}", neurons)
        # Steps this short keep it learning for as long as it is watched.
        Path("slow.json").write_text(json.dumps({"epochs": 10**9, "learning_rate": 1e-5}))
        with App("--table", "spiral", "--recipe", "slow.json", size=size) as app:
            app.press("5", "Chosen")
            seconds = app.press("+" * 9 + " ", "unsaved")
            feature = f"Start the spiral flat out (10 keys), {where}"
            yield Row(feature, "app", seconds, app.megabytes, note=app.frames)


def other_screens():
    for count in (100, 1000):
        fill_folder(count)
        with App() as app:
            yield Row(
                f"Load shows its first scores, of {count:,} brains",
                "app",
                app.press("4", "24/24"),
                app.megabytes,
            )
    with App() as app:
        app.child.send("4")
        app.child.expect_exact("24/24")
        seconds = app.press("?", "Help: Load")
        yield Row("Open the help on Load, reading 1,000 brains", "app", seconds, app.megabytes)
    for inputs in (12, 16):
        python(
            "-m", "gatebrain", "table", f"random:{inputs}", "--to", "csv", "-o", "t.csv", "--force"
        )
        with App() as app:
            app.press("7", "Built in")
            app.press("/t.csv", "Done")
            seconds = app.press("\r", f"{2**inputs:,} rows")
            yield Row(f"Open {2**inputs:,} rows in Tables", "app", seconds, app.megabytes)
    with App("--brain", "b") as app:
        app.press("9", "Press p")
        app.press("/\t", "Done")
        app.press("1000000\r", "runs")
        settings = [("\x1b[B", "▸ hidden=6"), ("\x1b[A", "▸ hidden=4")]
        yield app.row("A key on Compare, during a sweep", settings)
        restarts = [("/", "Done"), ("\r", "Stop")]
        yield app.row("A key on Compare, starting the sweep again", restarts)
    with App("--brain", "b") as app:
        Path("ever.prog").write_text("set B 1\nadd A B\nout A\njump 1")
        app.press("6", "full-adder")
        app.press("c", "Which circuit")
        app.press("ever.prog\r", "clock 0")
        app.press("p+++", "1,000 a second")
        speeds = [("-", "100 a second"), ("+", "1,000 a second")]
        yield app.row("A key while the computer runs", speeds)
    with App("--lesson", "neuron", shows="step 1 of") as app:
        yield app.row("Go to a lesson's next step", [("\r", "step 2 of"), ("z", "step 1 of")])


def workbench():
    """An edit is timed as its undo and redo, which take the same path as the edit itself."""
    rng, wires, lines = random.Random(0), list("abcdef"), []
    for part in range(60):
        first, second = rng.sample(wires[-12:], 2)
        wires.append("y" if part == 59 else f"w{part + 1}")
        lines.append(f"{rng.choice(['And', 'Or', 'Xor'])}(a={first}, b={second}, out={wires[-1]});")
    Path("Sixty.hdl").write_text(
        f"CHIP Sixty {{ IN a, b, c, d, e, f; OUT y; PARTS: {' '.join(lines)} }}"
    )
    designs = {"60 parts": "Sixty.hdl"}
    if SAMPLES:
        shutil.copytree(sample("hdl/CPU.hdl").parent, "course", dirs_exist_ok=True)
        designs["a student's CPU"] = "course/CPU.hdl"
    for name, path in designs.items():
        gates = read_circuit(path).gates
        before, after = f"{gates:,} gates", f"{gates + 1:,} gates"
        with App(path, shows=before) as app:
            app.press("axnor\r", after)
            app.press("\x1b", "Undo")
            yield app.row(f"An edit to {name}", [("u", before), ("U", after)])
