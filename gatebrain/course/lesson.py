"""A lesson as its TOML file gives it: a list of steps. docs/lessons.md describes the form."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from gatebrain import files
from gatebrain.course.goals import Goal
from gatebrain.errors import GatebrainError, printable, quoted, unknown
from gatebrain.inspect.views import VIEW_NAMES
from gatebrain.recipe import SETTINGS

FORMAT = 1
MAX_STEPS = 200
Words = Annotated[str, Meta(max_length=450)]  # six lines, which leaves the pictures some room
Count = Annotated[int, Meta(ge=0)]
PAGES = ("train", "query", "circuits")


class Change(Struct, kw_only=True, forbid_unknown_fields=True):
    """What is done to the brain and the circuit, in this order."""

    text: Words
    recipe: dict[str, Any] | None = None  # new weights; without a table, the rest is as before
    weights: dict[str, list[float]] = {}  # by neuron: its weights, then its bias
    train: bool | Count = False  # to the end, or for so many epochs
    rewind: Count | None = None
    off: list[str] = []
    apply: bool = False  # one step of backpropagation on the row
    inputs: str = ""
    clocks: Annotated[int, Meta(ge=0, le=1000)] = 0


class Choice(Struct, forbid_unknown_fields=True):
    """One answer to a question, and what is said to a student who picks it."""

    text: Annotated[str, Meta(max_length=70)]
    reply: Words
    right: bool = False


class LessonStep(Change, kw_only=True):
    """One step of a lesson: a goal to meet, a choice to make, a number to work out, or reading."""

    screen: str
    row: str = ""
    circuit: str = ""
    weight: str = ""  # the one that is chosen, by its name on screen
    option: str = ""  # the setting that Options opens on
    page: Count = 1  # of Backprop
    speed: Annotated[float, Meta(ge=1, le=1000)] | None = None
    goal: Goal | None = None
    choices: Annotated[list[Choice], Meta(max_length=3)] = []
    then: Words = ""  # how to run what was predicted
    answer: float | None = None
    within: Annotated[float, Meta(ge=0)] = 0.005
    hint: Words = ""
    solution: Change | None = None
    done: Words = ""

    @property
    def kind(self) -> str:
        if self.choices:
            return "predict"
        return "do" if self.goal else "read" if self.answer is None else "work out"

    @property
    def destination(self) -> str:
        return self.screen if self.screen in PAGES else "inspect"


class _LessonFile(Struct, forbid_unknown_fields=True):
    """The whole file, before its steps are looked at one by one."""

    title: Annotated[str, Meta(min_length=1, max_length=50)]
    step: Annotated[list[dict[str, Any]], Meta(min_length=1, max_length=MAX_STEPS)]
    about: Words = ""
    format: int | str = FORMAT


class Lesson(NamedTuple):
    """A list of steps. `name` is a built-in lesson's, or else the full path of the file."""

    name: str
    title: str
    about: str
    steps: tuple[LessonStep, ...]
    path: Path

    def error_at(self, index: int, cause: object) -> GatebrainError:
        return _error_at(self.path, index, cause)


def _error_at(path: Path, index: int, cause: object) -> GatebrainError:
    return GatebrainError(f"{path.name}, step {index + 1}: {cause}")


def read_lesson(path: Path, name: str | None = None) -> Lesson:
    """Only a built-in lesson has a `name`. It is UTF-8, which spares the detector's 25 MB."""
    text = path.read_text("utf-8") if name else files.read_text(path, limit=files.MEGABYTE)
    try:
        document = _tidied(tomllib.loads(text))
        if document.get("format", FORMAT) not in (FORMAT, str(FORMAT)):
            raise GatebrainError(
                f"{path.name} has format {quoted(document['format'])}, and this gatebrain reads "
                f"format {FORMAT}. A newer gatebrain may open it."
            )
        whole = msgspec.convert(document, _LessonFile)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise GatebrainError(f"{path.name} is not a lesson: {_plain(error)}") from None
    steps: list[LessonStep] = []
    lasting = {"screen": "network"}  # these hold until a later step changes them
    for index, fields in enumerate(whole.step):
        if isinstance(fields.get("recipe"), dict) and "table" in fields["recipe"]:
            lasting.pop("row", None)
        lasting |= {key: fields[key] for key in ("screen", "row", "circuit") if key in fields}
        try:
            steps.append(_checked(msgspec.convert(lasting | fields, LessonStep)))
        except (msgspec.ValidationError, GatebrainError) as error:
            raise _error_at(path, index, _plain(error)) from None
    return Lesson(name or str(path.resolve()), whole.title, whole.about, tuple(steps), path)


def _tidied(value: Any, key: str = "") -> Any:
    """Sentences are wrapped for the screen, and may hold nothing that a terminal would obey."""
    if isinstance(value, dict):
        return {
            name: item if name == "recipe" else _tidied(item, name) for name, item in value.items()
        }
    if isinstance(value, list):
        return [_tidied(item) for item in value]
    return (
        printable(" ".join(value.split())) if isinstance(value, str) and key != "circuit" else value
    )


def _plain(error: Exception) -> str:
    """msgspec's message, without its notation for places."""
    return (
        str(error)
        .replace("Object contains ", "")
        .replace("Object ", "")
        .replace(" - at `$.", " in `")
        .replace("`$", "`")
    )


def _checked(step: LessonStep) -> LessonStep:
    step.screen = step.screen.lower().replace(" ", "-")
    if step.screen not in PAGES + VIEW_NAMES:
        raise unknown("screen", step.screen, PAGES + VIEW_NAMES)
    if step.option and step.option not in SETTINGS:
        raise unknown("option", step.option, SETTINGS)
    if not step.text:
        raise GatebrainError("its text is empty.")
    if step.choices and sum(choice.right for choice in step.choices) != 1:
        raise GatebrainError("exactly one of the choices must have right = true.")
    if step.answer is not None and (step.choices or step.goal):
        raise GatebrainError("a step with an answer cannot also have choices or a goal.")
    if step.answer is not None and not abs(step.answer) < 1e12:
        raise GatebrainError("the answer must be an ordinary number.")
    if step.goal and not step.solution:
        raise GatebrainError("a goal needs a solution, which is used when the step is skipped.")
    if step.goal and step.choices and not step.then:
        raise GatebrainError('a prediction with a goal needs "then", to say how to run it.')
    return step


@cache
def course() -> dict[str, Lesson]:
    """The built-in lessons in order. Their files are named like 01-neuron.toml."""
    paths = sorted((Path(__file__).parent / "lessons").glob("*.toml"))
    return {path.stem[3:]: read_lesson(path, path.stem[3:]) for path in paths}


def find_lesson(name: str) -> Lesson:
    """A lesson of the course by its name or number, else a file."""
    numbered = {str(n): lesson for n, lesson in enumerate(course().values(), 1)}
    if found := (course() | numbered).get(name.lower()):
        return found
    if files.is_file(path := files.expand(name)):
        return read_lesson(path)
    if path.suffix:
        raise GatebrainError(f"There is no lesson file {path}.")
    raise unknown("lesson", name, course())
