"""The files that are named for a design: it reads nothing outside their folders, and uses them all.

A teacher runs students' files beside one another, and beside the solution.
"""

from collections.abc import Collection, Sequence
from pathlib import Path

from gatebrain import files
from gatebrain.errors import GatebrainError

RULE = "A design reads only what lies in or under the folders of the files named."
ONE_AT_A_TIME = "One command tests one design: name each design's files in a command of its own."


def is_within(path: Path, named: Sequence[Path]) -> bool:
    """Whether `path`, with its links followed, is in or under a named file's folder."""
    with files.reporting("read", path):
        return any(path.resolve().is_relative_to(other.parent.resolve()) for other in named)


def refuse_link_out(path: Path, named: Sequence[Path]) -> None:
    if not is_within(path, named):
        raise GatebrainError(f"{path} is a link to {path.resolve()}. {RULE}")


def refuse_namesake(path: Path, named: Sequence[Path]) -> None:
    for other in named:
        if other != path and other.stem == path.stem and other.parent != path.parent:
            raise GatebrainError(f"{path} and {other} have the same name. {ONE_AT_A_TIME}")


def notes_on_unused(
    named: Sequence[Path], used: Collection[Path], top: str, is_chosen: bool
) -> list[str]:
    """Files may be left out only by a user who has chosen the top, and is told of them."""
    notes = []
    for path in named:
        if path not in used:
            refuse_namesake(path, named)
            unused = f"{path} is no part of {top}"
            if not is_chosen:
                advice = "Leave it out, or choose what to test with --top."
                raise GatebrainError(f"{unused}, and would not be tested. {advice}")
            notes.append(f"{unused}, and is not tested.")
    return notes
