"""Columns' names, as an expression can hold them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from gatebrain.errors import GatebrainError
from gatebrain.tables.expressions.notation import Notation


def spelled(names: Sequence[str]) -> list[str]:
    """The names as an expression can hold them, all different: `A and B` is `A_and_B`."""
    taken = set(filter(_is_name, names))
    result: list[str] = []
    for name in names:
        if name in result or not _is_name(name):
            word = re.sub(r"\W+", "_", unicodedata.normalize("NFKD", name)).strip("_")
            name = next(filter(_is_name, (word, f"{word}_", f"_{word}", "_")))
            while name in taken:
                name = re.sub(r"(?=\[)|(?<!\])$", "_", name)  # before any [3]
            taken.add(name)
        result.append(name)
    return result


@lru_cache(maxsize=1024)
def _is_name(text: str) -> bool:
    try:
        tokens = Notation(text, text).tokens()
    except GatebrainError:
        return False
    return [(token.type, str(token)) for token in tokens] == [("NAME", text)]
