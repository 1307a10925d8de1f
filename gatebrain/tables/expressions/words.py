"""Whether a word in an expression is one name (`sel`) or a product (`AB`), or may be either."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum, auto
from itertools import pairwise

from lark import Token

from gatebrain.tables.expressions.notation import side_by_side

# A factor of a product: Cin, Sel, Ai, x1, a[0] or a plain letter.
_FACTOR = re.compile(r"(?:[bcBC]_?(?:in|IN)|[A-Z][a-z]{2,}|[A-Z]i|[^\W\d_])(?:_?[0-9₀-₉]+|\[\d+])?")
_CARRY = re.compile(r"[bc]_?in", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_](?:i|_?[0-9₀-₉]+|\[\d+])?")

# Textbooks take their variables from one of these stretches of the alphabet.
_STRETCHES = ("abcdefgh", "jk", "pqrst", "uvwxyz")
_TEXTBOOK_PAIR = re.compile("ab|bc|cd|jk|pq|qr|wx|xy|yz")
_SHORT_NAMES = (
    "am an at ce ck cs dn do en go hi id if in io is it ld lo no oe ok on op pc pm rd re rst "
    "rts rw rx sw to tx up we wr"
)


class Reading(Enum):
    """What a word is taken for."""

    NAME = auto()
    PRODUCT = auto()
    EITHER = auto()


class Shape(Enum):
    """What a word looks like, apart from the text around it."""

    SINGLE = auto()  # A, x1, Cin, carry_out: there is nothing to cut
    RUN = auto()  # AB, xyz, BCin, x1x2: what textbooks multiply
    SHORT = auto()  # JQ, SAB: might be a product or an abbreviation
    WORD = auto()  # smoke, CLK, EN


def factors(word: str) -> list[str]:
    """The names that `word` would be the product of."""
    found = _FACTOR.findall(word)
    return found if "".join(found) == word else [word]


def shape(word: str) -> Shape:
    parts = factors(word)
    if len(parts) == 1:
        return Shape.SINGLE
    letters = [part for part in parts if not _CARRY.fullmatch(part)]
    if word.lower() in _SHORT_NAMES.split() or not all(map(_LETTER.fullmatch, letters)):
        return Shape.WORD
    if all(len(letter) > 1 for letter in letters) or _are_neighbours(letters):
        return Shape.RUN
    if not (word.isupper() or word.islower()):
        return Shape.WORD
    if len(parts) == 2 or (len(parts) == 3 and _TEXTBOOK_PAIR.search(word.lower())):
        return Shape.SHORT
    return Shape.WORD


def _are_neighbours(letters: list[str]) -> bool:
    initials = "".join(letter[0] for letter in letters)
    # `bad` and `face` are words: small letters count only in the alphabet's order.
    in_order = list(initials.lower()) == sorted(initials.lower())
    if not (in_order or initials.isupper()) or (len(letters) > 2 and _repeats(letters)):
        return False
    return len(letters) == 1 or any(set(initials.lower()) <= set(near) for near in _STRETCHES)


def _repeats(parts: list[str]) -> bool:
    return len(set(parts)) < len(parts)


def cuts(word: str, names: Collection[str], lengths: Collection[int]) -> list[list[str]]:
    """Up to two ways to write `word` as some `names`, which have these `lengths`, in a row."""
    # For each place that can be reached: where the name before it may have started.
    starts: dict[int, list[int]] = {0: []}
    for start in range(len(word)):
        if start in starts:
            for end in (start + length for length in lengths):
                if end <= len(word) and word[start:end] in names:
                    starts.setdefault(end, []).append(start)
    if len(word) not in starts:
        return []
    ways = []
    for choice in (0, -1):  # always the longest name, then always the shortest
        way, end = [], len(word)
        while end:
            way.append(word[starts[end][choice] : end])
            end = starts[end][choice]
        ways.append(way[::-1])
    return ways[:1] if ways[0] == ways[1] else ways


class Evidence:
    """What the rest of a text says about each of its words."""

    def __init__(self, tokens: Sequence[Token], outputs: Collection[str]) -> None:
        words = {str(token) for token in tokens if token.type == "NAME"}
        self.shapes = {word: Shape.SINGLE if word in outputs else shape(word) for word in words}
        self.alone = {word for word in words if self.shapes[word] is Shape.SINGLE}
        # In how many different words each factor turns up. Real words share letters by chance.
        self.uses = Counter(self.alone)
        for word in words:
            if self.shapes[word] in (Shape.RUN, Shape.SHORT):
                self.uses.update(set(factors(word)))

        pairs = list(pairwise(tokens))
        self.primed = {str(left) for left, right in pairs if right.type == "_PRIME"}
        self.beside_and = {str(left) for left, right in pairs if right.type == "AND"}
        self.beside_and |= {str(right) for left, right in pairs if left.type == "AND"}
        self.writes_and = any(token.type == "AND" for token in tokens)
        self.writes_plus = "+" in tokens
        self.omits_and = any(side_by_side(left, right) for left, right in pairs)
        self.is_textbook = self._is_textbook()

    def _is_textbook(self) -> bool:
        """Whether the writer is seen to put letters side by side for AND."""
        runs = [word for word, kind in self.shapes.items() if kind is Shape.RUN]
        if self.omits_and:
            return bool(runs) or any(_LETTER.fullmatch(word) for word in self.alone)
        if self.writes_and:
            return False
        for run in runs:
            numbered = re.fullmatch(r"(\w)[\d₀-₉]+(\1[\d₀-₉]+)+", run)  # x1x2
            if numbered or run in self.primed or self._seen_elsewhere(run):
                return True
        return False

    def _seen_elsewhere(self, word: str) -> int:
        """How many of its factors other words have too."""
        own = 1 if self.shapes[word] in (Shape.RUN, Shape.SHORT) else 0
        return sum(self.uses[part] > own for part in factors(word))

    def read(self, word: str) -> tuple[Reading, list[str]]:
        """How to read `word`, and its factors if it is a product."""
        kind, parts = self.shapes[word], factors(word)
        if kind is Shape.SINGLE:
            return Reading.NAME, [word]
        if kind is Shape.WORD:
            if glued := self._name_and_letter(word):
                return Reading.EITHER, glued
            return self._read_word(word, parts), parts
        if self.alone.issuperset(parts) and word not in self.beside_and:
            return Reading.PRODUCT, parts
        if kind is Shape.RUN:
            return (Reading.PRODUCT if self.is_textbook else Reading.EITHER), parts
        return self._read_short(word, parts), parts

    def _read_short(self, word: str, parts: list[str]) -> Reading:
        unseen = len(parts) - self._seen_elsewhere(word)
        if self.is_textbook:
            return Reading.PRODUCT if unseen <= 1 else Reading.EITHER
        if self.writes_and or (word.islower() and not self.writes_plus):  # a programmer's style
            suspect = word not in self.beside_and and not self.alone.isdisjoint(parts)
            return Reading.EITHER if suspect else Reading.NAME
        return Reading.PRODUCT if unseen == 0 else Reading.EITHER

    def _read_word(self, word: str, parts: list[str]) -> Reading:
        if self.is_textbook:
            doubtful = 2 * self._seen_elsewhere(word) >= len(parts) or _are_neighbours(parts)
        else:
            doubtful = self.alone.issuperset(parts) and word not in self.beside_and
        return Reading.EITHER if doubtful and not _repeats(parts) else Reading.NAME

    def _name_and_letter(self, word: str) -> list[str]:
        """In `sel'a + selb`, the last word may be the first one times b."""
        if self.is_textbook:
            for name, parts in (word[:-1], [word[:-1], word[-1]]), (word[1:], [word[0], word[1:]]):
                known = len(name) > 1 and self.shapes.get(name) in (Shape.WORD, Shape.SINGLE)
                if known and all(part[0].isalpha() for part in parts):
                    return parts
        return []
