"""The technical words on the screens, each explained once in glossary.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Definition(NamedTuple):
    """A term, what it means, and the other forms in which it is written."""

    term: str
    meaning: str
    also: tuple[str, ...]

    @property
    def forms(self) -> tuple[str, ...]:
        return (self.term, *self.also)

    @property
    def other_names(self) -> list[str]:
        return [form for form in self.also if form.lower() != self.term.lower()]


@cache
def entries() -> tuple[Definition, ...]:
    """All of them, in alphabetical order."""
    document = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    found = (
        Definition(term, " ".join(entry["means"].split()), tuple(entry.get("also", ())))
        for term, entry in document.items()
    )
    return tuple(sorted(found, key=lambda entry: entry.term.lower()))


def used_in(text: str) -> list[Definition]:
    text = _spaced(text)
    return [entry for entry in entries() if _pattern(entry).search(text)]


def named(typed: str) -> list[Definition]:
    """The entries that `typed` names, then those with a word in their name that it begins."""
    typed = _spaced(typed).lower()
    ranked = []
    for entry in entries():
        forms = [_spaced(form).lower() for form in entry.forms]
        if any(typed in (form, f"{form}s", f"{form}es") for form in forms):
            ranked.append((0, entry))
        elif any(f" {typed}" in f" {form}" for form in forms):
            ranked.append((1, entry))
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]


def search(typed: str) -> list[Definition]:
    """The entries named by `typed`, then those that only mention it."""
    first, typed = named(typed), _spaced(typed).lower()
    return first + [e for e in entries() if e not in first and typed in _spaced(e.meaning).lower()]


def _spaced(text: str) -> str:
    """Hold-out, hold_out and hold out are one word, even across the end of a line."""
    return re.sub(r"[\s_-]+", " ", text).strip()


@cache
def _pattern(entry: Definition) -> re.Pattern[str]:
    forms = (
        f"(?{'i' if form.islower() else ''}:{re.escape(_spaced(form))})" for form in entry.forms
    )
    return re.compile(rf"\b(?:{'|'.join(forms)})(?:e?s)?\b")
