"""A small process that owns Yosys and its folder, and ends both when gatebrain ends.

gatebrain cannot do that itself, as it may be killed outright. But however it ends, this process's
standard input then closes. It is run as a script, and talks in lines of JSON: it gives its folder,
and then answers each job with an exit status, or with "time" or "memory" for a limit.
"""

import json
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread

import psutil  # type: ignore[import-untyped]

Jobs = SimpleQueue[str]  # an empty one means that it is time to end


def main() -> None:
    jobs: Jobs = SimpleQueue()
    signal.signal(signal.SIGTERM, lambda *_: jobs.put(""))
    Thread(target=_listen, args=(jobs,), daemon=True).start()
    with suppress(BrokenPipeError), TemporaryDirectory(prefix="gatebrain-") as folder:
        _answer(folder)
        while job := jobs.get():
            _answer(_run(Path(folder), jobs, **json.loads(job)))


def _listen(jobs: Jobs) -> None:
    # Not sys.stdin, whose lock Python would wait for as it exits.
    with open(0, "rb", buffering=0) as lines:
        for line in lines:
            jobs.put(line.decode())
    jobs.put("")


def _answer(value: int | str) -> None:
    print(json.dumps(value), flush=True)


def _run(folder: Path, jobs: Jobs, command: list[str], seconds: float, memory: float) -> int | str:
    deadline = time.monotonic() + seconds
    with (folder / "stdout").open("wb") as out, (folder / "stderr").open("wb") as err:
        child = psutil.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
    family = [child]  # on Windows, python.exe may only start the real one
    try:
        while child.poll() is None and jobs.empty():
            if time.monotonic() > deadline:
                return "time"
            with suppress(psutil.Error):  # it has just ended
                family = [child, *child.children(recursive=True)]
                printed = sum((folder / name).stat().st_size for name in ("stdout", "stderr"))
                if printed + sum(process.memory_info().rss for process in family) > memory:
                    return "memory"
            time.sleep(0.03)
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        status: int = child.wait()
        psutil.wait_procs(family[1:])
    return status


if __name__ == "__main__":
    main()
