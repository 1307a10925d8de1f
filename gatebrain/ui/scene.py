"""What a lesson's step shows, as plain values. The course fills them in for the screens."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from gatebrain.brains.brain import Brain


@dataclass(frozen=True, eq=False)
class Scene:
    """What a step puts on stage. A page is given it once, as the step starts."""

    destination: str  # the screen, such as "inspect"
    view: str  # the part of that screen, such as "hidden-space"
    speed: float | None = None  # epochs a second
    option: str = ""  # the setting that Options opens on
    page: int = 0  # of Backprop's explanation, from 0
    row: int | None = None
    weight: Any = None  # a Weight, as Inspect knows them
    circuit: Callable[[Brain], Any] | None = None  # makes its LiveCircuit, of that brain's gates


class Remark(NamedTuple):
    """A sentence below the step's text."""

    tone: Literal["right", "wrong", "surprise", "waiting", "help"]
    text: str


class LessonKey(NamedTuple):
    """A key on the lesson's bottom line, and the action that it asks of the guide."""

    key: str
    action: str
    label: str


AWAY_KEYS = (LessonKey("0", "return", "Return"), LessonKey("L", "leave", "Leave"))


class Prompt(NamedTuple):
    """What the lesson says to the student at this moment."""

    title: str
    step: int  # from 1
    steps: int
    text: str
    is_reading: bool  # there is nothing to do but read
    choices: dict[str, str]  # by letter, while a question is waiting
    typed: str | None  # the answer so far, while a number is wanted
    remarks: list[Remark]
    keys: list[LessonKey]
