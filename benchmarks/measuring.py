"""Timing two things side by side, and the rows that report it."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from typing import NamedTuple

SAMPLES = os.environ.get("GATEBRAIN_SAMPLES")


class Row(NamedTuple):
    feature: str
    interface: str
    seconds: float
    megabytes: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    goal: float | None = None  # the least acceptable ratio of the peer's time to ours
    note: str = ""

    def __str__(self):
        memory = "" if self.megabytes is None else f"{self.megabytes:.3g}"
        peer = ratio = goal = ""
        if self.peer_seconds:
            peer = f"{self.peer}: {duration(self.peer_seconds)}"
            ratio = f"{self.peer_seconds / self.seconds:.3g}x"
        if self.goal:
            goal = f"{self.goal:.2g}x" + (
                "" if self.peer_seconds / self.seconds >= self.goal else " **missed**"
            )
        cells = [
            self.feature,
            self.interface,
            duration(self.seconds),
            memory,
            peer,
            ratio,
            goal,
            self.note,
        ]
        return f"| {' | '.join(cells)} |"


HEADER = "| Feature | Through | Time | Peak MB | Peer | Ratio | Goal | Notes |\n" + "|---" * 8 + "|"


def duration(seconds):
    if seconds >= 0.9995:
        return f"{seconds:.3g} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-4 else f"{seconds * 1e6:.3g} µs"


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def race(*functions, repeats=7):
    """Each function's median time. They take turns, after one untimed call each."""
    rounds = [[timed(function)[0] for function in functions] for _ in range(repeats + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:])]


def race_seeds(seeds, *trainers):
    """Each trainer's median time over the seeds, and how many seeds it failed on."""
    rounds = [[timed(trainer, seed) for trainer in trainers] for seed in [seeds[0], *seeds]]
    return [
        (statistics.median(seconds for seconds, _ in runs), sum(not learned for _, learned in runs))
        for runs in zip(*rounds[1:])
    ]


def allocated(function):
    """The most memory that a call allocates, in MB."""
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def python(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr


def resident(*arguments):
    """The most memory that a Python process holds, in MB, sampled while it runs."""
    import psutil

    peak = 0
    with tempfile.TemporaryFile() as out:
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=out, stderr=out)
        while process.poll() is None:
            try:
                peak = max(peak, process.memory_info().rss)
            except psutil.NoSuchProcess:
                break
            time.sleep(0.001)
    return peak / 2**20


def command(feature, *arguments, peer="", against=(), goal=None, repeats=7):
    """A row for one whole gatebrain process, beside another Python process if one is given."""
    ours = ("-m", "gatebrain", *arguments)
    runs = [lambda: python(*ours), *[lambda: python(*against)] * bool(against)]
    seconds, *theirs = race(*runs, repeats=repeats)
    return Row(
        feature, "command", seconds, resident(*ours), peer, theirs[0] if theirs else None, goal
    )


def call(feature, ours, peer="", theirs=None, goal=None, note="", repeats=7):
    """A row for one Python call, beside another if one is given."""
    seconds, *other = race(ours, *filter(None, [theirs]), repeats=repeats)
    return Row(
        feature, "Python", seconds, allocated(ours), peer, other[0] if other else None, goal, note
    )


def sample(name):
    return Path(SAMPLES, name)
