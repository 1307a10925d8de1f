"""The grammar of expressions: from text to tokens, and from tokens to trees."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from gatebrain.errors import GatebrainError, printable, quoted, shortened

MAX_LENGTH = 500_000
MAX_NESTING = 1_000

NAME = re.compile(r"[^\W\d]\w*(\[\d+\])?")

# The grammar knows only written ANDs: `Notation.statements` fills in those left out.
_GRAMMAR = r"""
start: _BREAK* output (_BREAK+ output)* _BREAK*
output: [(NAME | HEAD) _EQUALS] (same | rows)

rows: ROWS ((OR | AND)? DONT_CARES)?

?same: implied | same IFF implied -> binary
?implied: any | any IMPLIES implied -> binary
?any: odd | any (OR | NOR) odd -> binary
?odd: all | odd (XOR | XNOR) all -> binary
?all: unary | all (AND | NAND) unary -> binary
?unary: primed | _NOT unary -> negation
?primed: atom | primed _PRIME -> negation
?atom: NAME -> name | CONSTANT -> constant | "(" same ")"

// F(A, B), where = follows
HEAD.5: /[^\W\d]\w*(\[\d+\])?[^\S\n]*\([^()=\n]*\)(?=[^\S\n]*:?=(?!>))/
// Σd(7), d(7), also after a comma
DONT_CARES.4: /, */? (_SIGN /[ _]*/)? /dc?|φ/i _NUMBERS
// Σm(1, 2), Σ(1, 2), m(1, 2). A sign and its m settle it, so a bad list is reported as one.
ROWS.3: _SIGN /[ _]*m *\([^()]*\)?/i | (_SIGN | /m/i) _NUMBERS
_SIGN: /[Σ∑Π∏]|\\?sum|\\?prod(uct)?/i
_NUMBERS: / *\([\s\d,.–-]*\)/

IFF.2: /<--?>|<==?>|[↔⇔⟷⟺]/
IMPLIES.2: /--?>|==?>|[→⇒⟶⟹]/
OR.2: /\|\|?|[+∨]|\\\/|or\b/i
NOR.2: /[⊽↓]|nor\b/i
XOR.2: /[\^⊕⊻]|xor\b/i
XNOR.2: /[⊙≡]|(xnor|nxor)\b/i
AND.2: /&&?|[*∧·⋅∙•.×]|\/\\|and\b/i
NAND.2: /[⊼↑]|nand\b/i
_NOT.2: /[!~¬]|not\b/i
CONSTANT.2: /([01]|true|false)\b/i
_PRIME: /['’‘′´\u0304\u0305]/
_EQUALS: /:?=/
_BREAK: /[;,\n]/
NAME: /[^\W\d]\w*(\[\d+\])?/

%ignore /[^\S\n]+/
%ignore /#[^\n]*/
"""

# Unicode joins a few letters with their bar. Beside a small letter, one is part of a word.
_BARRED_LETTER = re.compile("(?<![a-z])[ĀĒḠĪŌŪȲāēḡīōūȳ](?![a-z])")
_LONG_BAR = re.compile(r"[\u0304\u0305]\w[\u0304\u0305]")


class Statement(NamedTuple):
    """One output as it is written: `label = tree`."""

    label: Token | None  # `F`, or `F(A, B)`
    tree: Tree[Token]


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def side_by_side(left: Token, right: Token) -> bool:
    """Whether one operand ends and the next starts, with no operator between them."""
    ends = left.type in ("NAME", "RPAR", "_PRIME")
    return ends and right.type in ("NAME", "LPAR", "_NOT")


class Notation:
    """The text of some expressions, which can point at a place in itself."""

    def __init__(self, text: str, source: str) -> None:
        if len(text) > MAX_LENGTH:
            raise GatebrainError(f"{source} is longer than the limit of {MAX_LENGTH:,} characters.")
        text = unicodedata.normalize("NFC", text)
        self.text = _BARRED_LETTER.sub(lambda found: unicodedata.normalize("NFD", found[0]), text)
        self.source = source
        self._check_nesting()

    def error(self, place: Token | int, cause: str) -> GatebrainError:
        position = place if isinstance(place, int) else place.start_pos or 0
        before = self.text[:position].rpartition("\n")[2]
        after = self.text[position:].partition("\n")[0]
        number = self.text.count("\n", 0, position) + 1
        line = f"line {number}, " if "\n" in self.text else ""
        shown = printable(before[-40:].replace("\t", " "))
        indent = " " * sum(not unicodedata.combining(character) for character in shown)
        return GatebrainError(
            f"{self.source}, {line}character {len(before) + 1}: {cause}\n"
            f"  {shown}{shortened(after, 25)}\n  {indent}^"
        )

    def tokens(self) -> list[Token]:
        try:
            tokens = list(_parser().lex(self.text))
        except UnexpectedCharacters as error:
            cause = f"{quoted(error.char)} is not an operator or a name."
            raise self.error(error.pos_in_stream or 0, cause) from None
        for token in tokens:
            if token.type == "_PRIME" and _LONG_BAR.match(self.text, token.start_pos or 0):
                cause = "two bars that touch may be one long bar. Write A'B' or (A*B)'."
                raise self.error(token, cause)
        return tokens

    def statements(self, tokens: list[Token]) -> list[Statement]:
        parser = _parser().parse_interactive()
        try:
            for token in self._with_every_and(tokens):
                parser.feed_token(token)
            tree: Any = parser.feed_token(Token("$END", ""))
        except UnexpectedToken as error:
            raise self._unexpected(error.token) from None
        return [Statement(*output.children) for output in tree.children]

    def _with_every_and(self, tokens: list[Token]) -> Iterator[Token]:
        yield from tokens[:1]
        for index, (left, right) in enumerate(pairwise(tokens)):
            if side_by_side(left, right):
                bracket = [token.type for token in tokens[index + 1 : index + 4]]
                if left.type == "NAME" and bracket == ["LPAR", "CONSTANT", "RPAR"]:
                    raise self.error(right, "write a[1] for a bit of a, or a & 1 for an AND.")
                yield Token("AND", "&", right.start_pos)
            yield right

    def _check_nesting(self) -> None:
        depth = 0
        for bracket in re.finditer(r"[()]", self.text):
            depth += 1 if bracket[0] == "(" else -1
            if depth > MAX_NESTING:
                cause = f"brackets are nested past the limit of {MAX_NESTING:,}."
                raise self.error(bracket.start(), cause)

    def _unexpected(self, token: Token) -> GatebrainError:
        if token.type == "$END":
            unclosed = self.text.count("(") > self.text.count(")")
            cause = "a ) is missing." if unclosed else "it ends too soon."
            return self.error(len(self.text.rstrip()), cause)
        if token.type in ("ROWS", "DONT_CARES"):
            cause = "a list of rows stands alone, as in F(A,B,C) = Σm(1,4) + d(7)."
        elif token.type in ("NAME", "CONSTANT", "LPAR", "_NOT"):
            cause = f"an operator, such as & or |, is missing before {quoted(token)}."
        else:
            found = "the end of the line" if token == "\n" else quoted(token)
            cause = f"{found} is not expected here."
        return self.error(token, cause)
