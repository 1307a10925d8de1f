"""Espresso PLA files."""

import re
from dataclasses import dataclass, field

import numpy as np

from gatebrain.errors import GatebrainError, error_at, quoted
from gatebrain.tables.cubes import DASH, Coverage, Cubes, with_dont_cares
from gatebrain.tables.table import Array, Table, check_size, numbered

_NOTHING, _INVALID = 3, 4
_INPUT_CODES = {"0": 0, "1": 1, "-": DASH, "2": DASH, "x": DASH, "X": DASH}
_OUTPUT_CODES = _INPUT_CODES | {"4": 1, "~": _NOTHING}
_TYPES = ("f", "fd", "fr", "fdr")
_REFUSED = (".mv", ".kiss", ".symbolic", ".symbolic-output", ".pair", ".phase")


@dataclass
class _Parts:
    """A PLA file's keywords, apart from its cubes."""

    keywords: dict[str, tuple[int, list[str]]] = field(default_factory=dict)  # line, arguments
    pieces: list[str] = field(default_factory=list)  # the cubes' characters, line by line
    lines: list[int] = field(default_factory=list)


def looks_like_pla(text: str) -> bool:
    return re.search(r"^[ \t]*\.(i|mv)\s", text[:100_000], re.MULTILINE | re.IGNORECASE) is not None


def read_pla(text: str, source: str, name: str) -> Table:
    parts = _split(text, source)
    inputs, outputs = _count(parts, ".i", source), _count(parts, ".o", source)
    check_size(f"{source}, line {parts.keywords['.i'][0]}", inputs=inputs)
    check_size(f"{source}, line {parts.keywords['.o'][0]}", outputs=outputs)
    input_names = _names(parts, ".ilb", numbered("in", inputs), source)
    output_names = _names(parts, ".ob", numbered("out", outputs), source)
    line, words = parts.keywords.get(".type", (0, ["fd"]))
    if (kind := " ".join(words).lower()) not in _TYPES:
        raise error_at(source, line, f".type must be one of {', '.join(_TYPES)}.")

    lines, left, right = _planes(parts, inputs, outputs, source)
    coverage = Coverage(Cubes(source, lines, left, output_names), complete="r" not in kind)
    targets = coverage.agreed(right == 1, right == 0) if "r" in kind else coverage.any(right == 1)
    if "d" in kind and (right == DASH).any():
        targets = with_dont_cares(targets, coverage.any(right == DASH))
    return Table(name, input_names, output_names, coverage.inputs, targets)


def _split(text: str, source: str) -> _Parts:
    parts = _Parts()
    text = re.sub("#.*", "", text)
    squeezed = text.translate(dict.fromkeys(map(ord, " \t|\xa0"))).split("\n")
    for number, (line, piece) in enumerate(zip(text.split("\n"), squeezed), 1):
        if piece.startswith("."):
            keyword, *arguments = line.split()
            keyword = keyword.lower()
            if keyword in (".e", ".end"):
                break
            if keyword in _REFUSED:
                raise error_at(source, number, f"{keyword} is not supported.")
            if keyword in parts.keywords and keyword in (".i", ".o", ".type", ".ilb", ".ob"):
                raise error_at(source, number, f"{keyword} is given twice.")
            parts.keywords[keyword] = number, arguments
        elif piece and ".i" in parts.keywords and not piece.startswith("```"):
            parts.pieces.append(piece)
            parts.lines.append(number)
    return parts


def _count(parts: _Parts, keyword: str, source: str) -> int:
    if keyword not in parts.keywords:
        raise GatebrainError(f"{source}: a PLA file needs a {keyword} line.")
    line, words = parts.keywords[keyword]
    if not re.fullmatch("0*[1-9][0-9]{0,17}", " ".join(words)):
        raise error_at(source, line, f"{keyword} needs one whole number above 0.")
    return int(words[0])


def _names(parts: _Parts, keyword: str, default: tuple[str, ...], source: str) -> tuple[str, ...]:
    line, names = parts.keywords.get(keyword, (0, list(default)))
    if len(names) != len(default):
        amount = "too few" if len(names) < len(default) else "too many"
        raise error_at(
            source, line, f"{keyword} has {amount} names: {len(names)} for {len(default)} columns."
        )
    return tuple(names)


def _planes(parts: _Parts, inputs: int, outputs: int, source: str) -> tuple[Array, Array, Array]:
    """Each cube's line, inputs and outputs. A cube may run over several lines."""
    width = inputs + outputs
    stream = "".join(parts.pieces)
    ends = np.cumsum(np.fromiter(map(len, parts.pieces), np.int64))
    numbers = np.array(parts.lines, np.int64)
    starts = np.arange(0, len(stream), width)
    lines = numbers[np.searchsorted(ends, starts, side="right")]
    check_size(source, rows=len(starts))

    padded = stream.ljust(len(starts) * width, "0").encode("ascii", "replace")
    characters = np.frombuffer(padded, np.uint8).reshape(-1, width)
    codes = np.hstack(
        [
            _decode(characters[:, :inputs], _INPUT_CODES),
            _decode(characters[:, inputs:], _OUTPUT_CODES),
        ]
    )
    # A cube that ends in the middle of a line is too long, or has swallowed part of the next.
    ragged = ~np.isin(starts + width, ends)
    invalid = (codes == _INVALID).ravel()
    first_invalid = int(invalid.argmax()) if invalid.any() else len(padded)
    if ragged.any() and starts[ragged.argmax()] + width <= first_invalid:
        cause = f"a cube needs {inputs} input and {outputs} output characters."
        raise error_at(source, lines[ragged.argmax()], cause)
    if invalid.any():
        line = parts.lines[np.searchsorted(ends, first_invalid, side="right")]
        raise error_at(
            source, line, f"{quoted(stream[first_invalid])} cannot stand in a cube here."
        )
    return lines, codes[:, :inputs], codes[:, inputs:]


def _decode(characters: Array, codes: dict[str, int]) -> Array:
    lookup = np.full(256, _INVALID, np.uint8)
    lookup[list(map(ord, codes))] = list(codes.values())
    return lookup[characters]
