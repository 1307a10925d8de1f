"""Running jobs in a child process, so that one that hangs or crashes can be given up."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any, TypeVar

from gatebrain.errors import GatebrainError, shortened

Result = TypeVar("Result")


class Apart:
    """One child that takes job after job. If it has to be ended, the next job gets another."""

    def __init__(self) -> None:
        self._child: multiprocessing.process.BaseProcess | None = None

    def run(self, job: Callable[[], Result], seconds: float) -> Result:
        try:
            if self._child is None:
                self._start()
            self._pipe.send(job)
            if not self._pipe.poll(seconds):
                self.close()
                raise GatebrainError(f"It was given up after {seconds:g} seconds.")
            answer: Result | GatebrainError = self._pipe.recv()
        except (EOFError, OSError):
            self.close()
            raise GatebrainError("Its process was ended, perhaps for lack of memory.") from None
        if isinstance(answer, GatebrainError):
            raise answer
        return answer

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        child = context.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs:
            child.start()
        self._child = child
        self._pipe.recv()  # the time that it takes to start is no job's

    def close(self) -> None:
        if self._child is not None:
            self._child.kill()
            self._child.join()
            self._pipe.close()
            self._child = None


def _serve(pipe: "Connection[Any, Any]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to answer
    Thread(target=_end_with_parent, daemon=True).start()
    try:
        pipe.send(None)
        while True:
            pipe.send(_answer(pipe.recv()))
    except (EOFError, OSError):
        return


def _answer(job: Callable[[], object]) -> object:
    try:
        return job()
    except Exception as error:  # whatever one student's file sets off, the others are still marked
        return GatebrainError(f"gatebrain failed on it: {shortened(repr(error), 200)}")


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
