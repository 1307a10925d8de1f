"""Boolean expressions, such as `s = a ^ b; c = a & b` and `F(A,B,C) = A'B + BC`."""

from collections.abc import Callable, Iterator, Mapping
from string import ascii_letters
from typing import Any, NamedTuple, TypeVar

import numpy as np
from lark import Token, Transformer_NonRecursive, Tree

from gatebrain.errors import GatebrainError, counted, quoted, shortened
from gatebrain.tables.expressions.minterms import MAX_LISTED, RowList, read_row_list
from gatebrain.tables.expressions.notation import NAME, Notation, Statement
from gatebrain.tables.expressions.products import (
    Products,
    Words,
    declared_products,
    evident_products,
)
from gatebrain.tables.table import Array, Table, check_size, every_row, frozen, to_numbers

Value = TypeVar("Value")


class Expressions(NamedTuple):
    """Some outputs, each as a tree of gates or a list of rows."""

    inputs: tuple[str, ...]  # as declared, else in order of first appearance
    outputs: dict[str, Tree[Token] | RowList]  # a tree may use the outputs before it
    notes: tuple[str, ...]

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
                left, operator, right = parts
                if operator.type == "IMPLIES":
                    return gate("or", gate("not", left), right)
                return gate(
                    "xnor" if operator.type == "IFF" else operator.type.lower(), left, right
                )

        for name, output in self.outputs.items():
            if isinstance(output, RowList):
                known[name] = output.evaluate([known[n] for n in output.inputs], constant, gate)
            else:
                known[name] = Evaluator(visit_tokens=False).transform(output)
            yield name, known[name]


class _Head(NamedTuple):
    """What stands before an output's `=`: its name, and perhaps its inputs."""

    name: str
    inputs: list[str]
    place: int


def parse(text: str, source: str) -> Expressions:
    notation = Notation(text, source)
    tokens = notation.tokens()
    statements = notation.statements(tokens)
    heads = _heads(statements, notation)
    words = Words(notation, tokens, [head.name for head in heads])
    declared = list(dict.fromkeys(name for head in heads for name in head.inputs))
    products = declared_products(words, declared) if declared else evident_products(words)
    notes = []
    if products:
        statements = notation.statements(words.cut(products))
        notes.append(_products_note(products))

    lists = _row_lists(statements, notation)
    if lists and not declared:
        declared = _letters_for(lists, words)
        notes.append(
            f"The highest row needs {counted(len(declared), 'input')}, here named "
            f"{', '.join(declared)}. For others, start with {heads[0].name}(names) =."
        )
    inputs, outputs = _connect(heads, statements, lists, declared, notation)
    if not inputs:
        raise GatebrainError(f"{source} has no inputs.")
    return Expressions(inputs, outputs, tuple(notes))


def _heads(statements: list[Statement], notation: Notation) -> list[_Head]:
    heads = []
    for number, (label, _) in enumerate(statements, 1):
        if label is None:
            heads.append(_Head("out" if len(statements) == 1 else f"out{number}", [], 0))
            continue
        name, bracket, listed = label.removesuffix(")").partition("(")
        inputs = listed.replace(",", " ").split()
        if bracket and not (inputs and all(map(NAME.fullmatch, inputs))):
            raise notation.error(label, "the brackets must list the inputs, as in F(A,B,C) =.")
        if len(set(inputs)) < len(inputs):
            raise notation.error(label, f"{quoted(label)} lists an input twice.")
        heads.append(_Head(name.strip(), inputs, label.start_pos or 0))
    return heads


def _products_note(products: Products) -> str:
    shown = [f"{word} as {'*'.join(names)}" for word, names in list(products.items())[:3]]
    more = ", and so on" if len(products) > len(shown) else ""
    return f"Words are split into products: {', '.join(map(shortened, shown))}{more}."


def _row_lists(statements: list[Statement], notation: Notation) -> dict[int, RowList]:
    """The statements that are lists of rows, by their index."""
    lists, room = {}, MAX_LISTED
    for index, (_, tree) in enumerate(statements):
        if tree.data == "rows":
            tokens: list[Any] = tree.children
            lists[index] = read_row_list(tokens, notation, room)
            room -= len(lists[index].listed) + len(lists[index].dont_cares)
    return lists


def _letters_for(lists: dict[int, RowList], words: Words) -> list[str]:
    """Names for the inputs of lists that declare none: as few as the highest row needs."""
    if words.operands:
        cause = "beside a list of rows, the order of the inputs is needed: write F(A,B,C) = first."
        raise words.notation.error(words.operands[0], cause)
    width = max(1, *(rows.highest.bit_length() for rows in lists.values()))
    check_size(words.notation.source, rows=2**width)
    letters = [letter for letter in ascii_letters.swapcase() if letter not in words.outputs]
    return letters[:width]


def _connect(
    heads: list[_Head],
    statements: list[Statement],
    lists: dict[int, RowList],
    declared: list[str],
    notation: Notation,
) -> tuple[tuple[str, ...], dict[str, Tree[Token] | RowList]]:
    """The inputs and the outputs, once every name is found to be just one of the two."""
    check_size(notation.source, inputs=len(declared) if lists else 0)
    inputs = dict.fromkeys(declared)
    outputs: dict[str, Tree[Token] | RowList] = {}
    for index, (head, (_, tree)) in enumerate(zip(heads, statements)):
        used: list[Any] = [leaf.children[0] for leaf in tree.find_data("name")]
        used.sort(key=lambda token: token.start_pos)
        allowed = set(head.inputs)
        for token in used:
            earlier = outputs.get(token)
            if isinstance(earlier, RowList) and earlier.dont_cares:
                cause = f"{quoted(token)} has don't-cares, so no other output can use it."
                raise notation.error(token, cause)
            if earlier is None and allowed and token not in allowed and token != head.name:
                cause = f"{quoted(token)} is not one of the inputs of {quoted(head.name)}."
                raise notation.error(token, cause)
        inputs |= {str(token): None for token in used if token not in outputs}
        if head.name in outputs or head.name in inputs:
            role = "an output" if head.name in outputs else "an input"
            cause = f"{quoted(head.name)} is already {role}. Give this output another name."
            raise notation.error(head.place, cause)
        if index in lists:
            outputs[head.name] = lists[index].over(head.inputs or declared, notation)
        else:
            outputs[head.name] = tree
    return tuple(inputs), outputs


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
    rows = np.array(targets).T[: len(inputs)].astype(np.float32)
    for index, output in enumerate(expressions.outputs.values()):
        if isinstance(output, RowList) and output.dont_cares:
            rows[_covered(output, expressions.inputs, inputs), index] = np.nan
    names = tuple(expressions.outputs)
    return Table(title, expressions.inputs, names, inputs, frozen(rows), notes=expressions.notes)


def _covered(output: RowList, names: tuple[str, ...], inputs: Array) -> Array:
    """The table's rows that are don't-cares. The list may number only some of the inputs."""
    own_inputs = inputs[:, [names.index(name) for name in output.inputs]]
    return np.isin(to_numbers(own_inputs), np.array(list(output.dont_cares), np.uint64))


def _bitwise(kind: str, a: int, b: int = 0) -> int:
    plain = a & b if kind in ("and", "nand") else a ^ b if kind in ("xor", "xnor") else a | b
    return plain if kind in ("and", "xor", "or") else ~plain
