"""What a circuit should do, read from a .cmp file or any other table, by its pins' names."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gatebrain import files
from gatebrain.circuits.circuit import Circuit
from gatebrain.errors import GatebrainError, counted, error_at, quoted
from gatebrain.tables.reader import opening, words
from gatebrain.tables.reader.cells import Cells, columns_of
from gatebrain.tables.reader.delimited import rows_under
from gatebrain.tables.reading import CIRCUIT_ENDINGS, read_table
from gatebrain.tables.table import Array, check_size, fold

ANY = -1  # in place of a bit that does not matter
MOST_CLOCKS_SKIPPED = 10_000
# A row that begins with a spreadsheet's error, such as #N/A or #DIV/0!, is no comment.
_COMMENT = re.compile(r"(?m)^[ \t]*(#(?!(N/A|[A-Z/0]+[!?])?[,;\t])|%|//).*")
_LOGISIM_ORDER = ("<set>", "<seq>")
Nets = tuple[str, ...]
Rows = list[tuple[int, list[str]]]  # each with its line


class Time(NamedTuple):
    """3 is after three clocks. At 3+ the flip-flops sample, and at 4 they show it."""

    clocks: int
    is_sampling: bool

    def __str__(self) -> str:
        return f"{self.clocks}+" if self.is_sampling else str(self.clocks)


class Expected(NamedTuple):
    """A table, with a column for each of the circuit's ports."""

    name: str
    inputs: Array
    outputs: Array
    lines: list[int]  # each row's, where the rows are a file's own
    times: list[Time]  # without them, there is a clock after each row
    notes: list[str]
    left_out: tuple[str, ...] = ()  # columns of values for which the circuit has no pin
    is_sampled: bool = False  # its rows are only some of those that there could be
    is_sequence: bool = False  # its rows are meant to be run in their order

    @property
    def compared_rows(self) -> int:
        """How many rows want a value of some output."""
        return int((self.outputs != ANY).any(axis=1).sum())

    def unchecked(self, circuit: Circuit) -> list[str]:
        """The outputs, or bits of them, of which no row wants a value, and the columns left out."""
        never = {net for net, column in zip(circuit.outputs, self.outputs.T) if column.max() == ANY}
        names = []
        for name, nets in circuit.output_groups.items():
            names += [name] if never.issuperset(nets) else [net for net in nets if net in never]
        return [*names, *self.left_out]


class Pins:
    """Finds the ports that a column's title means."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        ports = (*circuit.inputs, *circuit.outputs)
        self.groups = circuit.input_groups | circuit.output_groups
        self.names: dict[str, Nets] = {}
        for name, nets in self.groups.items():
            self.names[f"{name}[{len(nets)}]"] = nets  # Logisim gives a bus's width so
            for place, net in enumerate(nets):
                self.names |= {name + mark.format(place): (net,) for mark in ("[{}]", "_{}", ":{}")}
        self.names |= {own: (net,) for own, net in circuit.top.outside.items() if net in ports}
        self.names |= {net: (net,) for net in ports} | self.groups
        self.folded: dict[str, set[Nets]] = {}
        for name, nets in self.names.items():
            self.folded.setdefault(fold(name), set()).add(nets)

    def find(self, titles: Sequence[str], may_be_cut: bool = False) -> list[Nets]:
        found = [self._named(title) for title in titles]
        for index, title in enumerate(titles if may_be_cut else ()):
            longer = [
                n for name, n in self.groups.items() if name.startswith(title) and n not in found
            ]
            if title and not found[index] and len(longer) == 1:
                found[index] = longer[0]
        return found

    def _named(self, title: str) -> Nets:
        alike = self.folded.get(fold(title), set())
        return self.names.get(title) or (min(alike) if len(alike) == 1 else ())

    def lacking(self, columns: list[Nets], groups: dict[str, Nets]) -> list[str]:
        given = {net for nets in columns for net in nets}
        return [name for name, nets in groups.items() if not given.issuperset(nets)]


def read_expected(circuit: Circuit, table: files.PathLike, **choices: Any) -> Expected:
    """`choices` are those of `read_table`, which reads whatever is not plain rows of values."""
    expected = _read(circuit, table, **choices)
    if circuit.wiring.is_clocked and not expected.times and (script := _clocking_script(table)):
        raise GatebrainError(
            f"{expected.name} does not say when the clocks come, and its script does. "
            f"Run: gatebrain circuit {script.name}"
        )
    if not expected.compared_rows:
        raise GatebrainError(
            f"{expected.name} would test nothing: no row wants a 0 or a 1 of any output."
        )
    return expected


def _clocking_script(table: files.PathLike) -> Path | None:
    """The script that a .cmp file belongs to, if that gives clocks of its own."""
    if Path(table).suffix.lower() != ".cmp":
        return None
    script = files.expand(table).with_suffix(".tst")
    has_clocks = files.is_file(script) and re.search(r"\btock\b", files.read_text(script))
    return script if has_clocks else None


def _read(circuit: Circuit, table: files.PathLike, **choices: Any) -> Expected:
    pins, path = Pins(circuit), files.expand(table)
    has_rows = files.is_file(path) and path.suffix.lower() not in CIRCUIT_ENDINGS
    if has_rows and not choices and (found := _from_rows(pins, path)):
        return found
    read = read_table(table, **choices)
    titles = [*read.input_names, *read.output_names]
    columns = pins.find(titles)
    notes = _check_columns(pins, titles, columns, read.name)
    values = np.nan_to_num(np.hstack([read.inputs, read.targets]), nan=ANY)[read.specified]
    bits: dict[str, Array] = {}
    for title, nets, column in zip(titles, columns, values.T):
        if nets[1:] or (nets and not np.isin(column, (0, 1, ANY)).all()):
            raise GatebrainError(f"{read.name}: {quoted(title)} must be a column for each bit.")
        bits |= dict.fromkeys(nets, column)
    left_out = tuple(title for title, nets in zip(titles, columns) if not nets)
    return Expected(read.name, *by_port(circuit, bits, len(values)), [], [], notes, left_out)


def _from_rows(pins: Pins, path: Path) -> Expected | None:
    is_cmp, source = path.suffix.lower() == ".cmp", str(path)
    rows = _named_rows(pins, path, is_cmp)
    if len(rows) < 2:
        return None
    check_size(source, rows=len(rows) - 1)
    titles, lines = rows[0][1], [line for line, _ in rows[1:]]
    cells = columns_of([row for _, row in rows[1:]], lines, source)
    if any(titles[len(cells) :]):
        raise error_at(source, rows[0][0], "there are more column names than cells below them.")
    titles = titles[: len(cells)]
    columns, times = pins.find(titles, is_cmp), []
    for index, title in enumerate(titles):
        if fold(title) == "time" and not columns[index]:
            if is_cmp or any(text.endswith("+") for text in cells[index].texts):
                times = _times(cells[index], lines, source)
            titles[index] = ""
        elif title in _LOGISIM_ORDER:
            _check_one_sequence(pins.circuit, title, cells[index], lines, source)
            titles[index] = ""
        elif not columns[index] and not times and _is_clock(pins.circuit, title, cells[index]):
            times, titles[index] = _edges(cells[index]), ""
    notes = _check_columns(pins, titles, columns, source)
    bits: dict[str, Array] = {}
    for title, nets, column in zip(titles, columns, cells):
        if nets:
            is_hex = is_cmp and _is_hex(column, len(nets))
            values = _column_bits(title, len(nets), column, lines, source, is_hex)
            if nets[0] in pins.circuit.inputs and (values == ANY).any():
                if not (is_cmp or pins.circuit.wiring.remembers):
                    return None  # such a row stands for several
                line = lines[int((values == ANY).any(axis=1).argmax())]
                raise error_at(source, line, f"the input {quoted(title)} needs a value.")
            bits |= zip(nets, values.T)
    left_out = tuple(
        title
        for title, nets, column in zip(titles, columns, cells)
        if not nets and title not in ("", *words.DIVIDERS) and _holds_values(column)
    )
    ports = by_port(pins.circuit, bits, len(lines))
    return Expected(path.name, *ports, lines, times, notes, left_out, is_sequence=True)


def _is_clock(circuit: Circuit, title: str, column: Cells) -> bool:
    """Whether it gives the clock's level in each row, or C for a whole pulse, as Digital does."""
    texts = {text.upper() for text in column.texts}
    has_edges = "C" in texts or (texts == {"0", "1"} and fold(title) in ("clk", "clock"))
    return circuit.wiring.is_clocked and has_edges and texts <= {"0", "1", "C"}


def _edges(column: Cells) -> list[Time]:
    """A row's inputs are set before its clock rises, and its outputs are checked after."""
    times, clocks, before = [], 0, "0"
    for code in column.codes.tolist():
        level = column.texts[code].upper()
        clocks += level == "C" or (level == "1" and before != "1")
        times.append(Time(clocks, False))
        before = level
    return times


def _check_one_sequence(
    circuit: Circuit, title: str, column: Cells, lines: list[int], source: str
) -> None:
    """Logisim runs each <set> from a reset, in the order of <seq>, and resets at a <seq> of 0."""
    if not circuit.wiring.remembers:
        return
    texts, last = [column.texts[code] for code in column.codes.tolist()], 0
    for text, line in zip(texts, lines):
        if title == "<set>" and text != texts[0]:
            raise error_at(source, line, "a second <set> begins. Give each a file of its own.")
        if title == "<seq>":
            if not re.fullmatch("[0-9]{1,9}", text) or int(text) <= last:
                raise error_at(source, line, "<seq> must count up from 1, in a single <set>.")
            last = int(text)


def _is_hex(column: Cells, width: int) -> bool:
    """The course writes hex with no prefix, and never puts a 0 in front of a decimal word."""
    cells = [text for text in column.texts if not words.is_dont_care(words.tidy(text))]
    digits = -(-width // 4)
    if width == 1 or not all(re.fullmatch(f"[0-9a-fA-F]{{{digits}}}", text) for text in cells):
        return False
    return any(not text.isdigit() or (width == 16 and text[0] == "0") for text in cells)


def _holds_values(column: Cells) -> bool:
    """As a pin's column does, and a column of remarks does not."""
    texts = [words.tidy(text) for text in column.texts]
    return any(texts) and all(words.is_value(text) for text in texts if text)


def _named_rows(pins: Pins, path: Path, is_cmp: bool) -> Rows:
    """A header that names pins, and what is below it. None, if only `read_table` can tell."""

    def is_header(row: list[str]) -> bool:
        named = sum(map(bool, pins.find(row, is_cmp)))
        titles = sum(title not in ("", *_LOGISIM_ORDER) for title in row)
        return len(row) > 2 if is_cmp else 2 * named >= titles > 0 and named > 0

    if opening.is_workbook(path):
        from gatebrain.tables.reader.workbooks import rows_of

        sheets = list(rows_of(path).values())
        starts = [
            rows[n:] for rows in sheets for n in range(len(rows[:20])) if is_header(rows[n][1])
        ]
        return starts[0] if len(starts) == 1 else []
    text = _COMMENT.sub("", opening.read_text(path))
    if re.search(r"(?m)^\.[io] |\[\d+(\.\.|:)\d+\]", text):  # a PLA, or Logisim's vectors
        return []
    rows = rows_under(is_header, text, str(path), ",;\t| ")
    return rows[:1] + [(line, row) for line, row in rows[1:] if row[1:] or words.is_value(row[0])]


def _check_columns(pins: Pins, titles: list[str], columns: list[Nets], source: str) -> list[str]:
    """Refuse a table that does not fit the circuit, and return notes on what is left out."""
    circuit = pins.circuit
    strange = [t for t, nets in zip(titles, columns) if not nets and t not in ("", *words.DIVIDERS)]
    unchecked = pins.lacking(columns, circuit.output_groups)
    named = [net for nets in columns for net in nets]
    ports = f"{circuit.name} has the pins {quoted_list(list(pins.groups))}."
    if missing := pins.lacking(columns, circuit.input_groups):
        raise GatebrainError(f"{source} has no column for the input {quoted(missing[0])}. {ports}")
    if len(set(named)) < len(named):
        twice = next(net for net in named if named.count(net) > 1)
        raise GatebrainError(f"{source} has two columns for {quoted(twice)}.")
    if circuit.wiring.is_clocked and any(fold(title) in ("clk", "clock") for title in strange):
        raise GatebrainError(f"{source}: leave the clock's column out. Each row is one clock.")
    if strange and unchecked:
        raise GatebrainError(f"{source}: the column {quoted(strange[0])} is no pin. {ports}")
    if not set(named) & set(circuit.outputs):
        raise GatebrainError(f"{source} has no column for any output. {ports}")
    if unchecked:
        return [f"{source} has no column for {quoted_list(unchecked)}, so that is not checked."]
    return [f"{source}: {quoted_list(strange)} is no pin, and is left out."] if strange else []


def quoted_list(names: list[str]) -> str:
    return ", ".join(map(quoted, names[:16])) + (", …" if names[16:] else "")


def by_port(circuit: Circuit, bits: dict[str, Array], rows: int) -> tuple[Array, Array]:
    ports = (*circuit.inputs, *circuit.outputs)
    table = np.full((len(ports), rows), ANY, np.int8)
    for index, net in enumerate(ports):
        table[index] = bits.get(net, ANY)
    inputs, outputs = np.hsplit(table.T, [len(circuit.inputs)])
    return inputs.clip(0).astype(np.uint8, order="C"), outputs


def _column_bits(
    title: str, width: int, column: Cells, lines: list[int], source: str, is_hex: bool
) -> Array:
    meanings = [_bits(words.tidy(text), width, is_hex) for text in column.texts]
    if None in meanings:
        code = meanings.index(None)
        size = f"{quoted(title)} has {counted(width, 'bit')}"
        cause = f"{size}, which cannot be {quoted(column.texts[code])}."
        raise error_at(source, lines[int((column.codes == code).argmax())], cause)
    return np.asarray(np.array(meanings, np.int8)[column.codes])


def _bits(text: str, width: int, is_hex: bool = False) -> list[int] | None:
    """Least significant first. A value is binary if it is as long as its pin, else a number."""
    if words.is_dont_care(text):
        return [ANY] * width
    text = f"0x{text}" if is_hex else text
    digits = words.BIT_WORDS.get(text) or words.as_digits(text) or ""
    if len(digits) == width:
        return [ANY if digit == "x" else int(digit) for digit in reversed(digits)]
    if not (re.fullmatch(r"-?[0-9]{1,1300}", text) or words.has_prefix(text)):
        return None
    number = int(text, 0 if words.has_prefix(text) else 10)
    if not -(2 ** (width - 1)) <= number < 2**width:
        return None
    return [number >> place & 1 for place in range(width)]


def _times(column: Cells, lines: list[int], source: str) -> list[Time]:
    times = [Time(0, False)]
    for code, line in zip(column.codes.tolist(), lines):
        match = re.fullmatch(r"([0-9]{1,9}) ?(\+?)", column.texts[code])
        if not match or not 0 <= int(match[1]) - times[-1].clocks <= MOST_CLOCKS_SKIPPED:
            cause = f"the time {quoted(column.texts[code])} does not follow {times[-1]}."
            raise error_at(source, line, cause)
        times.append(Time(int(match[1]), bool(match[2])))
    return times[1:]
