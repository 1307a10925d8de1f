"""The tables inside a document: Markdown, LaTeX, or what a simulator printed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from gatebrain.errors import GatebrainError, counted, error_at
from gatebrain.tables.reader.cells import Grid
from gatebrain.tables.reader.delimited import delimited_grid

MOST_LINES, MOST_CHARACTERS = 5000, 1_000_000  # the Markdown parser is too slow for more
_MARKDOWN_RULE = re.compile(
    r"(?m)^[> \t]*(?=.*\|)\|?[ \t]*:?-+:?[ \t]*(\|[ \t]*:?-+:?[ \t]*)+\|?[ \t]*$"
)
_TABULAR = re.compile(r"\\begin\{(tabular[x*]?|array|longtable)\}(?:\[\w*\]|\{[\d.]*\\\w+\})*")
_SETTING = re.compile(r"(?<![^\s,|>])([A-Za-z_][\w\[\]]*) ?= *(\d\w*|[xz]+\b)")
_BRACES = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"  # up to three deep
_LATEX_RULES = re.compile(
    r"\\(hline|toprule|midrule|bottomrule|endhead|tabularnewline)\b"
    r"|\\(cline|cmidrule|hhline|rowcolor|cellcolor)(\(\w*\)|\[\w*\])?\{[^{}]*\}|^\s*\[[^\]]*(pt|ex|em|mm)\]"
)
_LATEX_SIGNS = {
    "neg": "¬", "lnot": "¬", "sim": "~", "land": "∧", "wedge": "∧", "lor": "∨", "vee": "∨",
    "oplus": "⊕", "veebar": "⊻", "odot": "⊙", "cdot": "·", "times": "×", "uparrow": "↑",
    "downarrow": "↓", "to": "→", "rightarrow": "→", "Rightarrow": "⇒", "implies": "⇒",
    "leftrightarrow": "↔", "Leftrightarrow": "⇔", "iff": "⇔", "equiv": "≡", "top": "⊤", "bot": "⊥",
    "T": "T", "F": "F", "true": "T", "false": "F", "phi": "φ", "varphi": "φ", "psi": "ψ",
    "alpha": "α", "beta": "β", "gamma": "γ", "mid": "|", "backslash": "∖", "textbackslash": "∖",
    "setminus": "∖",
}  # fmt: skip


def grids_in(text: str, source: str, is_markdown: bool) -> list[Grid]:
    """Every table in the document. If it holds none, or is no document, the text is one table."""
    grids: list[Grid] = []
    if text.count("\n") <= MOST_LINES and len(text) <= MOST_CHARACTERS:
        if is_markdown or ("|" in text and _MARKDOWN_RULE.search(text)):
            grids += _markdown_grids(text, source)
    elif is_markdown:
        text = _only_table(text, source)
    if not grids and "\\begin" in text:
        grids += _latex_grids(text, source)
    if not grids and "=" in text[:MOST_CHARACTERS]:
        grids += _log_grids(text, source)
    return grids or [delimited_grid(text, source)]


def _only_table(text: str, source: str) -> str:
    """Markdown that is too long to parse, with the prose around its one table left blank."""
    lines = text.split("\n")
    rules = [line for line in lines if "-" in line and _MARKDOWN_RULE.fullmatch(line)]
    if len(rules) != 1:
        raise GatebrainError(
            f"{source}: Markdown of over {MOST_LINES:,} lines or {MOST_CHARACTERS:,} characters "
            "must hold just one table. Copy the table into a file of its own, such as a .txt."
        )
    return "\n".join([line if "|" in line else "" for line in lines])


def _markdown_grids(text: str, source: str) -> Iterator[Grid]:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    lines, heading = text.split("\n"), ""
    text = re.sub(r"(?m)^(?=- +\|[-|: ]*$)", "|", text)  # or "- | - | -" would begin a list
    tree = SyntaxTreeNode(MarkdownIt("commonmark").enable("table").parse(text))
    for node in tree.walk(include_self=False):
        first = node.map[0] + 1 if node.map else 0
        place = f"line {first}" + (f", under '{heading}'" if heading else "")
        if node.type == "heading":
            heading = _plain_text(node)
        elif node.type == "table":
            rows, numbers = [], []
            for row in (child for child in node.walk() if child.type == "tr" and child.map):
                number = row.map[0] + 1 if row.map else first
                if "|" not in lines[number - 1]:  # prose, straight after the table
                    break
                rows.append([_plain_text(cell) for cell in row.children])
                numbers.append(number)
                rows[-1] += _dropped_cells(lines[number - 1], len(rows[-1]))
            yield Grid.of(rows, numbers, source, underlined=0, place=place)
        elif node.type == "fence" and node.info.lower() in (
            "",
            "text",
            "txt",
            "csv",
            "markdown",
            "md",
        ):
            with suppress(GatebrainError):
                yield delimited_grid(node.content, source, first + 1)._replace(place=place)


def _plain_text(node: object) -> str:
    """What a reader sees of a cell or a heading, without its bold, links or HTML."""
    parts = [n.content for n in node.walk() if n.type in ("text", "code_inline")]  # type: ignore[attr-defined]
    text = "".join(parts).strip()
    return _from_latex(text) if "$" in text else text


def _dropped_cells(line: str, width: int) -> list[str]:
    """Markdown hides the cells that a row has too many. They must be reported."""
    cells = re.split(r"(?<!\\)\|", line.lstrip("> \t").removeprefix("|"))
    return [cell.strip() for cell in cells[width:] if cell.strip()]


def _log_grids(text: str, source: str) -> Iterator[Grid]:
    """Lines such as `time=10 a=0 b=1 sum=1`, which Verilog's $monitor prints."""
    lines: dict[tuple[str, ...], dict[int, list[str]]] = defaultdict(dict)  # by the names on them
    for number, line in enumerate(text.split("\n"), 1):
        pairs = _SETTING.findall(line[:2000])
        if len(pairs) > 1:
            lines[tuple(name for name, _ in pairs)][number] = [value for _, value in pairs]
        elif line.strip() and not line.strip("0123456789 \t,;|."):
            return  # it has ordinary rows
    for names, rows in lines.items():
        if len(rows) > 1:
            first = min(rows)
            yield Grid.of([list(names), *rows.values()], [first, *rows], source, 0, f"line {first}")


def _latex_grids(text: str, source: str) -> Iterator[Grid]:
    text = re.sub(r"(?<!\\)%.*", "", text)
    for opening in _TABULAR.finditer(text):
        layout = re.compile(rf"\s*{_BRACES}").match(text, opening.end())
        end = text.find(f"\\end{{{opening[1]}}}", opening.end())
        line = text.count("\n", 0, opening.start()) + 1
        if layout is None or end < 0:
            raise error_at(source, line, f"this {opening[1]} has no columns or no \\end.")
        rows, numbers, place = [], [], f"line {line}"
        line += text.count("\n", opening.start(), layout.end())
        for typed in text[layout.end() : end].split("\\\\"):
            if "&" in typed:
                rows.append(_latex_cells(typed))
                numbers.append(line + typed.count("\n", 0, typed.index("&")))
            line += typed.count("\n")
        if (divider := _latex_divider(layout[1])) is not None:
            rows = [[*row[:divider], "|", *row[divider:]] for row in rows]
        if rows:
            yield Grid.of(rows, numbers, source, place=f"{place}, {counted(len(rows), 'line')}")


def _latex_cells(row: str) -> list[str]:
    """A cell that spans several columns is followed by empty ones, as in a spreadsheet."""
    cells = []
    for cell in re.split(r"(?<!\\)&", row):
        span = re.search(r"\\multicolumn\{(\d{1,2})\}", cell)
        cells += [_from_latex(cell)] + [""] * (int(span[1]) - 1 if span else 0)
    return cells


def _latex_divider(layout: str) -> int | None:
    """How many columns stand before the one line that is heavier than the others, as in cc|c."""
    gaps = re.split("[a-zA-Z]", re.sub(r"\{[^{}]*\}", "", layout))[1:-1]
    bars = [gap.count("|") for gap in gaps]
    if "*" in layout or len(bars) < 2 or bars.count(max(bars)) > 1:
        return None
    return bars.index(max(bars)) + 1


def _from_latex(text: str) -> str:
    text = _LATEX_RULES.sub("", text)
    text = re.sub(rf"\\(?:diag|backslash)box(?:\[[^]]*\])?{_BRACES}{_BRACES}", r"\1∖\2", text)
    text = re.sub(
        r"\\(multicolumn|multirow)\{[^{}]*\}\{[^{}]*\}|\\(text)?color\{[^{}]*\}", "", text
    )
    text = re.sub(
        rf"\\(overline|bar)\s*{_BRACES}",
        lambda m: f"¬{m[2]}" if len(m[2]) == 1 else f"¬({m[2]})",
        text,
    )
    text = re.sub(r"\\([a-zA-Z]+)", lambda command: _LATEX_SIGNS.get(command[1], ""), text)
    text = re.sub(r"\\[(),;! ]|(?<!\\)[${}]", "", text)
    return " ".join(text.replace("\\", "").split())
