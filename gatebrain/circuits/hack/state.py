"""What a Hack computer holds, on the brain's gates and on ideal ones, and its keyboard's codes."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gatebrain.circuits.hack.cmp_rows import signed
from gatebrain.circuits.live import LiveCircuit
from gatebrain.errors import GatebrainError, quoted
from gatebrain.tables.table import Array

RAM, RAM_WORDS = "RAM16K", 16384
SCREEN_WIDTH, SCREEN_HEIGHT = 512, 256
REGISTERS = {"PC": "PC", "A": "ARegister", "D": "DRegister"}
RAM_SETTING = re.compile(r"(?i)\bRAM(?:16K)?\[([0-9]{1,9})\]\s*=\s*([^\s,;]*)")
_NAMED_KEYS = (
    "enter", "backspace", "left", "up", "right", "down", "home", "end", "pageup", "pagedown",
    "insert", "delete",
    "ctrl+e",  # it stands for Esc, which leaves the keyboard
    *(f"f{number}" for number in range(1, 13)),
)  # fmt: skip
KEY_CODES = {key: code for code, key in enumerate(_NAMED_KEYS, 128)}


class Reading(NamedTuple):
    """A register, or a word of RAM."""

    name: str
    value: int
    ideal: int


def key_code(key: str, character: str | None) -> int | None:
    """The course's code for a key, if it has one."""
    return ord(character) if character and " " <= character <= "~" else KEY_CODES.get(key)


def word_from(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,5}", text) or not -(2**15) <= int(text) < 2**16:
        raise GatebrainError(f"A word of RAM is from -32768 to 65535, not {quoted(text)}.")
    return int(text) % 2**16


def set_ram(live: LiveCircuit, words: Mapping[int, int]) -> None:
    if words and not live.circuit.has_part(RAM):
        raise GatebrainError(f"{live.circuit.name} has no {RAM} part.")
    if max(words, default=0) >= RAM_WORDS:
        raise GatebrainError(f"The last word of RAM is RAM[{RAM_WORDS - 1}].")
    for address, word in words.items():
        live.hold(RAM, address, word)


def registers(live: LiveCircuit) -> list[Reading]:
    chips = {name: chip for name, chip in REGISTERS.items() if live.circuit.has_part(chip)}
    return [Reading(name, *map(signed, live.held(chip))) for name, chip in chips.items()]


def first_words(live: LiveCircuit, count: int) -> list[Reading]:
    addresses = range(count if live.circuit.has_part(RAM) else 0)
    return [Reading(f"RAM[{n}]", *map(signed, live.held(RAM, n))) for n in addresses]


def pixels(live: LiveCircuit) -> Array:
    """(2, rows, columns), True for black: on the brain's gates, and then on ideal ones."""
    if not live.circuit.has_part("Screen"):
        return np.zeros((2, SCREEN_HEIGHT, SCREEN_WIDTH), bool)
    words = np.array(live.words_in(live.circuit.block("Screen")), "<u2")
    bits = np.unpackbits(words.view(np.uint8), bitorder="little")
    return bits.reshape(2, SCREEN_HEIGHT, SCREEN_WIDTH).view(bool)


def wrong_words(live: LiveCircuit) -> int:
    """How many registers, and words of RAM and of the screen, differ from ideal gates'."""
    count = sum(reading.value != reading.ideal for reading in registers(live))
    for block in live.circuit.wiring.blocks.values():
        count += int(np.not_equal(*live.words_in(block)).sum())
    return count
