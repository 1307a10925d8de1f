"""A .hack program, and putting it into a computer's ROM."""

import re
from pathlib import Path

from gatebrain import files
from gatebrain.circuits.circuit import Circuit
from gatebrain.errors import GatebrainError, error_at, quoted

HACK_ENDING = ".hack"
ROM_WORDS = 32768


def read_program(path: Path) -> list[int]:
    if path.suffix.lower() == ".asm":
        raise GatebrainError(f"{path} is assembly. Give the .hack file that is made from it.")
    words = []
    for line, text in enumerate(files.read_text(path, 4 * files.MEGABYTE).split("\n"), 1):
        if word := text.partition("//")[0].strip():
            if not re.fullmatch("[01]{16}", word):
                raise error_at(str(path), line, f"{quoted(word)} is not 16 binary digits.")
            words.append(int(word, 2))
    if not 0 < len(words) <= ROM_WORDS:
        raise GatebrainError(f"{path} has {len(words):,} words. ROM32K takes 1 to {ROM_WORDS:,}.")
    return words


def require_rom(circuit: Circuit) -> None:
    if not circuit.has_part("ROM32K"):
        raise GatebrainError(f"{circuit.name} has no ROM32K part to hold a program.")
