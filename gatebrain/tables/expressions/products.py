"""Cutting the words of expressions that are products, such as `AB`, into their names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lark import Token

from gatebrain.errors import GatebrainError, printable, quoted, shortened
from gatebrain.tables.expressions.notation import Notation, side_by_side
from gatebrain.tables.expressions.words import Evidence, Reading, Shape, cuts

Products = dict[str, list[str]]  # each word that is cut, and the names it is cut into

_LONGEST_REWRITTEN = 400  # a longer text is not shown again in a question
# Letters that people type for an operator, and the letters that they come with as names.
_OPERATOR_LETTERS = {"v": "uw", "V": "UW", "x": "wyz"}
_LOGIC_SIGNS = ("∧", "∨", "/\\", "\\/", "→", "↔", "->", "<->", "⇒", "⇔", "=>", "<=>")


class Words(NamedTuple):
    """The tokens of some expressions, and the names of their outputs."""

    notation: Notation
    tokens: list[Token]
    outputs: Sequence[str]

    @property
    def operands(self) -> list[Token]:
        """The words that are no output's name."""
        outputs = set(self.outputs)
        return [token for token in self.tokens if token.type == "NAME" and token not in outputs]

    def first_uses(self) -> dict[str, str]:
        """Each operand, and the name before the `=` where it first turns up."""
        uses: dict[str, str] = {}
        operands, output = set(self.operands), ""
        for before, token in zip([None, *self.tokens], self.tokens):
            if token.type == "_EQUALS":
                output = str(before)
            elif token.type == "NAME" and token in operands:
                uses.setdefault(str(token), output)
        return uses

    def cut(self, products: Products) -> list[Token]:
        """The tokens, with one for each name of a product. So `AB'` negates only B."""
        tokens = []
        for token in self.tokens:
            if token.type == "NAME" and token in products:
                position = token.start_pos or 0
                for name in products[token]:
                    tokens.append(Token("NAME", name, position))
                    position += len(name)
            else:
                tokens.append(token)
        return tokens


def declared_products(words: Words, declared: Sequence[str]) -> Products:
    """With the inputs declared, every other word has to be a product of known names."""
    names = {*declared, *words.outputs}
    lengths = set(map(len, names))
    products: Products = {}
    for word in words.operands:
        if word in names or word in products:
            continue
        ways = cuts(word, names, lengths)
        if not ways:
            inputs = shortened(", ".join(declared))
            cause = f"{quoted(word)} is not one of the inputs {inputs}, or a product of them."
            raise words.notation.error(word, cause)
        if len(ways) > 1:
            choices = " or ".join(shortened("*".join(way)) for way in ways)
            raise words.notation.error(word, f"{quoted(word)} may be {choices}. Write one of them.")
        products[str(word)] = ways[0]
    return products


def evident_products(words: Words) -> Products:
    """With nothing declared, the words that are plainly products. Any doubt is a question."""
    evidence = Evidence(words.tokens, set(words.outputs))
    products: Products = {}
    doubts: Products = {}
    for word, output in words.first_uses().items():
        reading, parts = evidence.read(word)
        # `q = qa + qb` cannot be products, for q would be its own input.
        circular = output in parts and evidence.shapes[word] is not Shape.RUN
        if reading is Reading.PRODUCT:
            products[word] = parts
        elif reading is Reading.EITHER and not circular:
            doubts[word] = parts
    _refuse_unknown_operators(words, products, set(evidence.uses))
    _ask_about_truth_values(words, products)
    if doubts:
        raise _question(words, products, doubts)
    return products


def _refuse_unknown_operators(words: Words, products: Products, letters: set[str]) -> None:
    """`p v q` and `a adn b` would otherwise be read as the AND of three inputs."""
    for before, word, after in zip(words.tokens, words.tokens[1:], words.tokens[2:]):
        if word.type != "NAME" or not (side_by_side(before, word) and side_by_side(word, after)):
            continue
        if word in _OPERATOR_LETTERS:
            suspect = letters.isdisjoint(_OPERATOR_LETTERS[word])
        else:
            spaced = before.end_pos != word.start_pos
            suspect = spaced and len(word) > 1 and word.isalpha() and word not in products
        if suspect and word not in words.outputs:
            cause = f"{quoted(word)} is not an operator, as & and | are. If it is an input, "
            raise words.notation.error(word, cause + "put & before it.")


def _ask_about_truth_values(words: Words, products: Products) -> None:
    """Logicians write T and F for true and false. To engineers they are inputs, as A and Q are."""
    values = [token for token in words.operands if token in ("T", "F")]
    names = [token for token in words.operands if token not in values]
    has_logic_signs = any(token in _LOGIC_SIGNS for token in words.tokens)
    if values and (has_logic_signs or (names and all(name.islower() for name in names))):
        value = "true" if values[0] == "T" else "false"
        error = words.notation.error(values[0], f"{quoted(values[0])} may be {value}, or an input.")
        as_input = shortened(_spelled_out(words, products), _LONGEST_REWRITTEN)
        raise GatebrainError(
            f"{error}\nFor the constant, write:  {value}\nFor an input, write:      {as_input}"
        )


def _question(words: Words, products: Products, doubts: Products) -> GatebrainError:
    word = next(token for token in words.operands if token in doubts)
    cause = f"{quoted(word)} may be one name, or the product {shortened('*'.join(doubts[word]))}."
    error = words.notation.error(word, cause)
    if len(words.notation.text) > _LONGEST_REWRITTEN:
        return GatebrainError(f"{error}\nList the inputs after the first output, as in F(A,B,C) =")
    return GatebrainError(
        f"{error}\nFor a product, write:  {_spelled_out(words, products | doubts)}"
        f"\nFor one name, write:   {_spelled_out(words, products)}"
    )


def _spelled_out(words: Words, products: Products) -> str:
    """The text on one line, with its inputs declared and a * in each product."""
    names = [name for word in words.operands for name in products.get(word, [str(word)])]
    inputs = [name for name in dict.fromkeys(names) if name not in words.outputs]
    written, end = "", 0
    for token in words.tokens:
        written += " " if token.start_pos != end else ""
        written += "*".join(products.get(token, [token])).replace("\n", "; ")
        end = token.end_pos or 0
    first = words.outputs[0]
    body = re.sub(rf"^{re.escape(first)} ?:?= ?", "", " ".join(written.split()).strip(";, "))
    return printable(f"{first}({','.join(inputs)}) = {body}")
