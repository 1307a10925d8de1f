"""Espresso PLA files."""

import re
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from gatebrain.errors import GatebrainError, error_at, quoted
from gatebrain.tables.cubes import DASH, Coverage, Cubes, with_dont_cares
from gatebrain.tables.table import Array, Table, check_size, numbered

_NOTHING, _INVALID = 3, 4
_INPUT_CODES = {"0": 0, "1": 1, "-": DASH, "2": DASH, "x": DASH, "X": DASH}
_OUTPUT_CODES = _INPUT_CODES | {"4": 1, "3": 0, "~": _NOTHING}
_TYPES = ("f", "fd", "fr", "fdr", "r", "dr")
_REFUSED = (".mv", ".kiss", ".symbolic", ".symbolic-output", ".pair", ".phase")
_COUNTED_BY = {".ilb": ".i", ".ob": ".o"}
_SEPARATORS = " \t|\xa0"


@dataclass
class _Parts:
    """A PLA file's keywords, apart from its cubes."""

    keywords: dict[str, tuple[int, list[str]]] = field(default_factory=dict)  # line, arguments
    pieces: list[str] = field(default_factory=list)  # the cubes' characters, line by line
    lines: list[int] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # every line of the file, as it stands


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
    # The type lists what the cubes give: f the 1s, r the 0s and d the don't-cares.
    lists_both = "f" in kind and "r" in kind
    coverage = Coverage(Cubes(source, lines, left, output_names), complete=not lists_both)
    if lists_both:
        targets = coverage.agreed(right == 1, right == 0)
    elif "f" in kind:
        targets = coverage.any(right == 1)
    else:
        targets = ~coverage.any(right == 0)
    if "d" in kind and (right == DASH).any():
        targets = with_dont_cares(targets, coverage.any(right == DASH))
    return Table(name, input_names, output_names, coverage.inputs, targets)


def _split(text: str, source: str) -> _Parts:
    parts = _Parts(written=text.split("\n"))
    squeezed = re.sub("#.*", "", text).translate(dict.fromkeys(map(ord, _SEPARATORS)))
    naming = ""  # .ilb or .ob, while its names may go on
    for number, (line, piece) in enumerate(zip(parts.written, squeezed.split("\n")), 1):
        if piece.startswith("."):
            keyword, *arguments = line.partition("#")[0].split()
            keyword = keyword.lower()
            if keyword in (".e", ".end"):
                break
            if keyword in _REFUSED:
                raise error_at(source, number, f"{keyword} is not supported.")
            if keyword in parts.keywords and keyword in (".i", ".o", ".type", ".ilb", ".ob"):
                raise error_at(source, number, f"{keyword} is given twice.")
            naming = keyword if keyword in _COUNTED_BY else ""
            parts.keywords[keyword] = number, [] if naming else arguments
            if naming:
                _add_names(parts, naming, line.split()[1:])
        elif naming and piece and _missing_names(parts, naming) > 0 and not _is_cube(line):
            _add_names(parts, naming, line.split())
        elif piece and ".i" in parts.keywords and not piece.startswith("```"):
            naming = ""
            parts.pieces.append(piece)
            parts.lines.append(number)
    return parts


def _missing_names(parts: _Parts, keyword: str) -> int:
    _, words = parts.keywords.get(_COUNTED_BY[keyword], (0, []))
    count = int(words[0]) if re.fullmatch("[0-9]{1,18}", " ".join(words)) else 0
    return count - len(parts.keywords[keyword][1])


def _is_cube(line: str) -> bool:
    """Whether a line after too few names is a cube, and not more names such as `x1 x2`."""
    words = line.partition("#")[0].split()
    if all(re.fullmatch("[xX][0-9]*", word) for word in words):
        return False
    return re.fullmatch("[0-4xX~|-]+", "".join(words)) is not None


def _add_names(parts: _Parts, keyword: str, words: list[str]) -> None:
    """A # is part of a name, unless it stands alone or the names before it are enough."""
    missing = _missing_names(parts, keyword)
    before_comment = " ".join(words).partition("#")[0].split()
    if len(before_comment) == missing < len(words):
        names = before_comment
    else:
        names = []
        for word in words:
            if word == "#" or (word.startswith("#") and len(names) >= missing):
                break
            names.append(word)
    parts.keywords[keyword][1].extend(names[:-1] if names[-1:] == ["\\"] else names)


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
    # A cube that ends in the middle of a line is too long, or has swallowed part of the next,
    # unless that line is just several cubes.
    ragged = ~np.isin(starts + width, ends)
    for line in np.unique(lines[ragged]).tolist():
        if not _holds_whole_cubes(parts.written[line - 1], width):
            break
        first, last = lines.searchsorted([line, line + 1])
        ragged[first:last] = False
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


def _holds_whole_cubes(line: str, width: int) -> bool:
    """Whether each cube ends where a field does. If not, .i or .o is more likely to be wrong."""
    fields = re.findall(f"[^{_SEPARATORS}]+", line.partition("#")[0])
    field_ends = list(accumulate(map(len, fields)))
    cube_ends = range(width, field_ends[-1] + 1, width)
    return field_ends[-1] % width == 0 and (len(fields) == 1 or set(cube_ends) <= set(field_ends))


def _decode(characters: Array, codes: dict[str, int]) -> Array:
    lookup = np.full(256, _INVALID, np.uint8)
    lookup[list(map(ord, codes))] = list(codes.values())
    return lookup[characters]
