"""The text of a nand2tetris HDL file, parsed: its pins, its parts and their connections."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from gatebrain.errors import error_at, quoted

NAME = r"[^\W\d][\w.-]*"
COMMENT = r"//[^\n]*|/\*(?s:.*?)\*/"
CONSTANTS = ("true", "false")
KEYWORDS = ("CHIP", "IN", "OUT", "PARTS", "BUILTIN", "CLOCKED", *CONSTANTS)
_GRAMMAR = r"""
    start: "CHIP" NAME "{" inputs outputs (parts | builtin) _clocked? "}"
    inputs: ("IN" _list{port}? ";")?
    outputs: ("OUT" _list{port}? ";")?
    port: NAME ["[" NUMBER "]"]
    parts: "PARTS" ":" part*
    builtin: BUILTIN NAME? ";"
    _clocked: "CLOCKED" _list{NAME}? ";"
    part: NAME "(" _list{connection}? ")" ";"
    connection: slice "=" slice
    slice: NAME ["[" NUMBER [".." NUMBER] "]"]
    _list{item}: item ("," item)* ","?
    BUILTIN: "BUILTIN"
    NAME: /[^\W\d][\w.-]*/
    NUMBER: /[0-9]{1,9}/
    %ignore /\s+/
    %ignore /\/\/[^\n]*/
    %ignore /\/\*(.|\n)*?\*\//
"""


class Port(NamedTuple):
    """One of a chip's own pins, as it is declared."""

    name: str
    width: int

    def __str__(self) -> str:
        return str(self.name) if self.width == 1 else f"{self.name}[{self.width}]"


class Slice(NamedTuple):
    """A pin or a wire, or some of its bits."""

    name: str
    bits: range | None = None

    def __str__(self) -> str:
        if self.bits is None:
            return str(self.name)
        first, last = self.bits.start, self.bits.stop - 1
        return f"{self.name}[{first}]" if first == last else f"{self.name}[{first}..{last}]"


def sliced(name: str, bits: range, width: int) -> Slice:
    """Some bits of something that is `width` wide. All of them need no brackets."""
    return Slice(name, None if bits == range(width) else bits)


class Connection(NamedTuple):
    """A part's pin, and the wire that it is joined to."""

    pin: Slice
    wire: Slice

    def __str__(self) -> str:
        return f"{self.pin}={self.wire}"


class Statement(NamedTuple):
    """One part, such as Xor(a=x, b=y, out=z)."""

    chip: str
    connections: tuple[Connection, ...]


class ChipSyntax(NamedTuple):
    """A whole file. Each name in it is one of Lark's tokens, which knows its place."""

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    parts: tuple[Statement, ...]
    built_in: str | None  # the name after BUILTIN or, if there is none, the chip's own


def line_of(name: str) -> int:
    return getattr(name, "line", None) or 1


@v_args(inline=True)
class _Nodes(Transformer[Token, ChipSyntax]):
    """What each rule of the grammar becomes."""

    def start(self, name: str, inputs: Any, outputs: Any, body: Any, *clocked: str) -> ChipSyntax:
        if not isinstance(body, Token):
            return ChipSyntax(name, inputs, outputs, body, None)
        built_in = body.update(value=name) if body.type == "BUILTIN" else body
        return ChipSyntax(name, inputs, outputs, (), built_in)

    def inputs(self, *items: Any) -> tuple[Any, ...]:
        return items

    outputs = parts = inputs

    def port(self, name: str, width: str | None) -> Port:
        return Port(name, int(width or 1))

    def builtin(self, keyword: str, name: str | None = None) -> str:
        return name or keyword

    def part(self, chip: str, *connections: Connection) -> Statement:
        return Statement(chip, connections)

    def connection(self, pin: Slice, wire: Slice) -> Connection:
        return Connection(pin, wire)

    def slice(self, name: str, first: str | None, last: str | None) -> Slice:
        return Slice(name, None if first is None else range(int(first), int(last or first) + 1))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Nodes())


@lru_cache(maxsize=128)  # an edit to one chip leaves the texts of its parts as they were
def parse_hdl(text: str, source: str) -> ChipSyntax:
    try:
        syntax: Any = _parser().parse(text)
    except UnexpectedInput as error:
        refuse_open_comment(text, error, source)
        raise error_at(source, error.line, _syntax_problem(error, text)) from None
    assert isinstance(syntax, ChipSyntax)
    return syntax


def refuse_open_comment(text: str, error: UnexpectedInput, source: str) -> None:
    if text.startswith("/*", error.pos_in_stream):
        raise error_at(source, error.line, "this comment is never closed with */.") from None


def _syntax_problem(error: UnexpectedInput, text: str) -> str:
    if not isinstance(error, UnexpectedToken):
        return f"{quoted(text[error.pos_in_stream or 0])} has no meaning here."
    words = {"NAME": "a name", "NUMBER": "a number", "$END": "the end of the file"}
    spelled = {t.name: quoted(t.pattern.value) for t in _parser().terminals} | words
    expected = " or ".join(sorted(spelled[name] for name in error.accepts or error.expected))
    found = words["$END"] if error.token.type == "$END" else quoted(error.token)
    return f"expected {expected}, but found {found}."
