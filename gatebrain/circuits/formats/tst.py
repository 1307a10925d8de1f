"""A nand2tetris test script, parsed and checked: its commands, and the files that it names."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from gatebrain import files
from gatebrain.circuits.formats.handed_in import is_within
from gatebrain.circuits.formats.hdl_syntax import line_of, refuse_open_comment
from gatebrain.errors import GatebrainError, error_at, quoted, unknown

SCRIPT_ENDING = ".tst"
MOST_COMMANDS = 1_000_000  # counting each time round a loop
DEEPEST = 16  # loops inside one another
_GRAMMAR = r"""
    start: block
    block: (command | loop | _END)*
    command: WORD (WORD | TEXT)* _END
    loop: REPEAT WORD? "{" block "}" | WHILE WORD COMPARISON WORD "{" block "}"
    REPEAT: "repeat"i
    WHILE: "while"i
    COMPARISON: /<>|<=|>=|<|>|=/
    WORD: /([^\s,;!{}"<>=\/]|\/(?![\/*]))+/i
    TEXT: /"[^"\n]*"/
    _END: /[,;!]/
    %ignore /\s+/
    %ignore /\/\/[^\n]*/
    %ignore /\/\*(.|\n)*?\*\//
"""
_EXAMPLES = {
    "load": "load And.hdl",
    "output-file": "output-file And.out",
    "compare-to": "compare-to And.cmp",
    "output-list": "output-list a%B1.1.1 out%D1.6.1",
    "set": "set a 1",
    "echo": 'echo "Hello"',
    "breakpoint": "breakpoint out 1",
    "rom32k": "ROM32K load Max.hack",
    **{word: word for word in ("eval", "tick", "tock", "output")},
    **{word: word for word in ("clear-echo", "clear-breakpoints")},
}
_EMULATORS = "this script is for the course's CPU or VM emulator. Only those for chips run here."
_COLUMN = re.compile(r"(?i)([^%]+)(?:%([BDXS])[0-9]{1,3}\.([1-9][0-9]{0,3})\.[0-9]{1,3})?")
_NUMBER = re.compile(r"(?i)%B[01]{1,4096}|%X[0-9a-f]{1,1024}|(%D)?[-+]?[0-9]{1,1200}")
BASES = {"B": 2, "D": 10, "X": 16, "S": 10}


class Command(NamedTuple):
    """One command or, with a `body`, a loop."""

    verb: str  # in lower case
    words: tuple[str, ...]
    line: int
    body: tuple["Command", ...] = ()
    steps: int = 1  # how many commands it stands for, if each `while` goes round once
    depth: int = 0


class Column(NamedTuple):
    """One item of an output-list."""

    name: str
    form: str  # one of BASES
    width: int | None  # in characters; without one, the whole value is shown


class Script(NamedTuple):
    """A whole file."""

    path: Path
    commands: tuple[Command, ...]

    def error(self, command: Command, cause: object) -> GatebrainError:
        return error_at(str(self.path), command.line, str(cause))

    def all(self, verb: str) -> list[Command]:
        return [command for command in _walk(self.commands) if command.verb == verb]

    def file_of(self, command: Command) -> Path:
        """The file that a command names."""
        name = command.words[-1].strip('"').replace("\\", "/")
        path = self.path.parent / name
        if not is_within(path, [self.path]):
            rule = "A script reads only what lies in or under its own folder."
            raise self.error(command, f"{quoted(name)} is elsewhere. {rule}")
        if not files.is_file(path):
            raise self.error(command, f"there is no {quoted(name)} in the script's folder.")
        return path

    @property
    def design(self) -> Path:
        """The chip that it loads."""
        if not (loads := self.all("load")):
            raise GatebrainError(f"{self.path} loads no chip. Begin it as in: load And.hdl,")
        if (path := self.file_of(loads[0])).suffix.lower() != ".hdl":
            raise self.error(loads[0], "a script loads a chip's .hdl file.")
        return path


def is_script(path: files.PathLike) -> bool:
    return Path(path).suffix.lower() == SCRIPT_ENDING


def read_script(path: files.PathLike) -> Script:
    path = files.expand(path)
    text = files.read_text(path, files.MEGABYTE)
    try:
        commands: Any = _parser().parse(text + "\n;")  # the last command needs no mark after it
    except UnexpectedInput as error:
        refuse_open_comment(text, error, str(path))
        line = min(error.line, text.rstrip().count("\n") + 1)
        raise error_at(str(path), line, _syntax_problem(error)) from None
    script, steps = Script(path, commands), 0
    for command in script.commands:
        if command.depth > DEEPEST:
            raise script.error(command, f"loops may lie only {DEEPEST} inside one another.")
    for command in _walk(script.commands):
        try:
            _check(command)
        except GatebrainError as error:
            raise script.error(command, error) from None
    for command in script.commands:
        if (steps := steps + command.steps) > MOST_COMMANDS:
            raise script.error(command, f"a script may run only {MOST_COMMANDS:,} commands.")
    for verb in ("load", "compare-to"):
        if again := script.all(verb)[1:]:
            raise script.error(again[0], f"a script has one {verb}. Make another script for this.")
    return script


def is_number(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word))


def number(word: str) -> int:
    if not is_number(word):
        raise GatebrainError(f"{quoted(word)} is not a number such as 5, -5, %B101 or %X1F.")
    return int(word[2:], BASES[word[1].upper()]) if word.startswith("%") else int(word)


def column(word: str) -> Column:
    if not (match := _COLUMN.fullmatch(word)):
        raise GatebrainError(f"{quoted(word)} is not a column such as out%B1.16.1 or out%D1.6.1.")
    return Column(match[1], (match[2] or "B").upper(), int(match[3]) if match[3] else None)


def _check(command: Command) -> None:
    verb, words = command.verb, command.words
    if verb in ("ticktock", "vmstep") or (verb == "load" and not _is_chip(words)):
        raise GatebrainError(_EMULATORS)
    if verb == "repeat":
        if not words:
            raise GatebrainError("this repeat never ends. Give it a count, as in: repeat 10 {")
        if number(words[0]) < 0:
            raise GatebrainError("a repeat's count cannot be negative.")
    elif verb == "output-list" and words:
        for word in words:
            column(word)
    elif verb != "while":
        if verb not in _EXAMPLES:
            raise unknown("command", verb, [example.split()[0] for example in _EXAMPLES.values()])
        example = _EXAMPLES[verb]
        if len(words) != example.count(" ") or (verb == "rom32k" and words[0].lower() != "load"):
            raise GatebrainError(f"write this as in '{example}', with , or ; after it.")
        if verb == "set":
            number(words[1])


def _is_chip(words: Sequence[str]) -> bool:
    return bool(words) and not words[0].lower().endswith((".asm", ".hack", ".vm"))


def _walk(commands: Sequence[Command]) -> Iterator[Command]:
    for command in commands:
        yield command
        yield from _walk(command.body)


def _syntax_problem(error: UnexpectedInput) -> str:
    found = getattr(error, "token", None)
    if found is None:
        return "this text in quotes is never closed."
    if found.type == "$END":
        return "a loop is never closed with }."
    return f"{quoted(found)} does not belong here. Each command ends with , or ;."


@v_args(inline=True)
class _Nodes(Transformer[Token, Any]):
    """What each rule of the grammar becomes."""

    def start(self, block: Any) -> Any:
        return block

    def block(self, *commands: Command) -> tuple[Command, ...]:
        return commands

    def command(self, verb: str, *words: str) -> Command:
        return Command(verb.lower(), tuple(map(str, words)), line_of(verb))

    def loop(self, verb: str, *items: Any) -> Command:
        *words, body = items
        count = number(words[0]) if len(words) == 1 and is_number(words[0]) else 1
        steps = min(count * max(1, sum(inner.steps for inner in body)), MOST_COMMANDS + 1)
        depth = 1 + max((inner.depth for inner in body), default=0)
        return self.command(verb, *words)._replace(body=body, steps=steps, depth=depth)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Nodes())
