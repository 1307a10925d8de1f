"""lessons: listing the course and the experiments, and checking a lesson file."""

from collections.abc import Iterator
from typing import Any

import click

from gatebrain import files
from gatebrain.cli.common import json_option, say, say_json
from gatebrain.course.experiments import Experiment, experiments
from gatebrain.course.lesson import Lesson, course
from gatebrain.course.staging import checked_lesson
from gatebrain.errors import counted, unknown


@click.command()
@click.argument("name", metavar="[NAME|FILE]", required=False)
@json_option
def lessons(name: str | None, as_json: bool) -> None:
    """List the lessons and experiments, read one, or check a lesson file of your own."""

    known: dict[str, Lesson | Experiment] = {**course(), **experiments()}
    if name is None:
        chosen = list(known.values())
    elif name.lower() in experiments():
        chosen = [known[name.lower()]]
    elif name.replace("-", "").isalpha() and name.lower() not in known and not files.is_file(name):
        raise unknown("lesson", name, known)
    else:
        chosen = [checked_lesson(name)]
    if as_json:
        say_json([_as_json(entry) for entry in chosen])
    elif name is None:
        say("The course: gatebrain app --lesson NAME")
        say(*(f"  {each.name:16} {each.title}" for each in course().values()))
        say("", "Experiments: gatebrain train --recipe NAME")
        say(*(f"  {each.name:16} {each.title}" for each in experiments().values()))
    else:
        entry = chosen[0]
        say(entry.title)
        for text in _sections(entry) if isinstance(entry, Experiment) else _steps(entry):
            say("", *click.wrap_text(text).splitlines())


def _as_json(entry: Lesson | Experiment) -> dict[str, Any]:

    named = {"name": entry.name, "title": entry.title}
    if not isinstance(entry, Experiment):
        return named | {"steps": len(entry.steps), "text": {"About": entry.about}, "recipes": {}}
    recipes = {variant.label: variant.recipe.changes() for variant in entry.variants}
    return named | {"steps": 1, "text": entry.sections, "recipes": recipes}


def _sections(experiment: Experiment) -> Iterator[str]:
    yield from (f"{heading}: {text}" for heading, text in experiment.sections.items())
    yield f"Run it with: gatebrain train --recipe {experiment.name}"


def _steps(lesson: Lesson) -> Iterator[str]:
    for number, step in enumerate(lesson.steps, 1):
        choices = " / ".join(choice.text for choice in step.choices)
        yield f"{number}. ({step.kind}) {step.text} {choices}"
    yield f"{counted(len(lesson.steps), 'step')}. Take it with gatebrain app --lesson."
