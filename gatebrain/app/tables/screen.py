"""Tables: choose, type, open or edit the table to learn."""

from asyncio import to_thread
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from gatebrain.app.tables.column_choices import ColumnChoices
from gatebrain.errors import AmbiguousTable, GatebrainError, shortened
from gatebrain.recipe import Recipe, TableSource
from gatebrain.tables.builtin import BUILTINS, builtin_table
from gatebrain.tables.gates import six_gates
from gatebrain.tables.reading import read_table
from gatebrain.tables.table import HOW_TO_CHOOSE, Table
from gatebrain.tables.writing import ENDINGS, WRITERS, to_csv
from gatebrain.ui.answers import RowFormat
from gatebrain.ui.canvas import abbreviated
from gatebrain.ui.flows import ask, confirm, flow, write_file
from gatebrain.ui.keys import (
    GATES_KEY,
    TYPE_KEY,
)
from gatebrain.ui.page import Open, Page
from gatebrain.ui.palette import ink
from gatebrain.ui.sentences import table_summary
from gatebrain.ui.session import Draft, Session
from gatebrain.ui.widgets.field import CommandField
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows
from gatebrain.ui.work import Work

NAMES = list(BUILTINS)
EDITABLE_ROWS = 1024
DRAFT_FILE = "table.csv"


class TablesPage(Page):
    """The Tables screen.

    `table` is only a preview until the user trains on it.
    """

    HEADING = "Tables"
    ABOUT = """Choose a built-in table, or press / and type an expression (s = a ^ b; c = a & b), a
    name with a size (parity:8), or the path of a file: CSV, .xlsx, Markdown, LaTeX, Logisim or
    PLA; → completes a path. Check how it was read, then press Enter to train a new brain on it.

    A file's columns are listed with their roles and kinds. e makes one an input, an output or
    left out. E says what it holds: bits, numbers or categories. An output of numbers is a quantity,
    and one of categories is a set of classes. Tab goes on to the rows.

    To make a table by hand, start from one of the right size, such as random:3. Press e to go
    into it, and e or a click turns an output from 0 to 1 to "don't care" (-). w writes it to a
    file.

    G makes the table into a small circuit. The other way round, a circuit's file (.hdl, Verilog,
    .blif or .bench) is read as its truth table."""
    AUTO_FOCUS = "#builtins"
    BINDINGS = [
        Binding("enter", "learn", "Learn it", tooltip="Train a new brain on this table"),
        TYPE_KEY,
        Binding("e", "enter", "Edit", tooltip="Go into the rows, to change their outputs"),
        Binding("e", "flip", "Edit", tooltip="Turn this output from 0 to 1 to don't-care"),
        Binding("e", "change('role')", "Edit role", tooltip="Input, output or left out"),
        Binding("E", "change('kind')", "Edit kind", tooltip="Bits, numbers or categories"),
        Binding("backspace", "built_in", "Back", tooltip="To the list of built-in tables"),
        Binding("left", "column(-1)", "Output", key_display="←→"),
        Binding("right", "column(1)", "Next output", show=False),
        Binding("w", "write", "Write file", tooltip="As .csv, .txt (Logisim) or .pla"),
        replace(GATES_KEY, action="to_gates", tooltip="Make a circuit of this table"),
    ]
    problem = ""
    column = 0
    choices: ColumnChoices | None = None  # for a table from a file
    is_refused = False  # those choices make no table

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = six_gates()  # the first in the list
        self.builtins = Rows(lambda n: Text(NAMES[n]), "builtins", "Built in")
        self.builtins.show(len(NAMES))
        self.columns = Rows(self._column_line, "columns", "Columns")
        self.rows = Rows(self._row, "preview", "Table")
        self.field = CommandField(
            "Press / and type an expression, a file's path, or a name like parity:8",
            "source",
            paths=True,
        )

    def body(self) -> ComposeResult:
        with Horizontal(classes="fill"):
            yield self.builtins
            yield self.columns
            with Vertical():
                yield Picture(self._summary, "summary", "How it was read")
                yield self.rows
        yield Picture(lambda w, h: Text(self.problem, ink(self.palette.bad)), "notice")
        yield self.field

    @property
    def is_draft(self) -> bool:
        return DRAFT_FILE in self.session.drafts

    @property
    def _editing(self) -> bool:
        table = self.table
        return (
            self.rows.has_focus
            and len(table) <= EDITABLE_ROWS
            and not (table.classes or table.quantities or self.is_refused)
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("flip", "column"):
            return self._editing
        available = {
            "enter": self.builtins.has_focus,
            "change": self.columns.has_focus and not self.is_draft,
            "built_in": self.has_class("columns"),
            "learn": not self.is_refused,
            "to_gates": not self.is_refused,
            "write": not self.is_refused,
        }
        return available.get(action, True)

    def prepare(self) -> None:
        self.format = RowFormat(self.table, self.rows.text_width, self.palette)
        self.columns.show(len(self.choices.columns) if self.choices else 0)
        if self.is_refused:
            self.rows.caption("No table yet")
            self.rows.show(0)
        else:
            self.rows.caption(self.table.name, "Enter learns it")
            self.rows.show(len(self.table), self.format.header)

    def _row(self, index: int) -> Text:
        return self.format.line(
            index, self.column if self._editing and index == self.rows.cursor else None
        )

    def _summary(self, width: int, height: int) -> Text:
        if self.is_refused:
            return Text("Change a column's role with e, or its kind with E.")
        first, *rest = table_summary(self.table)
        if self.has_class("columns"):  # which show the inputs and outputs already
            rest = [note.replace(HOW_TO_CHOOSE, "e changes a role.") for note in self.table.notes]
        builtin = (
            BUILTINS.get(self.table.source.name.partition(":")[0]) if self.table.source else None
        )
        lines = [shortened(line, 2 * width - 12) for line in rest]
        about = f"\n{builtin.about}" if builtin else ""
        return Text.assemble(
            (first, "bold"), (about, ink(self.palette.muted)), "\n", "\n".join(lines)
        )

    def _chosen_builtin(self) -> Table:
        return builtin_table(NAMES[self.builtins.cursor]) or self.table

    @on(Rows.Moved, "#builtins")
    @on(Rows.Clicked, "#builtins")
    def _choose(self, event: Rows.Moved | Rows.Clicked) -> None:
        if not self.is_draft:
            self._show(self._chosen_builtin())
        elif isinstance(event, Rows.Moved) or event.again:
            self._replace(self._chosen_builtin())

    @on(CommandField.Submitted)
    def _typed(self) -> None:
        if self.field.text:
            self._read(self.field.text)

    @flow
    async def _read(self, text: str) -> None:
        source = TableSource(text)
        while True:
            try:
                table = await to_thread(read_table, *source)
                break
            except AmbiguousTable as doubt:
                box = "or type the outputs' names" if doubt.option == "outputs" else None
                answer = await ask(self, doubt.question, choices=doubt.readings, placeholder=box)
                if answer is None:
                    return
                source = source._replace(**{doubt.option: answer})
            except GatebrainError as error:
                self.problem = str(error)
                if error.columns and not self.is_draft:  # other roles or kinds may mend it
                    self.choices, self.is_refused = ColumnChoices.of(source, error.columns), True
                    self.set_class(True, "columns")
                    self.set_focus(self.columns)
                self.redraw()
                return
        self._replace(table, True)

    @flow
    async def _replace(self, table: Table, is_typed: bool = False) -> None:
        if not self.is_draft or await confirm(
            self, "The table you edited is not saved.", "Drop it"
        ):
            self._show(table)
            if is_typed:
                self.set_focus(self.columns if self.choices else self.rows)

    def _show(self, table: Table) -> None:
        self.table, self.problem, self.column, self.is_refused = table, "", 0, False
        self.choices = (
            ColumnChoices.of(table.source, table.columns)
            if table.source and table.columns
            else None
        )
        self.set_class(self.choices is not None, "columns")
        self.session.drafts.pop(DRAFT_FILE, None)
        self.redraw()
        self.rows.move_to(0)

    # A file's columns

    def _column_line(self, index: int) -> Text:
        name, kind, role = self.choices.columns[index] if self.choices else ("", "", "")
        colours = {"input": self.palette.text, "output": self.palette.high}
        style = ink(colours.get(role, self.palette.muted), bold=role == "output")
        return Text(f"{abbreviated(name, self.columns.text_width - 21)} {role:9}{kind}", style)

    @on(Rows.Clicked, "#columns")
    def _click_column(self, event: Rows.Clicked) -> None:
        if event.again:
            self.action_change("kind" if event.x > self.columns.text_width - 12 else "role")

    def action_change(self, what: str) -> None:
        if self.choices:
            change = self.choices.with_next_role if what == "role" else self.choices.with_next_kind
            self.choices = change(self.columns.cursor)
            self._read_again(self.choices)

    @flow
    async def _read_again(self, choices: ColumnChoices) -> None:
        self.redraw()
        table, problem = None, "Choose an output: go to its column, and press e."
        if choices.source.outputs:
            try:
                table = await to_thread(read_table, *choices.source)
            except GatebrainError as error:
                problem = str(error)
        if self.choices is choices:
            self.is_refused, self.problem = table is None, problem
            if table:
                self._show(table)
            self.redraw()

    def action_built_in(self) -> None:
        self.remove_class("columns")
        self.set_focus(self.builtins)

    def action_enter(self) -> None:
        if not self.is_draft:
            self._show(self._chosen_builtin())
        self.set_focus(self.rows)

    def action_column(self, by: int) -> None:
        if self.column + by < 0:
            (self.columns if self.has_class("columns") else self.builtins).focus()
        self.column = min(max(self.column + by, 0), len(self.table.output_names) - 1)
        self.redraw()

    @on(Rows.Clicked, "#preview")
    def _click(self, event: Rows.Clicked) -> None:
        if self._editing and (column := self.format.output_at(event.x)) is not None:
            self.column = column
            self.action_flip()

    def action_flip(self) -> None:
        targets, cell = self.table.targets.copy(), (self.rows.cursor, self.column)
        targets[cell] = {0: 1, 1: float("nan")}.get(targets[cell].item(), 0)
        name = self.table.name.removesuffix(" (edited)") + " (edited)"
        self.table = replace(self.table, name=name, targets=targets, source=None)
        self.session.drafts[DRAFT_FILE] = Draft("the table you edited", partial(to_csv, self.table))
        self.redraw()

    @flow
    async def action_write(self) -> None:
        table = self.table

        def content(path: Path) -> str:
            kinds = {ending: kind for kind, ending in ENDINGS.items()}
            return WRITERS[kinds.get(path.suffix.lower(), "csv")](table)

        question = "Write this table to which file? End it in .csv, .txt (Logisim) or .pla."
        if path := await write_file(self, question, DRAFT_FILE, content, ".txt", ".pla"):
            self.table = replace(table, name=path.name, source=TableSource(str(path)))
            self.session.drafts.pop(DRAFT_FILE, None)
            self.redraw()

    @flow
    async def action_to_gates(self) -> None:
        from gatebrain.app.to_gates import take_to_workbench

        await take_to_workbench(self, self.table)

    @flow
    async def action_learn(self) -> None:
        work = await to_thread(Work.fresh, self.table, Recipe(seed=self.brain.recipe.seed))
        self.post_message(Open(work, "Train", train=True))
