"""A folder in which to run a program within limits. Neither outlives gatebrain: see keeper.py."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gatebrain.errors import GatebrainError


class Workshop:
    """A folder in which a keeper process runs programs for us."""

    def __init__(self, keeper: "subprocess.Popen[bytes]") -> None:
        assert keeper.stdin and keeper.stdout
        self._jobs, self._answers = keeper.stdin, keeper.stdout
        self.folder = Path(str(self._answer()))

    def run(self, command: list[str], seconds: float, memory: float) -> tuple[int | str, str, str]:
        """Its exit status or the limit that ended it, its standard output and its errors."""
        job = json.dumps({"command": command, "seconds": seconds, "memory": memory})
        with suppress(OSError):  # if the keeper has gone, the lack of an answer says so
            self._jobs.write(f"{job}\n".encode())
        ending = self._answer()
        if isinstance(ending, str):
            return ending, "", ""
        return ending, self.written("stdout"), self.written("stderr")

    def written(self, name: str) -> str:
        try:
            return (self.folder / name).read_text("utf-8", "replace")
        except FileNotFoundError:
            raise _stopped() from None

    def _answer(self) -> int | str:
        if not (line := self._answers.readline()):
            raise _stopped()
        answer: int | str = json.loads(line)
        return answer


def _stopped() -> GatebrainError:
    return GatebrainError("Yosys was stopped from outside, or could not be started.")


@contextmanager
def open_workshop() -> Iterator[Workshop]:
    with subprocess.Popen(
        [sys.executable, "-P", str(Path(__file__).with_name("keeper.py"))],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # Apart from our terminal or console, whose closing would end it before it had tidied up.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as keeper:
        yield Workshop(keeper)
