"""check, on circuits."""

from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import click

from gatebrain import files
from gatebrain.circuits.reports import assignments
from gatebrain.cli.common import BAD_INPUT, FAILED, note, say, say_json
from gatebrain.course.lesson import find_lesson
from gatebrain.course.marking.allowed_parts import parse_parts
from gatebrain.course.marking.answer_key import AnswerKey, Key, lesson_key, read_key
from gatebrain.course.marking.design_mark import Mark, Wrong
from gatebrain.course.marking.designs import keys_in, mark_designs, named_entries, roster_entries
from gatebrain.errors import GatebrainError, counted, shortened
from gatebrain.tables.spreadsheet import csv_text


def check_designs(
    names: list[str],
    roster: str | None,
    against: tuple[str, ...],
    lesson: str | None,
    parts: str | None,
    choices: dict[str, Any],
    form: str,
) -> int:
    """Print the marks as "text", "csv" or "json", and return the exit status."""
    allowed = None if parts is None else parse_parts(parts)
    usual = _usual_key(against, lesson, choices)
    if roster is not None:
        entries = roster_entries(files.expand(roster), usual is not None)
    elif usual is not None:
        entries = named_entries(names)
    else:
        raise GatebrainError("Say what is wanted, as in: check */Mux.hdl --against Mux.cmp")
    marks = []
    for mark in mark_designs(entries, keys_in(entries[0].root, usual, choices), allowed):
        marks.append(mark)
        if form == "text":
            say(_line(mark))
    if form == "json":
        say_json(list(map(asdict, marks)))
    elif form == "csv":
        click.echo(_marks_csv(marks), nl=False)
    passes = sum(mark.passed for mark in marks)
    note(f"{passes:,} of {counted(len(marks), 'design')} passed, on ideal gates.")
    if any(mark.error for mark in marks):
        return BAD_INPUT
    return 0 if passes == len(marks) else FAILED


def _usual_key(against: tuple[str, ...], lesson: str | None, choices: dict[str, Any]) -> Key | None:
    if len(against) + (lesson is not None) > 1:
        raise GatebrainError("Give one --against or one --lesson: designs have one target.")
    if against:
        key = read_key(against[0], Path(), choices)
        if isinstance(key, AnswerKey) and key.outputs and "outputs" not in choices:
            outputs = shortened(", ".join(key.outputs), 200)
            note(f"Outputs of {key.name}: {outputs}. If that is wrong, give --outputs.")
        return key
    if lesson is None:
        return None
    own = lesson_key(find_lesson(lesson))
    pins = ", ".join(map(str, own.target.pins))
    note(f"Marked against the lesson's {own.name}, whose pins are {pins}.")
    return own


def _line(mark: Mark) -> str:
    facts = ["passed" if mark.passed else "error" if mark.error else "failed"]
    if mark.rows is not None:
        facts.append(f"{mark.rows_right:,}/{mark.rows:,} rows")
    if mark.gates is not None:
        facts.append(counted(mark.gates, "gate"))
    sentences = [f"{mark.circuit}: {', '.join(facts)}.", mark.error]
    if mark.wrong:
        sentences.append(f"First wrong: {_wrong_text(mark.wrong)}.")
    if mark.not_allowed:
        sentences.append(f"Not allowed: {', '.join(mark.not_allowed)}.")
    sentences.append(mark.lacking)
    if mark.same_as is not None:
        caveat = ", as honest answers this small often are" if mark.small else ""
        sentences.append(f"Its gates are the same as in {mark.same_as}{caveat}.")
    sentences += [f"Note: {text}" for text in mark.notes]
    return " ".join(filter(None, sentences)).replace("\n", " ")


def _wrong_text(wrong: Wrong) -> str:
    place = f"row {wrong.row}" + (f", time {wrong.time}" if wrong.time else "")
    outputs = []
    for name, got in wrong.got.items():
        given = f"but {got}" if isinstance(got, str) else f"got {got}"
        outputs.append(f"wanted {name}={wrong.wanted[name]}, {given}")
    inputs = f" ({assignments(wrong.inputs)})" if wrong.inputs else ""
    return f"{place}{inputs}: {'; '.join(outputs) or 'it never settles'}"


def _marks_csv(marks: list[Mark]) -> str:
    lines: list[list[Any]] = [[field.name for field in fields(Mark)]]
    for mark in marks:
        cells = asdict(mark) | {
            "wrong": mark.wrong and _wrong_text(mark.wrong),
            "not_allowed": "; ".join(mark.not_allowed),
            "notes": " ".join(mark.notes),
        }
        lines.append(list(cells.values()))
    return csv_text(lines)
