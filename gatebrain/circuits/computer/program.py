"""The built-in computer's instructions, and the programs that come with it."""

import re
from typing import NamedTuple

from gatebrain.errors import GatebrainError, error_at, quoted, unknown

BITS, LINE_BITS = 8, 4
MAX_LINES = 2**LINE_BITS - 1  # the line after the last is always a halt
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
out A
out B
add A B    # the next number
add B A    # and the next
sub D C
jz D 11    # was it the last?
jump 4
halt
""",
    "multiply": """\
set A 13   # 13 times
set B 11   # 11
set C 1
jz B 7     # added enough?
add D A
sub B C
jump 3
out D
halt
""",
    "countdown": """\
set A 9
set B 1
out A
jz A 6     # lift off
sub A B
jump 2
halt
""",
}


class Instruction(NamedTuple):
    """One line of a program."""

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


def assemble(text: str, source: str) -> list[Instruction]:
    program = []
    for line, written in enumerate(text.split("\n"), 1):
        code, _, remark = written.partition("#")
        if words := re.findall(r"[^\s,]+", code):
            try:
                program.append(_instruction(words, remark.strip()))
            except GatebrainError as error:
                raise error_at(source, line, str(error)) from None
        if len(program) > MAX_LINES:
            raise error_at(source, line, f"the computer holds only {MAX_LINES} instructions.")
    if not program:
        raise GatebrainError(f"{source} has no instructions. Begin with one such as: set A 5")
    return program


def _instruction(words: list[str], remark: str) -> Instruction:
    operation, operands = words[0].lower(), [word.upper() for word in words[1:]]
    if operation not in OPERATIONS:
        raise unknown("instruction", words[0], OPERATIONS)
    examples = OPERATIONS[operation].split()[1:]
    if len(operands) != len(examples):
        raise GatebrainError(f"write {operation} like this: {OPERATIONS[operation]}")
    registers, number = [], 0
    most = 2**BITS - 1 if operation == "set" else MAX_LINES
    for word, example in zip(operands, examples):
        if example in REGISTERS:
            if word not in REGISTERS:
                raise unknown("register", word, REGISTERS)
            registers.append(REGISTERS.index(word))
        elif not re.fullmatch("[0-9]{1,3}", word) or (number := int(word)) > most:
            raise GatebrainError(
                f"{operation} takes a number from 0 to {most}, not {quoted(word)}."
            )
    return Instruction(
        operation, tuple(registers), number, " ".join([operation, *operands]), remark
    )
