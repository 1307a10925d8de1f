"""Which columns are inputs, which are outputs, and which are left out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gatebrain.errors import AmbiguousTable, GatebrainError, shortened, unknown
from gatebrain.recipe import KINDS, TableSource
from gatebrain.tables.reader import naming, truth
from gatebrain.tables.reader.kinds import Column
from gatebrain.tables.reader.naming import columns_named, handle, is_named

FEW_VALUES = 20  # whole numbers with no more different values than this can be classes
MOST_CATEGORIES = 64
MOST_CHOICES = 10


class Roles(NamedTuple):
    """The last stage's result."""

    inputs: list[Column]
    outputs: list[Column]
    notes: list[str]
    parted_by_gap: bool  # an empty column stands before the outputs, as Logic Friday writes it


class RoleFinder:
    """The user's word decides first, then a divider, then what the columns themselves show."""

    def __init__(self, everything: list[Column], choices: TableSource) -> None:
        self.everything, self.choices = everything, choices
        self.source = everything[0].sheet.source
        self.known = [
            c for c in everything if c.kind not in ("bar", "gap") or c.title.strip("|=->→")
        ]
        self.columns = list(self.known)  # those that have not been left out
        self.notes: list[str] = []
        self.spare: Column | None = None  # a last column of labels, which could yet be classes

    def roles(self) -> Roles:
        typed = "" if self.choices.outputs is None else str(self.choices.outputs)
        count = int(typed) if re.fullmatch(r"\s*-?[0-9]{1,9}\s*", typed) else None
        self._apply_kinds()
        for column in columns_named(self.choices.ignore or "", self.known):
            self._leave_out(column, "as you asked")
        outputs = columns_named(typed, self.known) if count is None else []
        if clash := [column for column in outputs if column not in self.columns]:
            raise GatebrainError(f"{self.source}: {clash[0]} is both an output and ignored.")
        self._leave_out_non_data(keep=outputs)
        dividers, by_gap = self._dividers()
        if len(self.columns) + bool(self.spare) < 2:
            raise GatebrainError(f"{self.source}: a table needs an input and an output column.")
        if count is not None:
            outputs = self._last(count)
        elif not outputs:
            outputs = self._after(dividers) if dividers else self._unmarked_outputs()
        if self.spare and self.spare not in outputs:
            self._note_left_out(self.spare, _why_not_categories(self.spare))
        inputs = [column for column in self.columns if column not in outputs]
        if not inputs or not outputs:
            raise GatebrainError(
                f"{self.source}: --outputs must leave at least one input and one output."
            )
        inputs = self._without_extras(inputs)
        return Roles(inputs, sorted(outputs, key=lambda column: column.number), self.notes, by_gap)

    def _apply_kinds(self) -> None:
        for item in filter(str.strip, (self.choices.kinds or "").split(",")):
            name, _, kind = item.rpartition("=")
            if not name.strip():
                raise GatebrainError(f"Write a kind like legs=categories, not '{shortened(item)}'.")
            if (kind := KINDS.get(kind.strip().lower(), "")) == "":
                raise unknown("kind", item.rpartition("=")[2], dict.fromkeys(KINDS.values()))
            for column in columns_named(name, self.known):
                column.kind, column.is_forced = kind, True

    # Leaving columns out

    def _leave_out(self, column: Column, reason: str) -> None:
        self.columns.remove(column)
        self._note_left_out(column, reason)

    def _note_left_out(self, column: Column, reason: str) -> None:
        name = f"The column {column}" if column.title else f"Column {column.number}"
        self.notes.append(f"{name} is left out: {reason}.")

    def _leave_out_non_data(self, keep: list[Column]) -> None:
        for column in list(self.columns):
            if column.kind == "gap" and not is_named(column, naming.REMARK):
                raise GatebrainError(f"{self.source}: the column {column} is empty.")
            if column in keep or (column.is_forced and column.kind != "labels"):
                continue
            if not (reason := self._why_not_data(column)):
                continue
            is_last = column is self.columns[-1] and not keep and not column.is_forced
            is_aside = is_named(column, naming.REMARK) or is_named(column, naming.IDENTIFIER)
            if is_last and column.kind == "labels" and not is_aside:
                self.spare = self.columns.pop()
            else:
                self._leave_out(column, reason)

    def _why_not_data(self, column: Column) -> str | None:
        rows = len(column.sheet.lines)
        if column.kind in ("gap", "bar") or (
            column.kind != "bits" and is_named(column, naming.REMARK)
        ):
            return "it holds remarks"
        if column.kind == "labels":
            return _why_not_categories(column)
        if column.kind != "bits" and 2 * np.count_nonzero(column.gaps) > rows:
            return "it is mostly empty"
        if column.kind == "categories" and column.distinct == 1 < rows:
            return "it is the same on every row"
        if (
            column.kind == "categories"
            and column.distinct > MOST_CATEGORIES
            and column is not self.columns[-1]
        ):
            return _why_not_categories(column)
        return "it only numbers or times the rows" if self._numbers_the_rows(column) else None

    def _numbers_the_rows(self, column: Column) -> bool:
        rows, others = len(column.sheet.lines), [c for c in self.columns if c is not column]
        is_first, is_id = column is self.columns[0], is_named(column, naming.IDENTIFIER)
        is_unnamed = column.sheet.header is not None and not column.title and column.number == 1
        if is_named(column, naming.ROW_VALUE) and column is not self.columns[-1]:
            return column.kind == "numbers" and truth.stand_alone(others) and len(others) > 1
        if len(others) < 2 or not (is_first or is_id or is_named(column, naming.TIME)):
            return False
        if column.kind == "bits":  # 0, 1 and 10, 11 can also be row numbers or times
            is_called_so = rows > 2 and (is_id or _is_called_time(column))
            return is_first and column.distinct == rows and (is_unnamed or is_called_so)
        if column.kind != "numbers" or column.distinct < 0.85 * rows:
            return False
        if is_id or (is_unnamed and column.is_whole):
            return True
        if all(other.kind != "numbers" for other in others) and truth.stand_alone(others):
            return bool((np.diff(column.numbers) > 0).all()) or _is_called_time(column)
        counts_up = (np.diff(column.numbers) == 1).all()
        looks_like_ids = column.is_whole and (counts_up or column.numbers.min() >= 5000)
        return (
            column.sheet.header is None and rows >= 20 and len(others) > 3 and bool(looks_like_ids)
        )

    def _without_extras(self, inputs: list[Column]) -> list[Column]:
        """Where the bits alone run through every combination, other columns only comment."""
        bits = [column for column in inputs if column.kind == "bits"]
        if (
            len(bits) < len(inputs)
            and len(bits[0].sheet.lines if bits else ()) >= 4
            and truth.is_complete(bits)
        ):
            for column in inputs:
                if column.kind != "bits" and not column.is_forced:
                    self._leave_out(column, "the bits already tell the rows apart")
        return [column for column in inputs if column in self.columns]

    # Finding the outputs

    def _dividers(self) -> tuple[list[int], bool]:
        """Where columns go on after a bar or, failing that, an empty column; and which it is."""
        data = [column.number for column in [*self.columns, *filter(None, [self.spare])]]
        for kind in ("bar", "gap"):
            marks = [c.number for c in self.everything if c.kind == kind and c not in self.known]
            places = {
                min(n for n in data if n > mark)
                for mark in marks
                if data and data[0] < mark < data[-1]
            }
            if places:
                return sorted(places), kind == "gap"
        return [], False

    def _last(self, count: int) -> list[Column]:
        if (
            self.spare
            and count == 1
            and (len(self.columns) == 1 or truth.is_complete(self.columns))
        ):
            return [self.spare]
        return self.columns[-count:] if 0 < count < len(self.columns) else []

    def _after(self, dividers: list[int]) -> list[Column]:
        choices = [[c for c in self.columns if c.number >= place] for place in dividers]
        if len(choices) > 1:
            raise self._question("has several dividing columns", list(filter(None, choices)))
        outputs = choices[0] or list(filter(None, [self.spare]))
        has_bits = any(column.kind == "bits" for column in outputs)
        if has_bits and all(c.kind == "bits" for c in self.columns if c not in outputs):
            for column in [c for c in outputs if c.kind != "bits" and not c.is_forced]:
                self._leave_out(column, "it is not bits, as the other outputs are")
        return [column for column in outputs if column in self.columns or column is self.spare]

    def _unmarked_outputs(self) -> list[Column]:
        bits = [column for column in self.columns if column.kind == "bits"]
        others = [column for column in self.columns if column.kind != "bits"]
        could_be_aim = any(
            c.is_forced or is_named(c, naming.TARGET) or (c.kind == "numbers" and not c.is_whole)
            for c in others
        )
        if not could_be_aim and (outputs := truth.outputs_after_counting(bits)):
            if others and len(bits[0].sheet.lines) < 4 and any(c.kind == "numbers" for c in others):
                return self._data_set_outputs()  # two rows count through one bit by chance
            for column in others:
                self._leave_out(column, "it is not bits, as the inputs and outputs are")
            return outputs
        if others or (self.spare and (len(bits) == 1 or truth.is_complete(bits))):
            return self._data_set_outputs()
        readings = truth.readings(bits)
        if self.spare:
            readings.append([self.spare])
        if len(readings) > 1:
            raise self._question("does not say where its inputs end", readings)
        if readings[0] != bits[-1:]:
            self.notes.append(
                f"Taken as the outputs: {', '.join(c.title or repr(c) for c in readings[0])}."
            )
        return readings[0]

    def _data_set_outputs(self) -> list[Column]:
        columns = [*self.columns, *filter(None, [self.spare])]
        first, last = columns[0], columns[-1]
        named = [column for column in columns if is_named(column, naming.TARGET)]
        if last in named or (len(columns) == 2 and not named and first.kind != "categories"):
            return [last]
        strong = [
            column for column in named if column.stem.lower() != "y" or column.kind != "numbers"
        ]
        if len(strong) == 1:
            return strong
        if last is self.spare and all(column.kind == "bits" for column in self.columns):
            return [last]
        if last is self.spare and last.distinct > FEW_VALUES:
            columns.pop()
            last = columns[-1]
        worded = [c for c in columns if c.kind == "categories"]
        rest = [column for column in columns if column is not first]
        if last.kind == "categories" and len(worded) in (1, len(columns)):
            return [last]
        if worded == [first] and _are_alike(rest) and (not first.title or rest[0].kind == "bits"):
            return [first]
        candidates = [*named, *([first] if _could_be_classes(first) else []), last]
        if last is self.spare:
            candidates.append(columns[-2])
        is_class_last = last is not self.spare and _could_be_classes(last) and not named
        if is_class_last and not _could_be_first_class(first, rest, worded):
            return [last]
        candidates = list(dict.fromkeys([*candidates, *worded]))
        if len(candidates) > 1:
            raise self._question(
                "does not say which column is to be learned", [[c] for c in candidates]
            )
        return candidates

    def _question(self, problem: str, choices: Sequence[list[Column]]) -> AmbiguousTable:
        readings = {}
        for outputs in choices[:MOST_CHOICES]:
            inputs = [column for column in self.columns if column not in outputs]
            typed = ",".join(handle(column, self.known) for column in outputs)
            if outputs == self.columns[-len(outputs) :] and all(c.kind == "bits" for c in outputs):
                typed = str(len(outputs))
            sides = (" ".join(handle(c, self.known) for c in side) for side in (inputs, outputs))
            readings[typed] = " → ".join(map(shortened, sides))
        return AmbiguousTable(
            f"{self.source} {problem}. Which outputs does it have?", "outputs", readings
        )


def _why_not_categories(column: Column) -> str:
    if column.is_forced:
        return "as you asked"
    if column.is_mostly_different:
        return "its cells nearly all differ"
    return f"it has more than {MOST_CATEGORIES} different words"


def _is_called_time(column: Column) -> bool:
    return is_named(column, naming.TIME) and column.stem.lower() != "t"


def _could_be_classes(column: Column) -> bool:
    if column.kind == "numbers":
        return column.is_whole and column.distinct <= min(FEW_VALUES, len(column.sheet.lines) / 2)
    return column.kind in ("bits", "categories")


def _could_be_first_class(first: Column, rest: list[Column], worded: list[Column]) -> bool:
    """Whether the first column stands out as a class would, and the last does not."""
    last = rest[-1]
    if last.kind == "categories" or last.is_in_other_words:
        return False
    if worded == [first]:
        return True
    is_one_of_many = len(rest) > 1 and all(
        c.kind == last.kind and _could_be_classes(c) for c in rest
    )
    return _could_be_classes(first) and is_one_of_many and first.kind != last.kind


def _are_alike(columns: list[Column]) -> bool:
    """Whether the last is written like the one before, and so is likely one more measurement."""
    return len({(column.kind, column.is_whole) for column in columns[-2:]}) == 1
