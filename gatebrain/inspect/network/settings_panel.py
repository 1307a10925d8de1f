"""The panel of settings: a column beside the picture or, in a small terminal, lines below it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError
from gatebrain.inspect.network.settings import CONTROLS, LIVE, Choice, Control, Setup
from gatebrain.recipe import Recipe
from gatebrain.tables.table import Table
from gatebrain.training.defaults import fill_in
from gatebrain.training.split import DataSplit
from gatebrain.ui.palette import Palette, ink, pickable
from gatebrain.ui.widgets.bars import wrapped

SELF_EXPLAINING = ("table", "activation")  # their values need no title


class Shown(NamedTuple):
    """A brain's settings, and what was chosen for those on auto. The rescue may change that."""

    setup: Setup
    hidden: tuple[int, ...]
    learning_rate: float | None
    l2: float

    @classmethod
    def of(cls, brain: Brain) -> "Shown":
        rate = brain.checkpoint.progress.rate if brain.checkpoint else None
        rate = rate or brain.recipe.learning_rate or _usual_rate(brain.table, brain.recipe)
        return cls(
            Setup.of(brain), brain.shape[1:-1], rate and float(f"{rate:.2g}"), brain.preset_l2
        )


@lru_cache(maxsize=1)  # it is asked for with every frame of training
def settings_text(
    shown: Shown, cursor: Control | None, palette: Palette, width: int, is_beside: bool
) -> Text:
    panel = SettingsPanel(shown, cursor, palette)
    if is_beside:
        return panel.beside(width)
    return panel.below(width) if cursor else panel.closed(width)


class SettingsPanel:
    """The settings, drawn. `cursor` is the control that the arrows change, if any."""

    def __init__(self, shown: Shown, cursor: Control | None, palette: Palette) -> None:
        self.shown, self.setup, self.cursor, self.palette = shown, shown.setup, cursor, palette
        self.key, self.muted = ink(palette.high, bold=True), ink(palette.muted)

    def closed(self, width: int) -> Text:
        """One line, with the present values that fit. Those that the user chose come first."""
        facts = []
        for control in CONTROLS:
            chosen = (choice for choice in control.choices(self.setup) if choice.is_on)
            value = " ".join(self._label(control, choice) for choice in chosen)
            if control.name in SELF_EXPLAINING:
                facts.append(value)
            elif value not in ("0", "auto 0", "none") or control.name == "hidden":
                facts.append(f"{control.title} {value}")
        line = self._button("o", "Settings", "open")
        while facts and line.cell_len + cell_len(" · ".join(facts)) >= width:
            facts.remove(next((fact for fact in facts if " auto " in fact), facts[0]))
        line.append(" " + " · ".join(facts), pickable(self.muted, "open"))
        return line

    def below(self, width: int) -> Text:
        """Every choice, on five lines. They keep their places, so that the mouse can find them."""
        groups = [Text.assemble(self._title(c), *self._chips(c), " ") for c in CONTROLS]
        data, noise, hold_out, features, activation, hidden, rate, penalty = groups
        more = Text(" ") + self._button("^o", "More", "more")
        lines = [data, more], [noise, hold_out], [features, activation], [hidden], [rate, penalty]
        return Text("\n").join(part for line in lines for part in wrapped(line, width))

    def beside(self, width: int) -> Text:
        lines = []
        for control in CONTROLS:
            title = self._title(control)
            if control.name in LIVE:
                title.append("  acts as it trains", self.muted)
            chips = wrapped(self._chips(control), width - 2)
            lines += [title, *(Text("  ") + line for line in chips), Text()]
        lines.append(self._button("o", "Use the arrows" if not self.cursor else "Done", "open"))
        lines.append(self._button("^o", "More", "more"))
        return Text("\n").join(lines)

    def _button(self, key: str, label: str, *what: object) -> Text:
        return Text.assemble(
            (f" {key}", pickable(self.key, *what)),
            (f" {label} ", pickable(ink(self.palette.text), *what)),
        )

    def _title(self, control: Control) -> Text:
        is_here = control is self.cursor
        colour = self.palette.accent if is_here else self.palette.text
        return Text.assemble(
            ("▸" if is_here else " ", ink(self.palette.accent)),
            (control.key, pickable(self.key, "step", control.name)),
            (f" {control.title}", pickable(ink(colour, bold=True), "step", control.name)),
        )

    def _chips(self, control: Control) -> Iterator[Text]:
        for place, choice in enumerate(control.choices(self.setup)):
            label, style = self._label(control, choice), self.muted
            if choice.is_on:
                label, style = f"[{label}]", self.palette.selected
            yield Text.assemble(" ", (label, pickable(style, "choose", control.name, place)))
        if control.name == "hidden":
            for noun in ("neurons", "layers"):
                yield Text.assemble(
                    (" − ", pickable(self.key, noun, -1)),
                    (noun, self.muted),
                    (" + ", pickable(self.key, noun, 1)),
                )

    def _label(self, control: Control, choice: Choice) -> str:
        if choice.label != "auto" or not choice.is_on:
            return choice.label
        value = getattr(self.shown, control.name)
        return "auto" if value is None else f"auto {control.label(value)}"


@lru_cache(maxsize=1)
def _usual_rate(table: Table, recipe: Recipe) -> float | None:
    try:
        return fill_in(table, recipe, DataSplit.of(table, recipe)).rate
    except GatebrainError:  # it cannot be trained, as when its optimiser is a user's own
        return None
