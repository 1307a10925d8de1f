"""Building the table from a file's columns, once their kinds and roles are known."""

from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np

from gatebrain.errors import AmbiguousTable, GatebrainError, counted, quoted, shortened
from gatebrain.recipe import TableSource
from gatebrain.tables.cubes import DASH, Contradiction, Coverage, Cubes, with_dont_cares
from gatebrain.tables.reader import naming, truth
from gatebrain.tables.reader.cells import RawTable
from gatebrain.tables.reader.kinds import FEW_VALUES, Column, columns_in
from gatebrain.tables.reader.roles import RoleFinder, Roles
from gatebrain.tables.reader.words import GAPS
from gatebrain.tables.table import (
    MAX_OUTPUTS,
    Array,
    FileColumn,
    Table,
    check_size,
    frozen,
    numbered,
    one_hot_names,
)

UNLISTED = {
    "zero": "they are 0, and lines combine by OR (as Digital and Logic Friday mean it)",
    "skip": "they do not matter, and each line stands as typed",
}


def table_of(sheet: RawTable, name: str, choices: TableSource) -> Table:
    finder, roles = RoleFinder(columns_in(sheet), choices), None
    try:
        roles = finder.roles()
        _settle_kinds(roles)
        parts = _Assembly(sheet, roles, choices.unlisted, _is_parted_by_gap(finder)).parts()
    except GatebrainError as error:
        error.columns = _described(finder, roles)  # so that the app can offer to change them
        raise
    notes = (*sheet.notes, *roles.notes)
    return Table(name, notes=notes, source=choices, columns=_described(finder, roles), **parts)


def table_with_roles(sheet: RawTable, inputs: list[Column], outputs: list[Column]) -> Table:
    """For columns whose roles are known, so that none is left out."""
    roles = Roles(inputs, outputs, [])
    _settle_kinds(roles)
    parts = _Assembly(sheet, roles, None).parts(may_contradict=True)
    return Table(sheet.source, notes=tuple(roles.notes), **parts)


def _is_parted_by_gap(finder: RoleFinder) -> bool:
    """Whether an empty column stands before the outputs, as Logic Friday writes it."""
    between = finder.everything[finder.columns[0].number : finder.columns[-1].number]
    return {column.kind for column in between if column.is_divider} == {"gap"}


def _described(finder: RoleFinder, roles: Roles | None) -> tuple[FileColumn, ...]:
    described = []
    for column in finder.known:
        role = "input" if column in (roles.inputs if roles else finder.columns) else "left out"
        if roles and column in roles.outputs:
            role = "output"
        kind = "labels" if column.kind in ("gap", "bar") else column.kind
        described.append(FileColumn(naming.handle(column, finder.known), kind, role))
    return tuple(described)


def _settle_kinds(roles: Roles) -> None:
    """Some kinds depend on the company that a column keeps."""
    is_data_set = any(column.kind != "bits" for column in roles.inputs)
    for column in roles.inputs + roles.outputs:
        if column.is_forced or column.kind != "bits" or not is_data_set:
            continue
        texts = [text for text in column.texts if text.isdecimal()]
        if column.is_in_other_words and (column in roles.inputs or len(roles.outputs) == 1):
            column.kind = "categories"
        elif (
            not column.declared_width
            and any(len(t) > 1 for t in texts)
            and not any(len(text) > 1 and text[0] == "0" for text in texts)
        ):
            column.kind = "numbers"  # an age of 10 is not two bits
    are_quantities = len(roles.outputs) > 1 and all(c.kind == "numbers" for c in roles.outputs)
    for output in roles.outputs:
        is_open = output.is_whole and not output.is_forced and not are_quantities
        if output.kind == "labels" or (is_open and _are_classes(output, is_data_set)):
            output.kind = "categories"


def _are_classes(output: Column, is_data_set: bool) -> bool:
    """Whether an output's whole numbers are the names of classes, and not a quantity."""
    is_called_class = naming.is_named(output, naming.TARGET) and output.stem.lower() != "target"
    if is_called_class or not is_data_set:
        return output.distinct <= MAX_OUTPUTS
    return output.distinct <= min(FEW_VALUES, max(3, len(output.sheet.lines) / 2))


class _Assembly:
    """The arrays and names of one table."""

    def __init__(
        self, sheet: RawTable, roles: Roles, unlisted: str | None, parted_by_gap: bool = False
    ) -> None:
        self.sheet, self.source, self.unlisted = sheet, sheet.source, unlisted
        self.inputs, self.outputs, self.notes = roles
        self.parted_by_gap = parted_by_gap
        self.rows = self._rows_without_gaps()

    def parts(self, may_contradict: bool = False) -> dict[str, Any]:
        parts = self._output_parts()
        check_size(self.source, len(self.rows), len(self.inputs), len(parts["output_names"]))
        is_complete = len(self.rows) == len(self.sheet.lines)
        is_logic = all(c.kind == "bits" for c in self.inputs) and not parts.get("quantities")
        if is_logic and is_complete:
            try:
                return parts | self._truth_table(parts)
            except Contradiction as error:
                is_aim = parts.get("classes") or naming.is_named(self.outputs[0], naming.TARGET)
                if not (may_contradict or (is_aim and len(self.rows) >= FEW_VALUES)):
                    hint = "If the outputs are other columns, name them with --outputs."
                    raise Contradiction(f"{error} {hint}") from None
                self.notes.append("Some rows contradict each other, so it is read as observations.")
        if not parts.get("quantities"):
            parts["targets"] = with_dont_cares(parts["targets"], parts["targets"] == DASH)
        return parts | self._input_parts() | {"observed": is_logic}

    def _rows_without_gaps(self) -> Array:
        columns = self.inputs + self.outputs
        gaps = np.zeros(len(self.sheet.lines), bool)
        is_truth_table = all(c.kind == "bits" and not c.is_in_other_words for c in columns)
        for column in columns:
            if is_truth_table and column.gaps.any() and len(gaps) <= 64:
                raise column.error([text in GAPS for text in column.texts], "needs a value.")
            gaps |= column.gaps
        if gaps.all():
            raise GatebrainError(
                f"{self.source}: every row has a gap. Leave out a column with --ignore."
            )
        if count := int(np.count_nonzero(gaps)):
            lines = [str(self.sheet.lines[row]) for row in np.flatnonzero(gaps)[:5]]
            where = ", ".join(lines) + (", …" if count > 5 else "")
            which = (
                "with a gap is left out: line" if count == 1 else "with gaps are left out: lines"
            )
            self.notes.append(f"{counted(count, 'row')} {which} {where}.")
        return np.flatnonzero(~gaps)

    def _output_parts(self) -> dict[str, Any]:
        kinds = {column.kind for column in self.outputs}
        if kinds == {"bits"}:
            wanted = truth.bits_of(self.outputs)[self.rows]
            if (wanted == DASH).all():
                raise GatebrainError(f"{self.source}: every output is a don't-care.")
            return {"output_names": _names(self.outputs, "out"), "targets": wanted}
        if kinds == {"numbers"}:
            targets = np.column_stack([column.numbers[self.rows] for column in self.outputs])
            self.notes.append(
                f"{', '.join(map(repr, self.outputs))}: learned as a quantity, not as classes."
            )
            return {
                "output_names": _names(self.outputs, "out"),
                "targets": targets,
                "quantities": True,
            }
        if len(self.outputs) == 1:
            return self._classes(self.outputs[0])
        if "numbers" in kinds:
            described = ", ".join(f"{column} holds {column.kind}" for column in self.outputs)
            raise GatebrainError(
                f"{self.source}: the outputs must be all bits and categories, or all numbers, but "
                f"{shortened(described, 200)}. Use --outputs or --kinds."
            )
        names, arrays, _ = self._spread(self.outputs, "out")
        return {"output_names": names, "targets": np.concatenate(arrays, axis=1, dtype=np.uint8)}

    def _classes(self, column: Column) -> dict[str, Any]:
        labels, places = column.categories(self.rows)
        if len(labels) > MAX_OUTPUTS:
            raise GatebrainError(
                f"{self.source}: {column} has {len(labels):,} classes, which is past the limit "
                f"of {MAX_OUTPUTS}."
            )
        check_size(self.source, len(places), outputs=len(labels))
        if len(labels) == 1:
            self.notes.append("It has only one class, so it can test a brain but not start one.")
        counts = np.bincount(places)
        if counts.min() == 1 and counts.max() > 3:
            self.notes.append(
                f"The class {quoted(labels[counts.argmin()])} has only one row. Is it misspelt?"
            )
        return {
            "output_names": labels,
            "targets": np.eye(len(labels), dtype=np.uint8)[places],
            "classes": True,
        }

    def _input_parts(self) -> dict[str, Any]:
        for column in self.inputs:
            if column.kind == "bits" and (column.bits[self.rows] == DASH).any():
                pairs = zip(column.bit_strings, column.texts)
                is_dash = ["x" in bits and text not in GAPS for bits, text in pairs]
                raise column.error(is_dash, "is a don't-care, which only a table of bits can have.")
        names, arrays, categories = self._spread(self.inputs, "in")
        inputs = frozen(np.concatenate(arrays, axis=1, dtype=np.float64))
        return {"input_names": names, "inputs": inputs, "categories": categories}

    def _spread(
        self, columns: list[Column], prefix: str
    ) -> tuple[tuple[str, ...], list[Array], dict[str, tuple[str, ...]]]:
        """Names, values and each category's words. A category is one-hot: a bit for each word."""
        titles = iter(_names(columns, prefix))
        names, arrays, categories = list[str](), [], {}
        for column in columns:
            own = [next(titles) for _ in column.names]
            if column.kind == "bits":
                arrays.append(column.bits[self.rows])
            elif column.kind == "numbers":
                arrays.append(column.numbers[self.rows, None])
            else:
                categories[own[0]], places = column.categories(self.rows)
                own = one_hot_names(own[0], categories[own[0]])
                check_size(self.source, len(self.rows), spread=len(names) + len(own))
                arrays.append(places[:, None] == np.arange(len(own)))
            names += own
        return tuple(names), arrays, categories

    def _truth_table(self, parts: dict[str, Any]) -> dict[str, Any]:
        """One row for each combination of inputs that the lines cover."""
        wanted, classes = parts["targets"], parts.get("classes", False)
        if classes and self.unlisted == "zero":
            raise GatebrainError(f"{self.source}: a row of classes cannot be all zero.")
        cubes = Cubes(
            self.source, self.sheet.lines, truth.bits_of(self.inputs), parts["output_names"]
        )
        coverage = Coverage(cubes, complete=self.unlisted == "zero")
        if self.parted_by_gap and not classes:
            targets = self._product_terms(coverage, wanted)
        else:
            targets = coverage.agreed(wanted == 1, wanted == 0)
            if self.unlisted == "zero":
                targets = np.where(coverage.any(wanted <= DASH), targets, 0)
        return {
            "input_names": _names(self.inputs, "in"),
            "inputs": frozen(coverage.inputs),
            "targets": targets,
        }

    def _product_terms(self, coverage: Coverage, wanted: Array) -> Array:
        """Lines that a program may have meant to be combined by OR, and a person may not."""
        on, off = wanted == 1, wanted == 0
        ones = coverage.any(on)
        combined = with_dont_cares(ones, coverage.any(wanted == DASH) & ~ones)
        if self.unlisted is not None:
            return combined if self.unlisted == "zero" else coverage.agreed(on, off)
        with suppress(Contradiction):
            if coverage.is_complete and np.array_equal(coverage.agreed(on, off), combined, True):
                return combined
        if not coverage.dashes.any():
            coverage.agreed(on, off)  # plain rows that contradict are no product terms
        question = (
            f"{self.source} has an empty column before its outputs, and rows that are missing "
            "or overlap. What do such rows mean?"
        )
        raise AmbiguousTable(question, "unlisted", UNLISTED)


def _names(columns: list[Column], prefix: str) -> tuple[str, ...]:
    """Columns without a title are numbered."""
    names = [name for column in columns for name in column.names]
    taken = Counter(names)
    spares = (spare + "_" * taken[spare] for spare in numbered(prefix, len(names)))
    return tuple(name or spare for name, spare in zip(names, spares))
