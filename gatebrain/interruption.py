"""Being told to stop: Ctrl+C, kill, or the terminal closing."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # no system has all four


@contextmanager
def on_interruption(react: Callable[[int], object]) -> Iterator[None]:
    """Call `react` with the signal's number, in place of ending the program."""
    numbers = [getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)]
    # nohup, and a shell's background jobs, have asked for a signal to be ignored.
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    previous = [signal.signal(number, lambda got, _: react(got)) for number in heeded]
    try:
        yield
    finally:
        for number, handler in zip(heeded, previous):
            signal.signal(number, handler)
