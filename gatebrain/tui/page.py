"""What every screen has: the header, the footer, help, and the keys that mean the same on all."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, cast

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen

from gatebrain.brains.brain import Brain
from gatebrain.display.palette import Palette, ink, pickable
from gatebrain.errors import shortened
from gatebrain.recipe import MAX_SEED, Recipe
from gatebrain.tui.background import in_background
from gatebrain.tui.pages import DESTINATIONS
from gatebrain.tui.session import Session, Work
from gatebrain.tui.widgets.picture import Drawn, Picture

if TYPE_CHECKING:
    from gatebrain.tui.app import Gatebrain

TRAIN_KEYS = [
    Binding("space", "train", "Train", tooltip="Train this brain, or train it further"),
    Binding("space", "pause", "Pause"),
]
STEP_KEY = Binding("s", "step", "Step", tooltip="Train for one epoch")
RESTART_KEY = Binding("r", "restart", "Restart", tooltip="Start again from the same seed")
SPEED_KEYS = [
    Binding("plus,equals_sign", "speed(1)", "Faster", key_display="+"),
    Binding("minus", "speed(-1)", "Slower", key_display="-"),
]
UNDO_KEYS = [
    Binding("u", "undo", "Undo", tooltip="Bring back the brain before this one"),
    Binding("U,ctrl+y", "redo", "Redo", key_display="U", tooltip="Take back an undo"),
]
TYPE_KEY = Binding("slash", "type", "Type", tooltip="Type in the box")


def hidden(*bindings: Binding) -> list[Binding]:
    """Keys that work and are in the help, but do not crowd the footer."""
    return [replace(binding, show=False) for binding in bindings]


class Draft(NamedTuple):
    """Something that the user has made on a screen and not saved."""

    description: str
    file_name: str
    content: Callable[[], str]


class Page(Screen[None]):
    HEADING: ClassVar[str] = ""
    ABOUT: ClassVar[str] = ""
    BINDINGS = [
        Binding("question_mark", "help", "Help"),
        Binding("f1", "help", "Help"),  # for when ? would be typed into a box
        Binding("escape", "app.go('menu')", "Menu"),
        *hidden(
            *(
                Binding(d.key, f"app.go('{d.name}')", d.title, tooltip=d.about)
                for d in DESTINATIONS
            ),
            Binding("ctrl+s", "app.go('save')", "Save"),
            Binding("t", "app.switch_theme", "Theme", tooltip="Switch between dark and light"),
            Binding("q", "app.quit", "Quit"),
        ),
    ]

    def __init__(self) -> None:
        super().__init__()
        # Changes only together with `update`, so a repaint never meets state from another brain.
        self.brain: Brain = self.session.brain

    @property
    def host(self) -> "Gatebrain":
        return cast("Gatebrain", self.app)

    @property
    def session(self) -> Session:
        return self.host.session

    @property
    def palette(self) -> Palette:
        return self.host.palette

    @property
    def draft(self) -> Draft | None:
        return None

    @property
    def is_typing(self) -> bool:
        return self.focused is not None and self.focused.check_consume_key("a", "a")

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def update(self) -> None:
        """Bring the screen's own state into line with the session, just before it is drawn."""

    def compose(self) -> ComposeResult:
        self.host.pages[self.HEADING] = self
        yield Picture(self._header, "header")
        yield from self.body()
        yield Picture(self._footer, "footer")

    def redraw(self) -> None:
        if self.is_mounted and self.children:
            self.brain = self.session.brain
            self.update()
            for widget in self.query(Drawn):
                widget.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_descendant_focus(self) -> None:
        self.redraw()

    def standing(self) -> tuple[list[str], Text]:
        """For the header: facts that may be dropped for room, and a state that always shows."""
        brain, work, palette = self.brain, self.session.work, self.palette
        state = f"training {brain.score}" if self.host.pacer.playing else brain.state
        if work.edited and work.run is None and not brain.learned:
            state = f"edited {brain.score}"
        ending = Text.assemble(
            (state, ink(palette.good if brain.learned else palette.unsure, bold=True))
        )
        if self.session.is_unsaved(work):
            ending.append(" · unsaved")
        name = shortened(work.name or brain.table.name, 24)
        return [name, brain.shape_text, f"seed {brain.recipe.seed}"], ending

    def _header(self, width: int, height: int) -> Text:
        title = Text.assemble((" gatebrain", ink(self.palette.accent, bold=True)))
        if self.HEADING:
            title.append(f" › {self.HEADING}")
        facts, state = self.standing()
        room = width - title.cell_len - state.cell_len - 1
        while facts and cell_len(" · ".join(facts)) + 5 > room:
            facts.pop()
        middle = "".join(f"{fact} · " for fact in facts)
        return Text.assemble(title, " " * (room - cell_len(middle)), middle, state, no_wrap=True)

    def commands(self) -> Iterator[tuple[Binding, Callable[[], Any]]]:
        """The keys that work now, this screen's own first, each with a way to run it."""
        common = {binding.action for binding in Page.BINDINGS if isinstance(binding, Binding)}
        seen = {"type"} if self.is_typing else set()
        for node, binding, enabled, _ in sorted(
            self.active_bindings.values(), key=lambda a: a.binding.action in common
        ):
            ours = binding.show or binding.tooltip or binding.action in common
            if enabled and ours and node is not self.app and binding.action not in seen:
                seen.add(binding.action)
                yield binding, partial(self.app.run_action, binding.action, node)

    def _footer(self, width: int, height: int) -> Text:
        """Wraps where Textual's own footer would cut keys off."""
        text, used = Text(), 0
        for binding, _ in self.commands():
            if binding.show:
                key, label = f" {self.app.get_key_display(binding)}", f" {binding.description} "
                if used and used + len(key + label) > width:
                    text, used = text.append("\n"), 0
                used += len(key + label)
                text.append(key, pickable(ink(self.palette.high, bold=True), "key", binding.action))
                text.append(label, pickable(ink(self.palette.text), "key", binding.action))
        return text

    async def on_picture_picked(self, event: Picture.Picked) -> None:
        if event.what[0] == "key":
            for binding, run in list(self.commands()):
                if binding.action == event.what[1]:
                    await run()

    def action_help(self) -> None:
        from gatebrain.tui.dialogs import Help

        text = Text("\n\n".join(" ".join(part.split()) for part in self.ABOUT.split("\n\n")) + "\n")
        keys = [(self.app.get_key_display(b), b.description, b.tooltip) for b, _ in self.commands()]
        for key, name, meaning in [
            *keys,
            ("^p", "Commands", "Search everything that can be done here"),
        ]:
            text.append(f"\n{key:>7}  ", ink(self.palette.high, bold=True)).append(f"{name:13}")
            text.append(meaning, ink(self.palette.muted))
        self.app.push_screen(Help(self.HEADING or "gatebrain", text))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("train", "pause"):
            return self.host.pacer.playing == (action == "pause")
        return {"undo": self.session.can_undo, "redo": self.session.can_redo}.get(action, True)

    def action_type(self) -> None:
        self.set_focus(self.query("CommandField").first())

    def action_train(self) -> None:
        self.host.pacer.play()
        self.redraw()

    def action_pause(self) -> None:
        self.host.pacer.pause()
        self.redraw()

    def action_step(self) -> None:
        self.host.pacer.step()

    def action_speed(self, direction: int) -> None:
        self.host.pacer.change_speed(direction)
        self.redraw()

    def action_undo(self) -> None:
        self.session.undo()
        self.redraw()

    def action_redo(self) -> None:
        self.session.redo()
        self.redraw()

    def action_restart(self, next_seed: int = 0) -> None:
        recipe = self.brain.recipe
        self.host.attempt(
            self.restart, recipe.but({"seed": (recipe.seed + next_seed) % (MAX_SEED + 1)})
        )

    async def restart(self, recipe: Recipe) -> None:
        """New weights, which train at once only if the old ones were training."""
        work = await in_background(Work.fresh, self.brain.table, recipe)
        if await self.host.may_replace_brain("Restart"):
            was_playing = self.host.pacer.playing
            self.session.restart(work)
            if was_playing:
                self.host.pacer.play()
