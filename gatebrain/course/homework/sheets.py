"""A class's homework as files: a Markdown sheet and key each, and pages to print."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from markdown_it import MarkdownIt
from pathvalidate import sanitize_filename

from gatebrain.course.homework.problems import RATE, Homework, class_set
from gatebrain.course.marking.roster import MAX_STUDENTS
from gatebrain.inspect.backprop.explanation import number
from gatebrain.inspect.backprop.worksheet import escaped
from gatebrain.tables.spreadsheet import csv_text, unmarked

DIAGRAM = """\
                 ┌───────────┐
A = {a} ── {wa1} ──→│    h1     │
B = {b} ── {wb1} ──→│ bias {b1} ├── {v1} ──┐   ┌───────────┐
                 └───────────┘          └──→│    out    │
                 ┌───────────┐          ┌──→│ bias {b3} │
A = {a} ── {wa2} ──→│    h2     ├── {v2} ──┘   └───────────┘
B = {b} ── {wb2} ──→│ bias {b2} │              target t = {t}
                 └───────────┘"""
PARTS = {
    "Forward": "A neuron's sum is z = Σ weight·input + bias. A hidden neuron passes on "
    "a = relu(z): that is z if z is positive, and 0 if not. The network's answer is z(out).",
    "The error": "E = (z(out) - t)².",
    "Backward": "δ is how fast E changes with a neuron's sum. δ(out) = 2·(z(out) - t). For a "
    "hidden neuron, δ = its weight to out · δ(out) · slope, where the slope is 1 if its z is "
    "positive, and 0 if not.",
    "Three gradients": "dE/dw = δ of the neuron that w goes into · the value that goes through w.",
    "The update": f"new w = w - {RATE}·dE/dw.",
}
PAGE = """\
<!doctype html>
<meta charset="utf-8">
<title>{title}</title>
<style>
body {{ font: 10.5pt/1.3 sans-serif; max-width: 46em; margin: 1em auto; }}
section {{ break-after: page; }}
h1 {{ font-size: 15pt; }} h2 {{ font-size: 11pt; margin: 0.8em 0 0; }} p {{ margin: 0.2em 0; }}
pre {{ margin: 0.3em 0; line-height: 1.9; }}
code {{ font: inherit; font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace; }}
pre:first-of-type {{ line-height: 1.15; margin: 0.8em 0; }}
</style>
{sections}
"""


def class_files(sheets: list[Homework], seed: int) -> dict[str, str]:
    """By their paths. Nothing under sheets/ holds the seed or an answer."""
    blank = [sheet_text(sheet) for sheet in sheets]
    keys = [sheet_text(sheet, seed) for sheet in sheets]
    contents = {
        "sheets/all.html": _printable("Homework", blank),
        "keys/all.html": _printable("Keys", keys),
        "keys/all.csv": _answers_csv(sheets),
    }
    for name, sheet, key in zip(_file_names(sheets), blank, keys):
        contents |= {f"sheets/{name}": sheet, f"keys/{name}": key}
    return contents


def files_written_in(folder: Path) -> dict[str, str]:
    """What an earlier class set there held, made again from the names and the seed in its keys."""
    try:
        answers = (folder / "keys/all.csv").read_text("utf-8-sig")
        seed = re.search(r"--seed (-?\d+)</code>", (folder / "keys/all.html").read_text("utf-8"))
        students = [unmarked(row[0]) for row in csv.reader(answers.splitlines()) if row][1:]
    except (OSError, ValueError, csv.Error):
        return {}
    if not (seed and students):
        return {}
    return class_files(class_set(students[:MAX_STUDENTS], int(seed[1])), int(seed[1]))


def sheet_text(sheet: Homework, seed: int | None = None) -> str:
    """Given the class's seed, it is the key."""
    title = "One step of learning" if seed is None else "Key"
    blocks = [
        f"# {title}: {escaped(sheet.student)}",
        "This network is to learn XOR. The numbers on the arrows are its weights. Work out one "
        "step on the row that is shown. Every answer is an exact decimal, so do not round.",
        _as_code(_diagram(sheet).splitlines()),
    ]
    count = 0
    for (heading, rule), part in zip(PARTS.items(), sheet.parts):
        lines = []
        for line in part:
            count += 1
            lines.append(
                f"{count:2}. {line.name:15} = {'_' * 12}" if seed is None else f"{count:2}. {line}"
            )
        blocks += [f"## {heading}", escaped(rule), _as_code(lines)]
    if seed is not None:
        blocks.append(f"Made with `--seed {seed}`.")
    return "\n\n".join(blocks) + "\n"


def _diagram(sheet: Homework) -> str:
    hidden, output = sheet.step.brain.network.layers
    names = ["wa1", "wb1", "wa2", "wb2", "b1", "b2", "v1", "v2", "b3"]
    weights = [*hidden.weights.flat, *hidden.biases.flat, *output.weights.flat, *output.biases.flat]
    (a, b), (t,) = sheet.step.example.inputs.ravel(), sheet.step.example.targets.ravel()
    given = {name: f"{weight:+.1f}" for name, weight in zip(names, weights)}
    return DIAGRAM.format(a=number(a), b=number(b), t=number(t), **given)


def _as_code(lines: Iterable[str]) -> str:
    return "\n".join(f"    {line}" for line in lines)


def _printable(title: str, texts: list[str]) -> str:
    markdown = MarkdownIt("commonmark", {"html": False})
    sections = "".join(f"<section>\n{markdown.render(text)}</section>\n" for text in texts)
    return PAGE.format(title=title, sections=sections)


def _answers_csv(sheets: list[Homework]) -> str:
    header = ["student", *range(1, len(sheets[0].blanks) + 1)]
    rows = ([sheet.student, *(line.value for line in sheet.blanks)] for sheet in sheets)
    return csv_text([header, *rows])


def _file_names(sheets: list[Homework]) -> list[str]:
    """Different from one another, also where letter case is ignored."""
    names: dict[str, str] = {}
    for sheet in sheets:
        stem = sanitize_filename(sheet.student, "-", "universal", max_len=100).strip(". ") or "-"
        name, copy = f"{stem}.md", 1
        while name.casefold() in names:
            copy += 1
            name = f"{stem}-{copy}.md"
        names[name.casefold()] = name
    return list(names.values())
