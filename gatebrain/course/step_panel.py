"""The present step of a lesson, and the lesson's keys."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual import on

from gatebrain.errors import shortened
from gatebrain.ui.palette import ink, pickable
from gatebrain.ui.themes import palette_of
from gatebrain.ui.widgets.picture import Picture

if TYPE_CHECKING:
    from gatebrain.course.attempt import Attempt


class LessonKey(NamedTuple):
    """`action` is one that `Guide.do` knows."""

    key: str
    action: str
    label: str


def lesson_keys(attempt: "Attempt", is_here: bool) -> Iterator[LessonKey]:
    """`is_here` says that the step's own screen is showing."""
    if not is_here:
        yield LessonKey("0", "return", "Return")
    else:
        if attempt.is_done:
            is_last = attempt.index + 1 == len(attempt.lesson.steps)
            yield LessonKey("enter", "next", "Finish" if is_last else "Next")
        elif attempt.wants_number:
            yield LessonKey("enter", "check", "Check")
        if attempt.next_help:
            yield LessonKey("h", "help", attempt.next_help)
        if attempt.index:
            yield LessonKey("z", "back", "Back")
        if not attempt.is_done:
            yield LessonKey("j", "skip", "Skip")
        yield LessonKey("r", "reset", "Reset step")
    yield LessonKey("L", "leave", "Leave")


class LessonPicture(Picture):
    """A part of the lesson's display. A click on a key or a choice does what it says."""

    attempt: "Attempt | None" = None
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
        if (attempt := self.attempt) is None:
            return Text()
        palette = palette_of(self.app)
        lines, key = [Text(attempt.text, ink(palette.text))], ink(palette.high, bold=True)
        if attempt.wants_choice:
            choices = []
            for letter, choice in attempt.open_choices.items():
                style = pickable(ink(palette.text, bold=True), "key", f"app.lesson('{letter}')")
                choices.append(Text.assemble((f"{letter}) ", key), (choice.text, style)))
            in_a_line = Text("    ").join(choices)
            lines += [in_a_line] if in_a_line.cell_len <= width else choices
        elif attempt.wants_number:
            lines.append(Text.assemble(("Type a number, then Enter: ", key), f"{attempt.typed}▏"))
        tones = {
            "right": ("✓ ", palette.good),
            "wrong": ("✗ ", palette.bad),
            "surprise": ("✓ Done. A surprise: ", palette.unsure),
            "waiting": ("… ", palette.unsure),
            "help": ("", palette.accent),
        }
        for tone, text in attempt.remarks:
            sign, colour = tones[tone]
            lines.append(Text(sign + text, ink(colour)))
        return Text("\n").join(lines)


class LessonKeys(LessonPicture):
    """On the step's screen it takes the footer's place. Elsewhere it shows the way back."""

    def __init__(self) -> None:
        super().__init__(self._draw, "lesson-keys")

    def _draw(self, width: int, height: int) -> Text:
        if (attempt := self.attempt) is None:
            return Text()
        palette, text = palette_of(self.app), Text(no_wrap=True)
        keys = [
            (k.key, f"app.lesson('{k.action}')", k.label)
            for k in lesson_keys(attempt, self.is_here)
        ]
        if not self.is_here:
            waiting = f" {shortened(attempt.lesson.title, 34)} waits at step {attempt.index + 1}: "
            text.append(waiting, ink(palette.accent, bold=True))
        else:
            keys.append(("?", "help", "Help"))
            if attempt.wants_choice:
                text.append(f" {' '.join(attempt.open_choices)}", ink(palette.high, bold=True))
                text.append(" Choose ", ink(palette.text))
        for key, action, label in keys:
            name = {"enter": "Enter", "L": "Shift+L"}.get(key, key)
            text.append(f" {name}", pickable(ink(palette.high, bold=True), "key", action))
            text.append(f" {label} ", pickable(ink(palette.text), "key", action))
        return text
