"""Which columns are inputs, which are outputs, and which are left out."""

import re
from typing import NamedTuple

import numpy as np

from gatebrain.errors import AmbiguousTable, GatebrainError, quoted, shortened, unknown
from gatebrain.recipe import KINDS, TableSource
from gatebrain.tables.reader import naming, truth
from gatebrain.tables.reader.kinds import Column
from gatebrain.tables.reader.marks import marked_outputs
from gatebrain.tables.reader.naming import columns_named, handle, is_named
from gatebrain.tables.table import HOW_TO_CHOOSE

MOST_CATEGORIES = 64


class Roles(NamedTuple):
    """The columns to learn from and to learn, with notes on how they were chosen."""

    inputs: list[Column]
    outputs: list[Column]
    notes: list[str]


class RoleFinder:
    """Gives each column its role: by the user's word, the file's marks, a rule or a question."""

    def __init__(self, everything: list[Column], choices: TableSource) -> None:
        self.everything, self.choices = everything, choices
        self.source = everything[0].sheet.source
        self.known = [column for column in everything if not column.is_divider]
        self.columns = list(self.known)  # those that have not been left out
        self.notes: list[str] = []
        self.steps = _steps_of_a_formula(self.known)

    def roles(self) -> Roles:
        typed = "" if self.choices.outputs is None else str(self.choices.outputs)
        count = int(typed) if re.fullmatch(r"\s*-?[0-9]{1,9}\s*", typed) else None
        self._apply_kinds()
        for column in columns_named(self.choices.ignore or "", self.known):
            self._leave_out(column, "as you asked")
        outputs = columns_named(typed, self.known) if count is None else []
        if clash := [column for column in outputs if column not in self.columns]:
            raise GatebrainError(f"{self.source}: {clash[0]} is both an output and ignored.")

        given = list(self.columns)
        marked = marked_outputs(self.everything, given)
        is_one_marked = len(marked) == 1 and len(marked[0]) == 1
        self._leave_out_non_data(keep=outputs or (marked[0] if is_one_marked else []))
        if len(self.columns) < 2:
            raise GatebrainError(f"{self.source}: a table needs an input and an output column.")
        if count is not None:
            outputs = self.columns[-count:] if count > 0 else []
        elif not outputs:
            outputs = self._marked(marked) if marked else self._unmarked(given)

        inputs = [column for column in self.columns if column not in outputs]
        if not inputs or not outputs:
            raise GatebrainError(
                f"{self.source}: --outputs must leave at least one input and one output."
            )
        inputs = self._without_extras(inputs)
        self._ask_about_an_id(inputs)
        return Roles(inputs, sorted(outputs, key=lambda column: column.number), self.notes)

    def _apply_kinds(self) -> None:
        for item in filter(str.strip, (self.choices.kinds or "").split(",")):
            name, _, kind = item.rpartition("=")
            if not name.strip():
                raise GatebrainError(f"Write a kind like legs=categories, not {quoted(item)}.")
            if kind.strip().lower() not in KINDS:
                raise unknown("kind", kind, dict.fromkeys(KINDS.values()))
            for column in columns_named(name, self.known):
                column.kind, column.is_forced = KINDS[kind.strip().lower()], True

    # Leaving columns out

    def _leave_out(self, column: Column, reason: str) -> None:
        self.columns.remove(column)
        name = f"The column {column}" if column.title else f"Column {column.number}"
        self.notes.append(f"{name} is left out: {reason}.")

    def _leave_out_non_data(self, keep: list[Column]) -> None:
        for column in list(self.columns):
            if column.kind == "gap" and not is_named(column, naming.REMARK):
                raise GatebrainError(f"{self.source}: the column {column} is empty.")
            if column in keep or (column.is_forced and column.kind != "labels"):
                continue
            if reason := self._why_not_data(column):
                self._leave_out(column, reason)

    def _why_not_data(self, column: Column) -> str | None:
        rows = len(column.sheet.lines)
        others = [other for other in self.columns if other is not column]
        if column.is_forced:
            return "as you asked"
        if column in self.steps and (len(self.steps) > 1 or self.choices.outputs):
            return "it is a step in a formula"
        if self.steps and any(column.repeats(c) for c in others if c.number < column.number):
            return "it repeats a column"
        if _numbers_the_rows(column, others):
            return "it only numbers or times the rows"
        if column.kind == "bits":
            return None
        if column.kind == "bar" or is_named(column, naming.REMARK):
            return "it holds remarks"
        if 2 * np.count_nonzero(column.gaps) > rows:
            return "it is mostly empty"
        is_last = column is self.columns[-1]
        if column.kind == "numbers" or (
            is_last and (len(others) == 1 or truth.is_complete(others))
        ):
            return None  # without that last column, there would be nothing to learn
        if column.kind == "labels" and column.is_mostly_different:
            return "its cells nearly all differ"
        if column.kind == "labels" or (column.distinct > MOST_CATEGORIES and not is_last):
            return f"it has more than {MOST_CATEGORIES} different words"
        is_class = is_named(column, naming.TARGET) or (is_last and _all_hold("numbers", others))
        return (
            "it is the same on every row" if column.distinct == 1 < rows and not is_class else None
        )

    def _without_extras(self, inputs: list[Column]) -> list[Column]:
        """The inputs that matter: bits that hold every combination need no others."""
        bits = [column for column in inputs if column.kind == "bits"]
        if 0 < len(bits) < len(inputs) and len(bits[0].sheet.lines) > 2 and truth.is_complete(bits):
            self._leave_out_all_but_bits(inputs, "the bits already tell the rows apart")
        return [column for column in inputs if column in self.columns]

    def _leave_out_all_but_bits(self, columns: list[Column], reason: str) -> None:
        for column in list(columns):
            if column.kind != "bits" and not column.is_forced:
                self._leave_out(column, reason)

    def _ask_about_an_id(self, inputs: list[Column]) -> None:
        """With no title, nothing tells a column of IDs from one of measurements."""
        first = inputs[0]
        if first.number > 1 or first.title or first.is_forced or len(inputs) == 1:
            return
        if first.is_whole and first.is_mostly_different:
            start = f"{self.choices.kinds}," if self.choices.kinds else ""
            readings = {
                f"{start}column1=labels": "IDs, to be left out",
                f"{start}column1=numbers": "an input",
            }
            question = f"{self.source} begins with whole numbers that nearly all differ."
            raise AmbiguousTable(f"{question} What are they?", "kinds", readings)

    # Finding the outputs

    def _marked(self, readings: list[list[Column]]) -> list[Column]:
        remaining = [[c for c in outputs if c in self.columns] for outputs in readings]
        choices = [list(outputs) for outputs in dict.fromkeys(map(tuple, remaining)) if outputs]
        choices = [outputs for outputs in choices if outputs != self.columns]
        if len(choices) > 1:
            raise self._question("has several dividing columns", choices)
        if not choices:
            return self._unmarked(self.columns)
        outputs = choices[0]
        inputs = [column for column in self.columns if column not in outputs]
        if _all_hold("bits", inputs) and any(column.kind == "bits" for column in outputs):
            self._leave_out_all_but_bits(outputs, "it is not bits, as the other outputs are")
        return [column for column in outputs if column in self.columns]

    def _unmarked(self, given: list[Column]) -> list[Column]:
        """The outputs by the first rule that fits. `given` are the columns not ignored."""
        *before, last = self.columns
        steps = [[column] for column in self.steps if column in given]
        if len(steps) > 1:
            raise self._question("has a column for each step of a formula", steps)
        if steps:
            return self._announced(steps[0], "it is the formula's one operator")

        named = [column for column in self.columns if is_named(column, naming.TARGET)]
        if not any(c.kind != "bits" for c in named) and (outputs := self._after_counting()):
            return self._announced(outputs, "the inputs count through every combination")
        if not named and last.title.lower() == "y" and any(c.kind == "numbers" for c in before):
            named = [last]
        if len(named) == 1:
            return self._announced(named, "it is named like a target")

        # A last column of words that nearly all differ was left out, but could yet be classes.
        spare = [c for c in given[-1:] if c.kind == "labels" and c not in self.columns]
        spare = [c for c in spare if not c.is_forced and not is_named(c, naming.REMARK)]
        if _all_hold("bits", self.columns):
            choices = truth.possible_outputs(self.columns) + [[column] for column in spare]
            if len(choices) > 1:
                raise self._question("does not say where its inputs end", choices)
            return self._announced(choices[0], "nothing else follows from the other columns")
        is_only_choice = len(before) == 1 and before[0].kind != "categories"
        is_only_class = _all_hold("numbers", before) and last.kind != "numbers"
        if (is_only_choice or is_only_class) and not spare:
            return self._announced([last], "it is the last column")
        singles = [[column] for column in [*named, last, *before, *spare]]
        choices = singles + truth.after_key(self.columns)
        raise self._question("does not say which column is to be learned", choices)

    def _after_counting(self) -> list[Column]:
        """The outputs of a truth table whose inputs count, with any commentary left out."""
        bits = [column for column in self.columns if column.kind == "bits"]
        others = [column for column in self.columns if column.kind != "bits"]
        has_measurements = any(c.kind == "numbers" and not c.is_whole for c in others)
        is_chance = bool(others) and len(others[0].sheet.lines) <= 2  # any two rows may count
        if has_measurements or is_chance or any(column.is_forced for column in others):
            return []
        if outputs := truth.outputs_after_counting(bits):
            self._leave_out_all_but_bits(others, "it is not bits, as the inputs and outputs are")
            return outputs
        return others if others == self.columns[-1:] and truth.is_complete(bits) else []

    def _announced(self, outputs: list[Column], reason: str) -> list[Column]:
        self.notes.append(f"Learning {self._listed(outputs, ', ')}: {reason}. {HOW_TO_CHOOSE}")
        return outputs

    def _listed(self, columns: list[Column], separator: str = " ") -> str:
        names = [shortened(handle(column, self.known), 24) for column in columns]
        if len(names) > 4:
            return f"{names[0]} … {names[-1]} ({len(names)} columns)"
        return separator.join(names)

    def _question(self, problem: str, choices: list[list[Column]]) -> AmbiguousTable:
        readings = {}
        for outputs in choices:
            inputs = [column for column in self.columns if column not in outputs]
            typed = ",".join(handle(column, self.known) for column in outputs)
            if outputs == self.columns[-len(outputs) :] and _all_hold("bits", outputs):
                typed = str(len(outputs))
            readings[typed] = f"{self._listed(inputs)} → {self._listed(outputs)}"
        question = f"{self.source} {problem}. Which outputs does it have?"
        return AmbiguousTable(question, "outputs", readings)


def _all_hold(kind: str, columns: list[Column]) -> bool:
    return all(column.kind == kind for column in columns)


def _steps_of_a_formula(columns: list[Column]) -> list[Column]:
    """The operators of a formula that is written across the header, as in `p | ∨ | ¬ | q`."""
    operators = [column for column in columns if is_named(column, naming.OPERATOR)]
    is_inline = operators != columns[-len(operators) :] and _all_hold("bits", columns)
    return operators if is_inline and len(columns) > 2 else []


def _numbers_the_rows(column: Column, others: list[Column]) -> bool:
    """Whether its title says that it is an ID or, beside bits, a time or the row's number."""
    if len(others) < 2 or column.kind not in ("bits", "numbers"):
        return False
    is_index = column.sheet.header is not None and not column.title and column.number == 1
    is_id = is_index or is_named(column, naming.IDENTIFIER)
    is_counter = is_named(column, naming.COUNTER) and column.number < others[-1].number
    if column.kind == "bits":  # 0, 1, 10 and 11 can also be row numbers or times
        is_first = column.number < others[0].number
        is_titled_so = (is_id or is_counter) and column.distinct > 2
        return is_first and (is_index or is_titled_so) and column.is_all_different
    if is_id:
        return column.is_mostly_different or column.is_all_different
    return is_counter and not any(other.kind == "numbers" for other in others)
