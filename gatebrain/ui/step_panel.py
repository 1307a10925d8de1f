"""The present step of a lesson, and the lesson's keys."""

from rich.text import Text
from textual import on

from gatebrain.errors import shortened
from gatebrain.ui.palette import ink, pickable
from gatebrain.ui.scene import AWAY_KEYS, Prompt
from gatebrain.ui.themes import palette_of
from gatebrain.ui.widgets.picture import Picture


class LessonPicture(Picture):
    """A part of the lesson's display. A click on a key or a choice does what it says."""

    prompt: Prompt | None = None
    is_here = False

    @on(Picture.Picked)
    def _press(self, event: Picture.Picked) -> None:
        event.stop()
        _, action = event.what
        self.app.call_later(self.app.run_action, action, self.screen)


class StepPanel(LessonPicture):
    """The step's text, and below it the question or how the student is doing."""

    def __init__(self) -> None:
        super().__init__(self._draw, "step", "Lesson")

    def _draw(self, width: int, height: int) -> Text:
        if (prompt := self.prompt) is None:
            return Text()
        palette = palette_of(self.app)
        lines, key = [Text(prompt.text, ink(palette.text))], ink(palette.high, bold=True)
        if prompt.choices:
            choices = []
            for letter, choice in prompt.choices.items():
                style = pickable(ink(palette.text, bold=True), "key", f"app.lesson('{letter}')")
                choices.append(Text.assemble((f"{letter}) ", key), (choice, style)))
            in_a_line = Text("    ").join(choices)
            lines += [in_a_line] if in_a_line.cell_len <= width else choices
        elif prompt.typed is not None:
            lines.append(Text.assemble(("Type a number, then Enter: ", key), f"{prompt.typed}▏"))
        tones = {
            "right": ("✓ ", palette.good),
            "wrong": ("✗ ", palette.bad),
            "surprise": ("✓ Done. A surprise: ", palette.unsure),
            "waiting": ("… ", palette.unsure),
            "help": ("", palette.accent),
        }
        for tone, text in prompt.remarks:
            sign, colour = tones[tone]
            lines.append(Text(sign + text, ink(colour)))
        return Text("\n").join(lines)


class LessonKeys(LessonPicture):
    """The lesson's keys: the footer on the step's screen, and elsewhere the way back."""

    def __init__(self) -> None:
        super().__init__(self._draw, "lesson-keys")

    def _draw(self, width: int, height: int) -> Text:
        if (prompt := self.prompt) is None:
            return Text()
        palette, text = palette_of(self.app), Text(no_wrap=True)
        keys = [
            (key, f"app.lesson('{action}')", label)
            for key, action, label in (prompt.keys if self.is_here else AWAY_KEYS)
        ]
        if not self.is_here:
            waiting = f" {shortened(prompt.title, 34)} waits at step {prompt.step}: "
            text.append(waiting, ink(palette.accent, bold=True))
        else:
            keys.append(("?", "help", "Help"))
            if prompt.choices:
                text.append(f" {' '.join(prompt.choices)}", ink(palette.high, bold=True))
                text.append(" Choose ", ink(palette.text))
        for key, action, label in keys:
            name = {"enter": "Enter", "L": "Shift+L"}.get(key, key)
            text.append(f" {name}", pickable(ink(palette.high, bold=True), "key", action))
            text.append(f" {label} ", pickable(ink(palette.text), "key", action))
        return text
