"""Boolean expressions, such as `s = a ^ b; c = a & b`."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from lark import Lark, Token, Transformer_NonRecursive, Tree, UnexpectedInput

from gatebrain.errors import GatebrainError, printable, quoted, shortened
from gatebrain.tables.table import Table, check_size, every_row

MAX_LENGTH = 50_000
MAX_NESTING = 1_000

_GRAMMAR = r"""
start: _BREAK* output (_BREAK+ output)* _BREAK*
output: [NAME _EQUALS] any

?any: odd | any (OR | NOR) odd -> binary
?odd: all | odd (XOR | XNOR) all -> binary
?all: unary | all (AND | NAND) unary -> binary
?unary: primed | _NOT unary -> negation
?primed: atom | primed _PRIME -> negation
?atom: NAME -> name | CONSTANT -> constant | "(" any ")"

OR.2: /\|\|?|[+∨]|or\b/i
NOR.2: /[⊽↓]|nor\b/i
XOR.2: /[\^⊕⊻]|xor\b/i
XNOR.2: /[⊙≡↔]|(xnor|nxor)\b/i
AND.2: /&&?|[*∧·⋅.×]|and\b/i
NAND.2: /[⊼↑]|nand\b/i
_NOT.2: /[!~¬]|not\b/i
CONSTANT.2: /([01]|true|false)\b/i
_PRIME: /['’′]/
_EQUALS: /:?=/
_BREAK: /[;,\n]/
NAME: /[^\W\d]\w*(\[\d+\])?/

%ignore /[^\S\n]+/
%ignore /#[^\n]*/
"""

Value = TypeVar("Value")


class Expressions(NamedTuple):
    """Some outputs, each as a tree of gates."""

    inputs: tuple[str, ...]  # in order of first appearance
    outputs: dict[str, Tree[Token]]  # an output may use the ones before it

    def evaluate(
        self,
        inputs: Mapping[str, Value],
        constant: Callable[[bool], Value],
        gate: Callable[..., Value],
    ) -> Iterator[tuple[str, Value]]:
        """Each output's name and value, from `gate("and", a, b)`, `gate("not", a)` and so on."""
        known = dict(inputs)

        class Evaluator(Transformer_NonRecursive[Token, Any]):
            """Works a tree out from its leaves."""

            def __default__(self, rule: str, parts: list[Any], meta: Any) -> Value:
                if rule == "name":
                    return known[parts[0]]
                if rule == "constant":
                    return constant(parts[0].lower() in ("1", "true"))
                if rule == "negation":
                    return gate("not", parts[0])
                return gate(parts[1].type.lower(), parts[0], parts[2])

        for name, tree in self.outputs.items():
            known[name] = Evaluator(visit_tokens=False).transform(tree)
            yield name, known[name]


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def parse(text: str, source: str) -> Expressions:
    text = unicodedata.normalize("NFC", text)
    if len(text) > MAX_LENGTH:
        raise GatebrainError(f"{source} is longer than the limit of {MAX_LENGTH:,} characters.")
    depth = 0
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        if depth > MAX_NESTING:
            cause = f"brackets are nested past the limit of {MAX_NESTING:,}."
            raise _pointing(source, text, bracket.start(), cause)
    try:
        statements: list[Any] = _parser().parse(text).children
    except UnexpectedInput as error:
        raise _pointing(source, text, *_diagnose(text, error, depth)) from None

    inputs: dict[str, None] = {}
    outputs: dict[str, Tree[Token]] = {}
    for number, statement in enumerate(statements, 1):
        label, tree = statement.children
        used: list[Any] = [leaf.children[0] for leaf in tree.find_data("name")]
        used.sort(key=lambda token: token.start_pos)
        inputs |= {str(token): None for token in used if token not in outputs}
        name = str(label or ("out" if len(statements) == 1 else f"out{number}"))
        if name in outputs or name in inputs:
            role = "an output" if name in outputs else "an input"
            cause = f"{quoted(name)} is already {role}. Give this output another name."
            raise _pointing(source, text, label.start_pos if label else 0, cause)
        outputs[name] = tree
    if not inputs:
        raise GatebrainError(f"{source} has no inputs.")
    return Expressions(tuple(inputs), outputs)


def _diagnose(text: str, error: UnexpectedInput, unclosed: int) -> tuple[int, str]:
    token = getattr(error, "token", None)
    position = error.pos_in_stream or 0
    if token is None:
        return position, f"{quoted(text[position])} is not an operator or a name."
    if token.type == "$END":
        return len(text.rstrip()), "a ) is missing." if unclosed > 0 else "it ends too soon."
    if token.type in ("NAME", "CONSTANT", "LPAR", "_NOT"):
        return position, f"an operator, such as & or |, is missing before {quoted(token)}."
    found = "the end of the line" if token == "\n" else quoted(token)
    return position, f"{found} is not expected here."


def _pointing(source: str, text: str, position: int, cause: str) -> GatebrainError:
    before = text[:position].rpartition("\n")[2]
    after = text[position:].partition("\n")[0]
    line = f"line {text.count(chr(10), 0, position) + 1}, " if "\n" in text else ""
    shown = printable(before[-40:].replace("\t", " "))
    return GatebrainError(
        f"{source}, {line}character {len(before) + 1}: {cause}\n"
        f"  {shown}{shortened(after, 25)}\n  {' ' * len(shown)}^"
    )


def read_expressions(text: str) -> Table:
    source = "The expression"
    expressions = parse(text, source)
    width = len(expressions.inputs)
    check_size(source, 2 ** min(width, 64), width, len(expressions.outputs))
    inputs = every_row(width)
    # A whole column is one Python integer, a bit for each row, and ~ flips them all.
    columns = {
        label: int.from_bytes(np.packbits(column == 1, bitorder="little").tobytes(), "little")
        for label, column in zip(expressions.inputs, inputs.T)
    }
    everything = (1 << len(inputs)) - 1
    targets = []
    for _, column in expressions.evaluate(columns, lambda bit: -bit, _bitwise):
        octets = (column & everything).to_bytes(-(-len(inputs) // 8), "little")
        targets.append(np.unpackbits(np.frombuffer(octets, np.uint8), bitorder="little"))
    title = shortened(" ".join(text.split()))
    rows = np.array(targets).T[: len(inputs)]
    return Table(title, expressions.inputs, tuple(expressions.outputs), inputs, rows)


def _bitwise(kind: str, a: int, b: int = 0) -> int:
    plain = a & b if kind in ("and", "nand") else a ^ b if kind in ("xor", "xnor") else a | b
    return plain if kind in ("and", "xor", "or") else ~plain
