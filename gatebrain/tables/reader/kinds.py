"""What each column holds. It is judged as a whole; a cell that does not fit is an error later."""

import re
import unicodedata
from functools import cached_property

import numpy as np

from gatebrain.errors import GatebrainError, counted, error_at, quoted
from gatebrain.tables.cubes import DASH
from gatebrain.tables.reader import words
from gatebrain.tables.reader.cells import Cells, RawTable
from gatebrain.tables.spreadsheet import unmarked
from gatebrain.tables.table import MAX_NUMBER, MAX_OUTPUTS, Array, fold

_CODES = bytes.maketrans(b"01x", bytes([0, 1, DASH]))
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")
MOSTLY_DIFFERENT = 0.75  # words that differ in more of the rows than this are labels
FEW_VALUES = 20  # whole numbers with no more different values than this can be classes


class Column:
    """One column of a file, which can be read as bits, as numbers or as categories.

    `kind` is one of recipe.KINDS, or "bar" or "gap" for a column that only parts the others.
    """

    def __init__(self, sheet: RawTable, number: int, title: str) -> None:
        self.sheet, self.number, self.title = sheet, number, title  # numbered from 1
        self._given = sheet.columns[number - 1]
        self.kind = self._judged()
        self.is_forced = False  # the user has said what kind it is

    def __repr__(self) -> str:
        return quoted(self.title) if self.title else f"column {self.number}"

    @cached_property
    def cells(self) -> Cells:
        if isinstance(self._given, Cells):
            return self._given
        distinct, codes = np.unique(self._given, return_inverse=True)
        return Cells([repr(number).removesuffix(".0") for number in distinct.tolist()], codes)

    @cached_property
    def texts(self) -> list[str]:
        """Its different cells, tidied."""
        return list(map(words.tidy, self.cells.texts))

    def rows_where(self, chosen: list[bool]) -> Array:
        """From a choice among its `texts`, to the rows that hold one of those chosen."""
        return np.asarray(np.array(chosen)[self.cells.codes])

    def error(self, chosen: list[bool], cause: str) -> GatebrainError:
        """An error at the first row that holds one of the `chosen` texts."""
        row = int(self.rows_where(chosen).argmax())
        cell = self.cells.texts[self.cells.codes[row]].strip()
        shown = quoted(cell) if cell else "an empty cell"
        return error_at(
            self.sheet.source, self.sheet.lines[row], f"{shown} in column {self.number} {cause}"
        )

    # Judging it

    def _judged(self) -> str:
        if not isinstance(self._given, Cells):
            return "numbers"
        texts = set(self.texts)
        if texts - {""} <= words.DIVIDERS and (texts != {""} or self.title == "|"):
            return "bar"
        if texts == {""}:
            return "gap"
        texts -= words.GAPS
        if self.declared_width or all(map(words.as_digits, texts)) or self._bit_words(texts):
            return "bits"
        is_word = [not (words.is_value(text) or text in words.GAPS) for text in self.texts]
        in_words, rows = np.count_nonzero(self.rows_where(is_word)), len(self.cells.codes)
        others = {text for text, word in zip(self.texts, is_word) if not word} - words.GAPS
        are_bits = all(text in words.PLAIN_WORDS or words.as_digits(text) for text in others)
        if are_bits and others & {"0", "1"} and (2 * in_words <= rows or {"0", "1"} <= others):
            return "bits"  # with a slip, or a word such as "hold"
        if self._is_true_or_false_but_for_slips(texts):
            return "bits"
        is_one_stray_word = sum(is_word) == 1 and len(others) > FEW_VALUES  # such as "unknown"
        if others and not are_bits and (_are_slips(in_words, rows) or is_one_stray_word):
            return "numbers"
        is_too_varied = len(texts) > max(3, MOSTLY_DIFFERENT * rows) or len(texts) > MAX_OUTPUTS
        return "labels" if is_too_varied else "categories"

    @property
    def is_divider(self) -> bool:
        return self.kind in ("bar", "gap") and not self.title.strip("|=->→")

    @property
    def is_mostly_different(self) -> bool:
        return self.distinct > max(3, MOSTLY_DIFFERENT * len(self.sheet.lines))

    @property
    def is_all_different(self) -> bool:
        return self.distinct == len(self.sheet.lines)

    @staticmethod
    def _bit_words(texts: set[str]) -> bool:
        spelt = {text for text in texts if not words.as_digits(text)}
        return spelt <= words.PLAIN_WORDS or any(
            spelt <= {*pair} and not texts & {"0", "1"} for pair in words.OTHER_PAIRS
        )

    def _is_true_or_false_but_for_slips(self, texts: set[str]) -> bool:
        for pair in words.PLAIN_PAIRS[1:]:
            if {*pair} <= texts:
                strays = self.rows_where([text not in pair for text in self.texts])
                return _are_slips(np.count_nonzero(strays), len(strays))
        return False

    @property
    def is_in_other_words(self) -> bool:
        """Whether its bits are written like yes and no, which could as well be categories."""
        return self.kind == "bits" and bool(
            set(self.texts) & words.BIT_WORDS.keys() - words.PLAIN_WORDS
        )

    @cached_property
    def gaps(self) -> Array:
        """For each row, whether this column says nothing. Among bits, - is a don't-care instead."""
        if not isinstance(self._given, Cells):
            return np.isnan(self._given)
        missing = words.GAPS | {"-"} if self.kind == "numbers" else words.GAPS
        return self.rows_where([text in missing for text in self.texts])

    # As bits

    @cached_property
    def declared_width(self) -> int | None:
        """From a title such as D[3..0] or, in Logisim's test vectors, D[4]."""
        if vector := words.VECTOR.fullmatch(self.title):
            return abs(int(vector[2]) - int(vector[3])) + 1
        if (indexed := words.INDEXED.fullmatch(self.title)) and int(indexed[2]) > 1:
            single = [len(words.as_digits(t) or t) == 1 and t not in "23456789" for t in self.texts]
            whole = [re.fullmatch(r"-?[0-9a-fxo]+", text) for text in self.texts]
            if all(whole) and not all(single):
                return int(indexed[2])
        return None

    @cached_property
    def bit_strings(self) -> list[str]:
        """Each text as a string of 0, 1 and x. They are all equally long."""
        if width := self.declared_width:
            found = [_in_binary(text, width, self.title) for text in self.texts]
            cause = f"is not {counted(width, 'bit')} in binary or hex."
        else:
            found = [words.BIT_WORDS.get(text) or words.as_digits(text) for text in self.texts]
            cause = "is not a bit. To leave the column out, use --ignore."
        if any(
            bad := [not bits and text not in words.GAPS for bits, text in zip(found, self.texts)]
        ):
            raise self.error(bad, cause)
        lengths = np.array([len(bits) if bits and bits.strip("x") else 0 for bits in found])
        usual = self._usual(lengths) or max((len(bits or "") for bits in found), default=0) or 1
        if any(uneven := [length not in (0, usual) for length in lengths.tolist()]):
            raise self.error(
                uneven,
                f"is not {counted(usual, 'bit')}, as the others are. If a spreadsheet dropped "
                "leading zeros, format the column as text. For a number, use --kinds.",
            )
        return [bits if bits and length else "x" * usual for bits, length in zip(found, lengths)]

    def _usual(self, lengths: Array) -> int:
        if len(set(lengths.tolist()) - {0}) <= 1:
            return int(lengths.max())
        return int(np.bincount(lengths[self.cells.codes])[1:].argmax()) + 1

    @cached_property
    def bits(self) -> Array:
        """(rows, bits) of 0, 1 and DASH."""
        strings = self.bit_strings
        codes = np.frombuffer("".join(strings).encode().translate(_CODES), np.uint8)
        return np.asarray(codes.reshape(len(strings), -1)[self.cells.codes])

    def repeats(self, other: "Column") -> bool:
        """Whether both are the same variable of a formula, as `(p` and `p` are."""
        is_same_name = self.title.strip("( )") == other.title.strip("( )")
        return is_same_name and np.array_equal(self.bits, other.bits)

    @property
    def names(self) -> list[str]:
        """A name for each of its bits, or its one name. Names are empty if it has no title."""
        width = len(self.bit_strings[0]) if self.kind == "bits" else 1
        if self.kind == "bits" and self.declared_width:
            return _bit_names(self.title)
        if width > 1 and self.title:
            return _bit_names(f"{self.title}[{width}]")
        return [self.title] * width

    @property
    def stem(self) -> str:
        """Its title, without a vector's brackets."""
        return self.title.rpartition("[")[0].strip() if self.declared_width else self.title

    # As numbers

    @cached_property
    def numbers(self) -> Array:
        """NaN for a gap."""
        if not isinstance(self._given, Cells):
            if (np.abs(self._given) > MAX_NUMBER).any():
                self._parsed_numbers()
            return self._given
        return np.asarray(self._parsed_numbers()[self.cells.codes])

    def _parsed_numbers(self) -> Array:
        has_comma = ["," in text for text in self.texts]
        if any(has_comma) and all(_THOUSANDS.fullmatch(t) for t in self.texts if "," in t):
            cause = (
                "could have a decimal comma or a thousands comma. Write it with a point, or none."
            )
            raise self.error(has_comma, cause)
        numbers = np.array(list(map(_number, self.texts)))
        is_gap = np.array([text in words.GAPS or text == "-" for text in self.texts])
        if (bad := ~(np.abs(numbers) <= MAX_NUMBER) & ~is_gap).any():
            raise self.error(
                bad.tolist(), f"is not a number within ±{MAX_NUMBER:g}. For words, use --kinds."
            )
        return numbers

    @cached_property
    def distinct(self) -> int:
        """How many different things it holds."""
        if self.kind == "numbers":
            return len(np.unique(self.numbers[~self.gaps]))
        return len(set(self.texts) - words.GAPS)

    @property
    def is_whole(self) -> bool:
        return self.kind == "numbers" and not (self.numbers % 1 > 0).any()

    @property
    def could_be_classes(self) -> bool:
        return self.is_whole and self.distinct <= FEW_VALUES

    # As categories

    def categories(self, rows: Array) -> tuple[tuple[str, ...], Array]:
        """Its words on some rows, in order of appearance and in any case, and each row's word."""
        codes = self.cells.codes[rows]
        present, first_rows = np.unique(codes, return_index=True)
        places: dict[str, int] = {}
        spellings: list[str] = []
        place_of_code = np.zeros(len(self.cells.texts), np.intp)
        for code in present[first_rows.argsort()].tolist():
            word = unicodedata.normalize("NFC", unmarked(self.cells.texts[code].strip()))
            if fold(word) not in places:
                places[fold(word)] = len(spellings)
                spellings.append(word)
            place_of_code[code] = places[fold(word)]
        return tuple(spellings), place_of_code[codes]


def _are_slips(cells: int | np.integer, rows: int) -> bool:
    """Whether so few cells differ from their column that they are mistakes, to be reported."""
    return bool(cells <= max(1, rows // 20))


def _number(text: str) -> float:
    try:
        return float(words.BIT_WORDS.get(text, text).replace(",", ".").replace("−", "-"))
    except ValueError:
        return float("nan")


def _in_binary(text: str, width: int, title: str) -> str | None:
    """A Logisim value: binary if as long as its vector. Else hex in a table, decimal in a test."""
    digits = words.as_digits(text)
    if digits and (len(digits) == width or not digits.strip("x")):
        return digits if len(digits) == width else "x" * width
    if words.has_prefix(text):
        number = int(text, 0)
    elif words.VECTOR.fullmatch(title):
        if len(text) != -(-width // 4) or not re.fullmatch("[0-9a-fx-]+", text):
            return None
        bits = "".join("xxxx" if digit in "x-" else f"{int(digit, 16):04b}" for digit in text)
        return None if "1" in bits[:-width] else bits[-width:]
    elif re.fullmatch("-?[0-9]{1,30}", text):
        number = int(text)
    else:
        return None
    return (
        f"{number % 2**width:0{width}b}" if -(2**width) <= 2 * number < 2 ** (width + 1) else None
    )


def columns_in(sheet: RawTable) -> list[Column]:
    columns = [Column(sheet, number, title) for number, title in enumerate(_titles(sheet), 1)]
    numeric = [column for column in columns if column.kind == "numbers"]
    if len(numeric) == 1 and any(column.kind == "bits" for column in columns):
        _treat_slips_as_bits(numeric[0])
    return columns


def _treat_slips_as_bits(column: Column) -> None:
    """A lone 2 among columns of bits is a slip of the finger, not a column of measurements."""
    if len(column.sheet.lines) > 2 and isinstance(column.sheet.columns[column.number - 1], Cells):
        strays = column.rows_where([not words.as_digits(text) for text in column.texts])
        is_rare = _are_slips(np.count_nonzero(strays), len(strays))
        if is_rare and not any("." in text for text in column.texts):
            column.kind = "bits"


def _titles(sheet: RawTable) -> list[str]:
    """The header, with Logisim's ways of spreading a vector over columns reduced to `D[3]`."""
    header = sheet.header or [""] * len(sheet.columns)
    titles = [unicodedata.normalize("NFC", title) for title in header]
    for index, title in enumerate(header):
        if unmarked(title) != title:
            titles[index] = unmarked(titles[index])
        elif title.startswith("'") and words.is_value(title[1:]):
            titles[index] = title[1:]  # a spreadsheet's mark for "this is text"
        elif bit := re.fullmatch(r"(\w+):(\d+)", title):
            titles[index] = f"{bit[1]}[{bit[2]}]"
        elif names := _bit_names(titles[index]):
            spread = slice(index + 1, index + len(names))
            below = [
                c
                for c in sheet.columns[spread]
                if isinstance(c, Cells) and "".join(c.texts).strip()
            ]
            if header[spread] == [""] * len(below) and len(below) == len(names) - 1 > 0:
                titles[index : index + len(names)] = names
    return titles


def _bit_names(title: str) -> list[str]:
    if vector := words.VECTOR.fullmatch(title):
        first, last = int(vector[2]), int(vector[3])
        step = 1 if last > first else -1
        return [f"{vector[1]}[{index}]" for index in range(first, last + step, step)]
    if indexed := words.INDEXED.fullmatch(title):
        return [f"{indexed[1]}[{index}]" for index in reversed(range(int(indexed[2])))]
    return []
