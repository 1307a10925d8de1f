"""Other processes that take some of a long job, one for each spare core.

They are plain child processes. Those of `multiprocessing` would run a student's script again on
Windows and macOS, and threads gain little on arrays as small as ours.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

MOST_HELPERS = 7


def spare_cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)  # Linux may give a process only some
    return min((len(allowed(0)) if allowed else os.cpu_count() or 1) - 1, MOST_HELPERS)


class Helper(Thread):
    """A child process, and the thread that feeds it.

    It takes tasks from `waiting`, and adds each one to `done` with what `work` made of it.
    """

    def __init__(self, work: Callable[[Any], Any], waiting: deque[Any], done: deque[Any]) -> None:
        super().__init__(daemon=True)
        self.work, self.waiting, self.done = work, waiting, done
        home = Path(__file__).parents[2]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        self.start()

    def run(self) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError, IndexError), self.process:
            self._ask(self.work)
            while True:
                task = self.waiting.pop()  # the IndexError when there is none ends this helper
                try:
                    self.done.append((task, self._ask(task)))
                except BaseException:
                    self.waiting.append(task)  # someone else can do it
                    raise

    def _ask(self, message: object) -> Any:
        assert self.process.stdin and self.process.stdout
        pickle.dump(message, self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)


_PROGRAM = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import serve; serve()"


def serve() -> None:
    """In the child: learn the work, then answer each task. It ends when its parent does."""
    work, answer = pickle.load(sys.stdin.buffer), None
    while True:
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        answer = work(pickle.load(sys.stdin.buffer))
