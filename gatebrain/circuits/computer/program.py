"""The built-in computer's instructions, and the programs that come with it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gatebrain.errors import GatebrainError, error_at, quoted, unknown

BITS = 8
MAX_LINES = 2**BITS - 1  # the line after the last is always a halt
JUMPS = ("jump", "jz")
_NAME = re.compile(r"[^\W\d]\w*")
REGISTERS = ("A", "B", "C", "D")
# In the order of their codes. Each has an example, whose words show what it takes.
OPERATIONS = {
    "halt": "halt",
    "set": "set A 5",
    "copy": "copy A B",
    "add": "add A B",
    "sub": "sub A B",
    "out": "out A",
    "jump": "jump 3",
    "jz": "jz A 3",
}

PROGRAMS = {
    "fibonacci": """\
set A 0
set B 1
set C 1
set D 7    # rounds to go
loop: out A
out B
add A B    # the next number
add B A    # and the next
sub D C
jz D done  # was it the last?
jump loop
done: halt
""",
    "multiply": """\
set A 13   # 13 times
set B 11   # 11
set C 1
loop: jz B done
add D A    # 13 more
sub B C
jump loop
done: out D
halt
""",
    "countdown": """\
set A 9
set B 1
loop: out A
jz A done  # lift off
sub A B
jump loop
done: halt
""",
}


class Instruction(NamedTuple):
    """One step of a program."""

    operation: str
    registers: tuple[int, ...]
    number: int
    text: str
    remark: str

    @property
    def bits(self) -> dict[str, int]:
        """The fields that the program memory holds for it."""
        first, second = (*self.registers, 0, 0)[:2]
        code = list(OPERATIONS).index(self.operation)
        return {"op": code, "first": first, "second": second, "number": self.number}


class Line(NamedTuple):
    """One line of a program's text, taken apart."""

    labels: list[str]
    words: list[str]  # none, unless it has an instruction
    remark: str
    number: int  # of its instruction, or else of the next one


def lines_of(text: str) -> Iterator[Line]:
    """Any text has lines, even one that is no program."""
    number = 0
    for written in text.split("\n"):
        code, _, remark = written.partition("#")
        *labels, instruction = code.split(":")
        words = re.findall(r"[^\s,]+", instruction)
        yield Line([label.strip() for label in labels], words, remark.strip(), number)
        number += bool(words)


def assemble(text: str, source: str) -> list[Instruction]:
    """Two passes, since a jump may be to a label that is further down."""
    places = _places_of_labels(text, source)
    program = []
    for row, line in enumerate(lines_of(text), 1):
        if line.words:
            try:
                program.append(_instruction(line, places))
            except GatebrainError as error:
                raise _error_in(source, row, line, str(error)) from None
    if not program:
        raise GatebrainError(f"{source} has no instructions. Begin with one such as: set A 5")
    return program


def _error_in(source: str, row: int, line: Line, cause: str) -> GatebrainError:
    """Other editors count a file's lines, and ours counts its instructions."""
    return error_at(source, row, f"{cause} (At instruction {line.number}.)")


def _places_of_labels(text: str, source: str) -> dict[str, int]:
    places: dict[str, int] = {}
    for row, line in enumerate(lines_of(text), 1):
        if line.words and line.number == MAX_LINES:
            raise _error_in(source, row, line, f"the computer holds only {MAX_LINES} instructions.")
        for label in line.labels:
            if not _NAME.fullmatch(label):
                cause = f"a label is one word that starts with a letter, not {quoted(label)}."
                raise _error_in(source, row, line, cause)
            if label.lower() in places:
                cause = f"there is already a label {quoted(label)}."
                raise _error_in(source, row, line, cause)
            places[label.lower()] = line.number
    return places


def _instruction(line: Line, places: dict[str, int]) -> Instruction:
    operation, operands = line.words[0].lower(), line.words[1:]
    if operation not in OPERATIONS:
        raise unknown("instruction", line.words[0], OPERATIONS)
    examples = OPERATIONS[operation].split()[1:]
    if len(operands) != len(examples):
        raise GatebrainError(f"write {operation} like this: {OPERATIONS[operation]}")
    registers, number = [], 0
    words = [*(f"{label}:" for label in line.labels), operation]
    for word, example in zip(operands, examples):
        if example in REGISTERS:
            word = word.upper()
            if word not in REGISTERS:
                raise unknown("register", word, REGISTERS)
            registers.append(REGISTERS.index(word))
        else:
            number = _number(operation, word, places)
        words.append(word)
    return Instruction(operation, tuple(registers), number, " ".join(words), line.remark)


def _number(operation: str, word: str, places: dict[str, int]) -> int:
    if operation in JUMPS and _NAME.fullmatch(word):
        if word.lower() not in places:
            raise GatebrainError(
                f"there is no label {quoted(word)}. Put it, with a colon, where the jump should go."
            )
        return places[word.lower()]
    if not re.fullmatch("[0-9]{1,3}", word) or int(word) >= 2**BITS:
        wanted = "a label, or a number" if operation in JUMPS else "a number"
        raise GatebrainError(
            f"{operation} takes {wanted} from 0 to {2**BITS - 1}, not {quoted(word)}."
        )
    return int(word)
