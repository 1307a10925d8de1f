"""Tables: choose, type, open or edit the table to learn."""

from asyncio import to_thread
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from gatebrain.display.answers import RowFormat
from gatebrain.display.palette import ink
from gatebrain.display.sentences import table_summary
from gatebrain.errors import AmbiguousTable, GatebrainError, shortened
from gatebrain.recipe import Recipe, TableSource
from gatebrain.tables.builtin import BUILTINS, builtin_table
from gatebrain.tables.gates import six_gates
from gatebrain.tables.reading import read_table
from gatebrain.tables.table import Table
from gatebrain.tables.writing import ENDINGS, WRITERS, to_csv
from gatebrain.tui.flows import ask, confirm, flow, write_file
from gatebrain.tui.keys import (
    TYPE_KEY,
)
from gatebrain.tui.page import Open, Page
from gatebrain.tui.session import Draft, Work
from gatebrain.tui.widgets.field import CommandField
from gatebrain.tui.widgets.picture import Picture
from gatebrain.tui.widgets.rows import Rows

NAMES = list(BUILTINS)
EDITABLE_ROWS = 1024
DRAFT_FILE = "table.csv"


class TablesPage(Page):
    """`table` is only a preview until the user trains on it."""

    HEADING = "Tables"
    ABOUT = """Choose a built-in table, or press / and type an expression (s = a ^ b; c = a & b), a
    name with a size (parity:8), or the path of a CSV, Markdown, Logisim or PLA file; → completes a
    path. Check how it was read, then press space to train a new brain on it.

    To make a table by hand, start from one of the right size, such as random:3. Press Enter to go
    into it, and Enter or a click turns an output from 0 to 1 to "don't care" (-). w writes it to a
    file."""
    AUTO_FOCUS = "#builtins"
    BINDINGS = [
        Binding("space", "learn", "Train", tooltip="Train a new brain on this table"),
        TYPE_KEY,
        Binding("enter", "enter", "Edit"),
        Binding("enter", "flip", "Flip"),
        Binding("left", "column(-1)", "Output", key_display="←→"),
        Binding("right", "column(1)", "Next output", show=False),
        Binding("w", "write", "Write file", tooltip="As .csv, .txt (Logisim) or .pla"),
    ]
    problem = ""
    column = 0

    def body(self) -> ComposeResult:
        self.table = six_gates()  # the first in the list
        self.builtins = Rows(lambda n: Text(NAMES[n]), "builtins", "Built in")
        self.builtins.show(len(NAMES))
        self.rows = Rows(self._row, "preview", "Table")
        self.field = CommandField(
            "Press / and type an expression, a file's path, or a name like parity:8",
            "source",
            paths=True,
        )
        with Horizontal(classes="fill"):
            yield self.builtins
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
        return self.rows.has_focus and len(table) <= EDITABLE_ROWS and not table.classes

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("flip", "column"):
            return self._editing
        return self.builtins.has_focus if action == "enter" else True

    def prepare(self) -> None:
        self.format = RowFormat(self.table, self.rows.text_width, self.palette)
        self.rows.caption(self.table.name, "space trains on it")
        self.rows.show(len(self.table), self.format.header)

    def _row(self, index: int) -> Text:
        return self.format.line(
            index, self.column if self._editing and index == self.rows.cursor else None
        )

    def _summary(self, width: int, height: int) -> Text:
        first, *rest = table_summary(self.table)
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
        options: dict[str, Any] = {}
        while True:
            try:
                table = await to_thread(partial(read_table, text, **options))
                break
            except AmbiguousTable as doubt:
                box = "or type the outputs' count or names" if doubt.option == "outputs" else None
                options[doubt.option] = await ask(
                    self, doubt.question, choices=doubt.readings, placeholder=box
                )
                if options[doubt.option] is None:
                    return
            except GatebrainError as error:
                self.problem = str(error)
                self.redraw()
                return
        self.rows.focus()
        self._replace(table)

    @flow
    async def _replace(self, table: Table) -> None:
        if not self.is_draft or await confirm(
            self, "The table you edited is not saved.", "Drop it"
        ):
            self._show(table)

    def _show(self, table: Table) -> None:
        self.table, self.problem, self.column = table, "", 0
        self.session.drafts.pop(DRAFT_FILE, None)
        self.redraw()
        self.rows.move_to(0)

    def action_enter(self) -> None:
        if not self.is_draft:
            self._show(self._chosen_builtin())
        self.set_focus(self.rows)

    def action_column(self, by: int) -> None:
        if self.column + by < 0:
            self.builtins.focus()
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
    async def action_learn(self) -> None:
        work = await to_thread(Work.fresh, self.table, Recipe(seed=self.brain.recipe.seed))
        self.post_message(Open(work, "Train", train=True))
