"""What one cell can mean."""

import re
import unicodedata

from gatebrain.tables.spreadsheet import unmarked

# Each pair is a 1 and a 0. A column of bits keeps to one pair, or to the first three together.
PLAIN_PAIRS = (("1", "0"), ("true", "false"), ("t", "f"))
OTHER_PAIRS = (
    ("yes", "no"), ("y", "n"), ("high", "low"), ("h", "l"), ("hi", "lo"), ("on", "off"),
    ("⊤", "⊥"), ("v", "f"), ("w", "f"), ("wahr", "falsch"), ("vrai", "faux"), ("✓", "✗"),
)  # fmt: skip
BIT_WORDS = {word: bit for pair in PLAIN_PAIRS + OTHER_PAIRS for word, bit in zip(pair, "10")}
PLAIN_WORDS = frozenset(word for pair in PLAIN_PAIRS for word in pair)
GAPS = frozenset({"", "?", "na", "n/a", "nan", "<na>", "null", "#n/a", "."})
DIVIDERS = frozenset({"|", "||", "->", "=>", "→", "="})

_DONT_CARE = re.compile(r"[-x*×–—−]+|don'?t[- ]?care")
_BIT_STRING = re.compile(r"(?!-[01]$)(0b)?[01x-]+|[01x]( [01x])+")  # -1 is a number
_WRITTEN_OUT_BIT = re.compile(r"\+?([01])([.,]0*)?(e[-+]?0+)?")
_NUMBER = re.compile(r"[-+−]?(\d[\d,]*\.?\d*|[.,]\d+)(e[-+]?\d+)?")
_PREFIXED = re.compile("0x[0-9a-f]+|0o[0-7]+|0b[01]+")
VECTOR = re.compile(r"(.+?)\s?\[([0-9]{1,3})(?:\.\.|:)([0-9]{1,3})\]")  # D[3..0], or D[3:0]
INDEXED = re.compile(r"(.+)\[([0-9]{1,3})\]")  # D[3] is a bit of D or, to Logisim, a width


def sides_named(row: list[str]) -> list[str | None]:
    """For a row such as `Inputs,,Outputs`, "in" or "out" for each cell. Otherwise nothing.

    A label reaches over the empty cells after it, as a merged cell does.
    """
    sides: list[str | None] = []
    for cell in row:
        label = re.search(r"\b(in|out)puts?(?![a-z])", cell.lower())
        if cell or not sides:
            sides.append(label[1] if label else None)
        else:
            sides.append(sides[-1])
    return sides if {"in", "out"} <= set(sides) else []


def tidy(cell: str) -> str:
    """A cell as it is compared: in lower case, and without spaces or a spreadsheet's text mark."""
    return unmarked(unicodedata.normalize("NFKC", cell).strip()).lower()


def is_dont_care(text: str) -> bool:
    return _DONT_CARE.fullmatch(text) is not None


def is_number(text: str) -> bool:
    return len(text) < 400 and _NUMBER.fullmatch(text) is not None


def has_prefix(text: str) -> bool:
    """Whether it is written like 0x1F, 0o17 or 0b11."""
    return _PREFIXED.fullmatch(text) is not None


def as_digits(text: str) -> str | None:
    """`text` as a string of 0, 1 and x, if it is written with those."""
    if is_dont_care(text):
        return "x" if text.startswith("d") else "x" * len(text)
    if _BIT_STRING.fullmatch(text):
        return text.removeprefix("0b").replace("-", "x").replace(" ", "")
    written_out = _WRITTEN_OUT_BIT.fullmatch(text)
    return written_out[1] if written_out else None


def is_value(cell: str) -> bool:
    """Whether it could pass for a bit or a number."""
    text = tidy(cell)
    return text in PLAIN_WORDS or is_number(text) or as_digits(text) is not None
