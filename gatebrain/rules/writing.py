"""A cover as text, in a notation that gatebrain reads back."""

import re
from collections.abc import Sequence

from gatebrain.rules.minimising import Term

# Letters that could spell an operator, such as `or` or `nand`, once those between are left out.
_SPELLS_A_WORD = re.compile("o.*r|a.*n.*d|n.*o.*t|t.*r.*u.*e|f.*a.*l.*s.*e", re.IGNORECASE)


def can_be_side_by_side(inputs: Sequence[str], outputs: Sequence[str]) -> bool:
    """Whether `AB'` is a safe way to write a product: no word of it can mean anything else."""
    could_be_a_product = any(set(output) <= set(inputs) for output in outputs)
    are_letters = all(re.fullmatch("[A-Za-z]", name) for name in inputs)
    return are_letters and not (could_be_a_product or _SPELLS_A_WORD.search("".join(inputs)))


def sum_of_products(terms: Sequence[Term], names: Sequence[str], as_textbook: bool) -> str:
    """As `AB' + C`, or else as `set & !hold | force`."""
    times, plus = ("", " + ") if as_textbook else (" & ", " | ")
    products = [times.join(literals(term, names, as_textbook)) or "1" for term in terms]
    return plus.join(products) or "0"


def product_of_sums(zeros: Sequence[Term], names: Sequence[str], as_textbook: bool) -> str:
    """From a cover of the 0s, by De Morgan's law: each term becomes a sum of its opposites."""
    times, plus = ("", " + ") if as_textbook else (" & ", " | ")
    sums = []
    for term in zeros:
        parts = literals(
            tuple(None if bit is None else 1 - bit for bit in term), names, as_textbook
        )
        text = plus.join(parts) or "0"
        sums.append(f"({text})" if len(parts) > 1 and len(zeros) > 1 else text)
    return times.join(sums) or "1"


def literals(term: Term, names: Sequence[str], as_textbook: bool = False) -> list[str]:
    negated = "{}'" if as_textbook else "!{}"
    return [
        name if bit else negated.format(name) for name, bit in zip(names, term) if bit is not None
    ]
