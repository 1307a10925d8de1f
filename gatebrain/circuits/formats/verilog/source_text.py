"""A file's text as Yosys should get it. Every line keeps its number."""

import re

_STRING = r'"(?:\\.|[^"\\\n])*"'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_BRACKETS = r"\((?:[^();]|\((?:[^();]|\([^();]*\))*\))*\)"  # up to three deep
# Synthesis builds nothing from these, but Yosys stops at much of what they may hold.
_ONLY_FOR_SIMULATORS = re.compile(
    rf"\bmodule\s+\w+\s*(?:#\s*{_BRACKETS}\s*)?(?:\(\s*\)\s*)?;(?P<bench>.*?)(?=\bendmodule\b|\Z)"
    rf"|(?P<task>\$(?:display|write|monitor|strobe|finish|stop|dump\w+)\s*(?:{_BRACKETS})?)(?=\s*;)",
    re.DOTALL,
)


def for_synthesis(verilog: str) -> str:
    """With its test benches emptied, and without tasks such as $monitor. A bench has no ports."""
    verilog = verilog.replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a lab sheet
    code = _STRING_OR_COMMENT.sub(lambda found: _blank(found[0]), verilog)
    pieces, done = [], 0
    for found in _ONLY_FOR_SIMULATORS.finditer(code):
        start, end = found.span("task" if found["task"] else "bench")
        pieces += [verilog[done:start], _blank(verilog[start:end])]
        done = end
    return "".join(pieces) + verilog[done:]


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def plain_blif(blif: str) -> str:
    """Yosys knows no comment at the end of a line, and needs the last .end."""
    blif = re.sub(r"[ \t]*#.*", "", blif).rstrip()
    return blif if blif.endswith(".end") or ".model" not in blif else f"{blif}\n.end"
