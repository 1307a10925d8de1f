"""Tables: choose, type, open or edit the table to learn."""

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
from gatebrain.tui.background import in_background
from gatebrain.tui.page import TYPE_KEY, Draft, Page
from gatebrain.tui.session import Work
from gatebrain.tui.widgets.field import CommandField
from gatebrain.tui.widgets.picture import Picture
from gatebrain.tui.widgets.rows import Rows

NAMES = list(BUILTINS)
EDITABLE_ROWS = 1024


class TablesPage(Page):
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
    is_draft = False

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
    def draft(self) -> Draft | None:
        if not self.is_draft:
            return None
        return Draft("the table you edited", "table.csv", partial(to_csv, self.table))

    @property
    def _editing(self) -> bool:
        table = self.table
        return self.rows.has_focus and len(table) <= EDITABLE_ROWS and not table.classes

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("flip", "column"):
            return self._editing
        return self.builtins.has_focus if action == "enter" else True

    def update(self) -> None:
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
            self.host.attempt(self._replace, self._chosen_builtin())

    @on(CommandField.Submitted)
    def _typed(self) -> None:
        if self.field.text:
            self.host.attempt(self._read, self.field.text)

    async def _read(self, text: str) -> None:
        options: dict[str, Any] = {}
        while True:
            try:
                table = await in_background(partial(read_table, text, **options))
                break
            except AmbiguousTable as doubt:
                box = "or type the outputs' count or names" if doubt.option == "outputs" else None
                options[doubt.option] = await self.host.ask(
                    doubt.question, choices=doubt.readings, placeholder=box
                )
                if options[doubt.option] is None:
                    return
            except GatebrainError as error:
                self.problem = str(error)
                return
        await self._replace(table)
        self.rows.focus()

    async def _replace(self, table: Table) -> None:
        if not self.is_draft or await self.host.confirm(
            "The table you edited is not saved.", "Drop it"
        ):
            self._show(table)

    def _show(self, table: Table) -> None:
        self.table, self.problem, self.column, self.is_draft = table, "", 0, False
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
        self.table, self.is_draft = (
            replace(self.table, name=name, targets=targets, source=None),
            True,
        )
        self.redraw()

    def action_write(self) -> None:
        self.host.attempt(self._write, self.table)

    async def _write(self, table: Table) -> None:
        def content(path: Path) -> str:
            kinds = {ending: kind for kind, ending in ENDINGS.items()}
            return WRITERS[kinds.get(path.suffix.lower(), "csv")](table)

        question = "Write this table to which file? End it in .csv, .txt (Logisim) or .pla."
        if path := await self.host.write_file(question, "table.csv", content, ".txt", ".pla"):
            self.table, self.is_draft = (
                replace(table, name=path.name, source=TableSource(str(path))),
                False,
            )

    def action_learn(self) -> None:
        self.host.attempt(self._learn)

    async def _learn(self) -> None:
        recipe = Recipe(seed=self.brain.recipe.seed)
        if await self.host.open_in_train("Train", partial(Work.fresh, self.table, recipe)):
            self.host.pacer.play()
