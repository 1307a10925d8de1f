"""The options form, built from the recipe's settings and checked as it is typed."""

from typing import Any, NamedTuple

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.suggester import SuggestFromList
from textual.widgets import Label, Select, Static

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError
from gatebrain.recipe import SETTINGS, Recipe
from gatebrain.training.defaults import fill_in
from gatebrain.training.split import DataSplit
from gatebrain.ui.dialogs import Dialog, buttons
from gatebrain.ui.widgets.dropdown import Dropdown
from gatebrain.ui.widgets.field import TextField

BASIC = ("epochs", "learning_rate", "tolerance", "seed")


class Chosen(NamedTuple):
    """The options, and the button that was pressed."""

    recipe: Recipe
    action: str  # "restart", "keep" or "write"


class Options(Dialog[Chosen]):
    """A field for each setting. The advanced ones are hidden until they are asked for."""

    ABOUT = """↑ and ↓ move between the settings, and Ctrl+O shows them all. Enter applies them to \
new weights, and "Keep weights" to the present ones. On a setting marked ▼, Enter or Space opens \
its list. "auto" lets gatebrain choose."""
    BINDINGS = [
        Binding("down", "app.focus_next", "Next"),
        Binding("up", "app.focus_previous", "Previous"),
        Binding("ctrl+o", "more", "More"),
    ]

    def __init__(self, brain: Brain, first: str = "", task: str = "") -> None:
        """A lesson may name the setting to start on, and say what to do, since this covers it."""
        super().__init__()
        self.brain, self.first, self.task_text = brain, first, task
        self.fields: dict[str, TextField | Dropdown] = {}
        self.automatic: dict[str, object] = {}

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Options", "F1 Help"
            names = list(SETTINGS)
            for pair in (names[n : n + 2] for n in range(0, len(names), 2)):
                with Horizontal(classes="settings" if pair[0] in BASIC else "settings advanced"):
                    for name in pair:
                        self.fields[name] = self._field(name)
                        yield Label(name.replace("_", " "))
                        yield self.fields[name]
            yield Static(id="meaning")
            if self.task_text:
                yield Static(Text(f"Lesson: {self.task_text}"), id="task")
            yield Static(classes="problem")
            yield buttons(
                restart="Enter Apply",
                keep="Keep weights",
                more="^o More",
                write="Save recipe",
                cancel="Esc Cancel",
            )

    def _field(self, name: str) -> TextField | Dropdown:
        setting, held = SETTINGS[name], self.brain.recipe.text(name)
        choices = ("true", "false") if isinstance(setting.default, bool) else setting.kind.choices
        if choices:
            return Dropdown(("auto", *choices) if setting.default is None else choices, name, held)
        field = TextField("auto", name, held)
        field.suggester = SuggestFromList(["auto"])
        return field

    def _value(self, name: str) -> Any:
        field, recipe = self.fields[name], self.brain.recipe
        if isinstance(field, Dropdown) and field.text == recipe.text(name):
            return getattr(recipe, name)  # a part of the user's own cannot be read from its name
        return SETTINGS[name].parse(field.text)

    def help_text(self) -> Text:
        text = Text(self.ABOUT)
        for name, setting in SETTINGS.items():
            text.append(f"\n\n{name.replace('_', ' ')}\n", "bold")
            text.append(f"{setting.meaning} It takes {setting.kind.wanted}.")
        return text

    def on_mount(self) -> None:
        self.checked_recipe()
        changed = {self.first} if self.first else self.brain.recipe.changes().keys()
        self.set_class(bool(changed - set(BASIC)), "more")
        if self.first:
            self.call_after_refresh(self.fields[self.first].focus)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        meaning = {
            "restart": "Start again from new weights, with these options.",
            "keep": "Use these options to train the present brain further.",
            "more": "Show or hide the network's shape, its loss and its optimiser.",
            "write": "Write these options to a recipe file.",
        }.get(str(event.widget.id), "")
        if name := next(
            (n for n, field in self.fields.items() if field in event.widget.ancestors_with_self),
            None,
        ):
            setting = SETTINGS[name]
            meaning = f"{setting.meaning} It takes {setting.kind.wanted}."
            if isinstance(self.fields[name], Dropdown):
                meaning = f"{setting.meaning} Enter chooses from a list."
            if name == "activation":
                meaning += " One for each layer comes from a recipe file."
            if setting.name in self.automatic:
                meaning += f" Here, auto is {self.automatic[setting.name]}."
        self.write("#meaning", meaning)

    @on(TextField.Changed)
    @on(Select.Changed)
    def checked_recipe(self) -> Recipe | None:
        values, problems = {}, []
        for name, field in self.fields.items():
            try:
                values[name] = self._value(name)
            except GatebrainError as error:
                problems.append(error)
            field.set_class(name not in values, "wrong")
        try:
            recipe = Recipe(**values)
            table = self.brain.table
            self.automatic = fill_in(table, recipe, DataSplit.of(table, recipe)).chosen
        except GatebrainError as error:
            problems.append(error)
        self.write(".problem", f"✗ {problems[0]}" if problems else "")
        return None if problems else recipe

    def _finish(self, action: str) -> None:
        if recipe := self.checked_recipe():
            self.answer(Chosen(recipe, action))

    @on(TextField.Submitted)
    def action_restart(self) -> None:
        self._finish("restart")

    def action_keep(self) -> None:
        self._finish("keep")

    def action_write(self) -> None:
        self._finish("write")

    def action_more(self) -> None:
        self.toggle_class("more")
        self.call_after_refresh(self.fields["hidden" if self.has_class("more") else "epochs"].focus)
