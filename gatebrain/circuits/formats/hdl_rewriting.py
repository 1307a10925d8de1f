"""Writing changes into an HDL file's text, and leaving its comments and its layout as they are."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from gatebrain.circuits.formats.hdl_syntax import COMMENT, NAME, Port, Statement, parse_hdl

INDENT = "    "
_HEAD = re.compile(
    rf"\s*CHIP\s*(?P<name>{NAME})\s*\{{(?P<start>)"
    r"(?:\s*IN\b(?P<IN>[^;]*);)?(?P<middle>)(?:\s*OUT\b(?P<OUT>[^;]*);)?"
)
_TAIL = re.compile(r"(?:(?<![\w.-])CLOCKED(?:\s[^;()]*)?;\s*)?\}\s*$")  # what follows the parts

Patch = tuple[int, int, str]  # from where, to where, and what goes there
Revision = tuple[int | None, Statement]  # a part, and which of the old ones it was, if any


def blank_chip(name: str) -> str:
    return f"CHIP {name} {{\n{INDENT}PARTS:\n}}\n"


def statement_text(part: Statement) -> str:
    return f"{part.chip}({', '.join(map(str, part.connections))});"


def rewritten(
    text: str,
    source: str,
    name: str,
    ports: tuple[Sequence[Port], Sequence[Port]],
    parts: Sequence[Revision],
) -> str:
    """`text` with this name, these inputs and outputs, and these parts. New parts come last."""
    old, code = parse_hdl(text, source), _without_comments(text)
    head = _HEAD.match(code)
    assert head
    patches = [(*head.span("name"), name)]
    sides = ("IN", old.inputs, ports[0], "start"), ("OUT", old.outputs, ports[1], "middle")
    for word, before, after, place in sides:
        if head[word] is not None:
            items = _relisted(text[slice(*head.span(word))], before, after)
            patches.append((*head.span(word), f" {items}" if after and not before else items))
        elif after:
            line = f"\n{INDENT}{word} {', '.join(map(str, after))};"
            patches.append((*head.span(place), line))
    patches += _part_patches(text, code, old.parts, parts)
    pieces, done = [], 0
    for start, end, new in sorted(patches, key=lambda patch: patch[0]):
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def _part_patches(
    text: str, code: str, old: Sequence[Statement], new: Sequence[Revision]
) -> Iterator[Patch]:
    kept = {origin: part for origin, part in new if origin is not None}
    for index, before in enumerate(old):
        start: int = getattr(before.chip, "start_pos")  # noqa: B009
        opening, closing = code.index("(", start) + 1, code.index(")", start)
        if index not in kept:
            yield _removal(text, start, code.index(";", closing) + 1)
        elif (after := kept[index]) != before:
            yield start, start + len(before.chip), after.chip
            items = _relisted(text[opening:closing], before.connections, after.connections)
            yield opening, closing, items
    added = [f"\n{INDENT}{statement_text(part)}" for origin, part in new if origin is None]
    if added:
        tail = _TAIL.search(code)
        assert tail
        brace = tail.start()
        end = len(text[:brace].rstrip())
        yield end, end, "".join(added) + ("" if "\n" in text[end:brace] else "\n")


def _removal(text: str, start: int, end: int) -> Patch:
    """A part that has a line to itself takes the line with it."""
    comments, line_start = _comments_in(text[start:end]), text.rfind("\n", 0, start)
    is_alone = not text[line_start + 1 : start].strip() and text.startswith("\n", end)
    return (line_start if is_alone and not comments else start), end, comments


def _relisted(text: str, old: Sequence[object], new: Sequence[object]) -> str:
    """A list with commas between its items, changed from `old` to `new`."""
    before, after = list(map(str, old)), list(map(str, new))
    if before == after:
        return text
    chunks = list(_chunks(text))
    rows: list[tuple[str, str, str]] = []
    for tag, *ends in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for i, j in zip_longest(range(*ends[:2]), range(*ends[2:])):
            lead, item, tail = (" ", "", "") if i is None else chunks[i]
            if j is None:
                rows.append((_comments_in(lead + item + tail), "", ""))
            elif tag == "equal":
                rows.append((lead, item, tail))
            else:
                rows.append((lead, after[j], _comments_in(item) + tail))
    # What follows a trailing comma, or is in an empty list.
    rows += [(_comments_in(lead + tail), "", "") for lead, _, tail in chunks[len(before) :]]
    last = max((index for index, row in enumerate(rows) if row[1]), default=0)
    joined = "".join(
        lead + item + "," * bool(item and index < last) + tail
        for index, (lead, item, tail) in enumerate(rows)
    )
    return " " * text.startswith(" ") + joined.lstrip(" ")


def _chunks(text: str) -> Iterator[tuple[str, str, str]]:
    """Each item of a list, between the spaces and comments that come before and after it."""
    start = 0
    for code in _without_comments(text).split(","):
        chunk, first = text[start : start + len(code)], len(code) - len(code.lstrip())
        end = max(first, len(code.rstrip()))
        yield chunk[:first], chunk[first:end], chunk[end:]
        start += len(code) + 1


def _without_comments(text: str) -> str:
    """Spaces take their place, so that everything else stays where it was."""
    return re.sub(COMMENT, lambda comment: " " * len(comment[0]), text)


def _comments_in(text: str) -> str:
    found = re.findall(COMMENT, text)
    return "".join(f" {c}\n{INDENT}" if c.startswith("//") else f" {c}" for c in found)
