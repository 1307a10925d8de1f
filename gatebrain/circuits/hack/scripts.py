"""Running a test script on the brain's gates and on ideal ones, and comparing each row."""

import operator
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.circuits.against import Verdict, WrongRow
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.formats import tst
from gatebrain.circuits.formats.tst import Column, Command, Script
from gatebrain.circuits.hack import cmp_rows
from gatebrain.circuits.hack.program import read_program, require_rom
from gatebrain.circuits.hack.rig import Rig
from gatebrain.errors import GatebrainError, counted, error_at, quoted

MOST_PASSES = 10_000  # of all a script's while loops together
MOST_ROWS_SHOWN = 100
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


class ScriptResult(NamedTuple):
    """The design has passed, on both kinds of gate, if `verdict.wrong` is None."""

    verdict: Verdict
    table: str  # the name of the .cmp file
    notes: list[str]


def run_script(script: Script, circuit: Circuit, brain: Brain | None, mode: Mode) -> ScriptResult:
    """`circuit` stands in for whatever the script loads.

    A script that does not fit it, never ends, or leaves rows uncompared is an error.
    """
    run = _Run(script, Rig(circuit, brain, mode))
    try:
        run.do_all(script.commands)
        run.check_complete()
    except _DesignIsWrong:
        pass
    assert run.table
    unchecked = [name for name in circuit.output_groups if name not in run.compared_names]
    rows = run.compared_rows, run.wrong, run.ideal_wrong_row, run.rows - run.compared_rows
    verdict = Verdict(*rows, [] if run.ideal_wrong_row else unchecked)
    return ScriptResult(verdict, run.table.name, run.notes)


class _DesignIsWrong(Exception):
    """Ideal gates have failed a row, so there is no more to find out."""


class _Run:
    """One run of a script. Its loops go round as often as they do on ideal gates."""

    def __init__(self, script: Script, rig: Rig) -> None:
        self.script, self.rig = script, rig
        self.notes: list[str] = []
        self.table = self._find_table()
        self.waiting = cmp_rows.read_rows(self.table)[::-1] if self.table else []
        self.columns: list[Column] = []
        self.shown: list[str] = []  # the rows, if there is nothing to compare them with
        self.rows = self.compared_rows = self.passes = self.steps = 0
        self.compared_names: set[str] = set()
        self.wrong: WrongRow | None = None
        self.ideal_wrong_row: int | None = None

    def _find_table(self) -> Path | None:
        script = self.script
        if named := script.all("compare-to"):
            return script.file_of(named[0])
        beside = script.path.with_suffix(".cmp")
        if not files.is_file(beside):
            return None
        self.notes.append(f"{script.path.name} has no compare-to, so {beside.name} is used.")
        return script.file_of(Command("compare-to", (beside.name,), 1))

    def do_all(self, commands: Sequence[Command]) -> None:
        for command in commands:
            self.steps += 1
            if self.steps > 2 * tst.MOST_COMMANDS:  # the reader cannot count a while's passes
                raise self.script.error(command, "this has run too often. Does a while never end?")
            if command.verb == "repeat":
                self._repeat(command)
            elif command.verb == "while":
                self._while(command)
            elif command.verb == "rom32k":
                require_rom(self.rig.circuit)
                self.rig.live.fill("ROM32K", read_program(self.script.file_of(command)))
            else:
                try:
                    self._do(command)
                except GatebrainError as error:
                    raise self.script.error(command, error) from None

    def _do(self, command: Command) -> None:
        match command.verb:
            case "set":
                self.rig.set(command.words[0], tst.number(command.words[1]))
            case "eval":
                self.rig.evaluate()
            case "tick":
                self.rig.tick()
            case "tock":
                self.rig.tock()
            case "output-list":
                self._begin_columns(list(map(tst.column, command.words)))
            case "output":
                self._output()

    # Loops

    def _repeat(self, loop: Command) -> None:
        count = tst.number(loop.words[0])
        if [command.verb for command in loop.body] == ["tick", "tock"] and not self.rig.sampled:
            self.steps += 2 * count
            self.rig.evaluate()
            self.rig.live.run(count)
            return
        for _ in range(count):
            self.steps += not loop.body
            self.do_all(loop.body)

    def _while(self, loop: Command) -> None:
        left, sign, right = loop.words

        def goes_on() -> bool:
            try:
                return _COMPARISONS[sign](self._operand(left), self._operand(right))
            except GatebrainError as error:
                raise self.script.error(loop, error) from None

        only_waits = all(c.verb in ("eval", "echo", "clear-echo") for c in loop.body)
        if only_waits and goes_on():
            self.do_all(loop.body)
            is_for_key = sign == "<>" and tst.is_number(right) and not tst.is_number(left)
            if goes_on() and is_for_key and self.rig.circuit.has_part("Keyboard"):
                self._hold_key(loop)
            if goes_on():
                stays = f"{left} stays {self._operand(left)}, and nothing in the loop changes it"
                raise self.script.error(loop, f"this while never ends: {stays}.")
        while goes_on():
            self.passes += 1
            if self.passes > MOST_PASSES:
                cause = f"after {MOST_PASSES:,} times round, {left} is {self._operand(left)}"
                raise self.script.error(loop, f"this while does not end: {cause}.")
            self.do_all(loop.body)

    def _operand(self, word: str) -> int:
        if tst.is_number(word):
            value = tst.number(word)
            return cmp_rows.signed(value) if 0 <= value < 2**cmp_rows.WORD_BITS else value
        if word == "time":
            return self.rig.live.clocks
        return cmp_rows.signed(self.rig.read(word)[1], self.rig.bits(word))

    def _hold_key(self, loop: Command) -> None:
        name, code = loop.words[0], tst.number(loop.words[2]) % 2**cmp_rows.WORD_BITS
        self.rig.live.hold("Keyboard", 0, code)
        self.rig.evaluate()
        key = f"key {code}" + (f" ({chr(code)})" if 32 < code < 127 else "")
        place = f"{self.script.path.name}, line {loop.line}"
        self.notes.append(f"{place} waits for {key}, so it was held down for you.")
        if self.table and (got := self.rig.read(name)[1]) != code:
            self.rows += 1
            line = self.waiting[-1].line if self.waiting else None
            self._found(line, {name: code}, {name: got}, is_ideal=True)

    # Rows

    def _begin_columns(self, columns: list[Column]) -> None:
        self.columns, names = columns, [column.name for column in columns]
        for name in names:
            if name != "time":
                self.rig.bits(name)
        if not self.table:
            self.shown.append(" | ".join(names))
            return
        header = self._next_row()
        for name, title in zip(names, header.cells):
            if not title or not name.startswith(title):  # a narrow column cuts its name
                raise self._misfit(header, f"has the column {quoted(title)}, not {quoted(name)}")

    def _next_row(self) -> cmp_rows.Row:
        assert self.table
        if not self.waiting:
            raise GatebrainError(f"{self.table.name} ends after {counted(self.rows, 'row')}.")
        row = self.waiting.pop()
        if len(row.cells) != len(self.columns):
            raise self._misfit(row, f"has {len(row.cells)} cells, not {len(self.columns)}")
        return row

    def _misfit(self, row: cmp_rows.Row, what: str) -> GatebrainError:
        assert self.table
        return GatebrainError(f"{self.table.name} does not fit: its line {row.line} {what}.")

    def _output(self) -> None:
        if not self.columns:
            raise GatebrainError("there is no output-list before this output.")
        if not self.table:
            self.shown.append(" | ".join(map(self._text, self.columns)))
            return
        row = self._next_row()
        self.rows += 1
        answers = []
        for column, cell in zip(self.columns, row.cells):
            if cmp_rows.is_blank(cell):
                continue
            if column.name == "time" or column.name in self.rig.circuit.input_groups:
                self._check_given(row, column, cell)
            else:
                answers.append((column, cell))
        self.compared_rows += bool(answers)
        self.compared_names.update(column.name for column, _ in answers)
        self._compare(row, answers, is_ideal=True)
        if not self.wrong:
            self._compare(row, answers, is_ideal=False)

    def _text(self, column: Column) -> str:
        if column.name == "time":
            return str(self.rig.time)
        return cmp_rows.cell_text(self.rig.read(column.name)[0], self.rig.bits(column.name), column)

    def _check_given(self, row: cmp_rows.Row, column: Column, cell: str) -> None:
        """The time and the inputs are the script's own doing, and no design can be blamed."""
        text = self._text(column)
        if column.name == "time":
            fits = cell in (text, text[: column.width], text[-(column.width or 0) :])
        else:
            value = self.rig.read(column.name)[0]
            fits = self._wanted(row, column, cell, value) == value
        if not fits:
            raise self._misfit(row, f"has {column.name} = {quoted(cell)}, not {quoted(text)}")

    def _wanted(self, row: cmp_rows.Row, column: Column, cell: str, value: int) -> int:
        try:
            return cmp_rows.wanted_value(cell, value, self.rig.bits(column.name), column)
        except ValueError:
            what = f"has {quoted(cell)}, which is no %{column.form} number"
            raise self._misfit(row, what) from None

    def _compare(
        self, row: cmp_rows.Row, answers: list[tuple[Column, str]], is_ideal: bool
    ) -> None:
        wanted, got, live = {}, {}, self.rig.live
        for column, cell in answers:
            value = self.rig.read(column.name)[is_ideal]
            if (right := self._wanted(row, column, cell, value)) != value:
                wanted[column.name], got[column.name] = right, value
        if wanted or (live.oscillates_on_ideal_gates if is_ideal else live.oscillation):
            self._found(row.line, wanted, got, is_ideal)

    def _found(
        self, line: int | None, wanted: dict[str, int], got: dict[str, int], is_ideal: bool
    ) -> None:
        rig = self.rig
        self.wrong = self.wrong or WrongRow(
            self.rows,
            line,
            str(rig.time) if rig.time.clocks or rig.sampled else None,
            dict(rig.inputs),
            wanted,
            got,
            "circuit" if is_ideal else "brain",
            None if is_ideal else rig.fault_behind(list(wanted)),
            rig.live.oscillation,
        )
        if is_ideal:
            self.ideal_wrong_row = self.rows
            raise _DesignIsWrong

    def check_complete(self) -> None:
        name = self.script.path
        if not self.table:
            rows = self.shown[:MOST_ROWS_SHOWN] + ["…"] * (len(self.shown) > MOST_ROWS_SHOWN)
            gave = "\n".join(["", "On the brain's gates, it gave:", *rows]) if rows else ""
            raise GatebrainError(f"{name} tests nothing: it has no compare-to.{gave}")
        if self.waiting:
            cause = f"{name.name} ends after {counted(self.rows, 'row')}, and never compares this."
            raise error_at(str(self.table), self.waiting[-1].line, cause)
        if not self.compared_rows:
            raise GatebrainError(f"{name} tests nothing: no row wants a value of any output.")
