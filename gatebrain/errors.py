"""The one family of errors that users are shown."""

import re
import shlex
from collections.abc import Iterable
from typing import Any

# Control characters, direction overrides and lone surrogates: none is safe to print.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class GatebrainError(Exception):
    """Bad input. The message names the cause and the place."""

    columns: tuple[Any, ...] = ()  # if it is about a table's file: what its columns were taken for

    def __str__(self) -> str:
        return printable_lines(super().__str__())


class AlreadyExists(GatebrainError):
    """A write would replace a file, and nobody has agreed to that."""


class AmbiguousTable(GatebrainError):
    """A table has several readings. `readings` maps values of `option` to their meanings."""

    def __init__(self, question: str, option: str, readings: dict[str, str]) -> None:
        lines = [f"  --{option} {_as_typed(value)}  {text}" for value, text in readings.items()]
        super().__init__("\n".join([question, *lines]))
        self.question = question
        self.option = option
        self.readings = readings


def _as_typed(value: str) -> str:
    return value if re.fullmatch(r"[\w,.+-]+", value) else shlex.quote(value)


def error_at(source: str, line: int, cause: str) -> GatebrainError:
    return GatebrainError(f"{source}, line {line}: {cause}")


def unknown(kind: str, word: object, known: Iterable[str]) -> GatebrainError:
    """The error for a name that is not one of `known`, with the nearest that is."""
    from difflib import get_close_matches

    choices = {choice.lower(): choice for choice in known}
    message = f"Unknown {kind} {quoted(word)}."
    if nearest := get_close_matches(str(word).lower()[:100], choices, n=1, cutoff=0.5):
        message += f" Did you mean {choices[nearest[0]]}?"
    if 0 < len(choices) <= 24:
        message += f" Choose from: {', '.join(choices.values())}."
    return GatebrainError(message)


def printable(text: str) -> str:
    """`text` with whatever a terminal would obey replaced by a visible mark."""
    return _UNPRINTABLE.sub("\ufffd", text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def shortened(text: str, width: int = 40) -> str:
    return printable(text if len(text) <= width else text[: width - 1] + "…")


def quoted(value: object) -> str:
    return f"'{shortened(str(value))}'"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
