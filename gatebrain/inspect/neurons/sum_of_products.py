"""A short sum of products that is true on some rows of bits and false on others."""

from collections.abc import Iterable, Sequence


def sum_of_products(
    names: Sequence[str], true_rows: Iterable[int], false_rows: Iterable[int]
) -> str:
    """Rows are numbers, with the first name as the highest bit. Other rows may go either way.

    A set of rows is kept as one integer, with a bit for each row. It tries all 3^n products, and
    keeps taking the one that covers the most. That is short, though not always the shortest.
    """
    wanted, unwanted = _as_set(true_rows), _as_set(false_rows)
    if not wanted or not unwanted:
        return "always" if wanted else "never"
    usable = {rows: factors for rows, factors in _products(names) if not rows & unwanted}
    chosen, left = [], wanted
    while left:
        best = max(usable, key=lambda rows: ((rows & left).bit_count(), -len(usable[rows])))
        chosen.append(best)
        left &= ~best
    for rows in list(chosen):  # later choices may have covered all that an early one did
        others = 0
        for other in chosen:
            if other != rows:
                others |= other
        if not wanted & ~others:
            chosen.remove(rows)
    terms = sorted((len(usable[rows]), "&".join(usable[rows])) for rows in chosen)
    return " | ".join(text for _, text in terms)


def _as_set(rows: Iterable[int]) -> int:
    return sum(1 << row for row in set(rows))


def _products(names: Sequence[str]) -> list[tuple[int, list[str]]]:
    """Every product of names and their negations, with the rows on which it is true."""
    rows = range(2 ** len(names))
    products: list[tuple[int, list[str]]] = [(_as_set(rows), [])]
    for place, name in enumerate(names):
        ones = _as_set(row for row in rows if row >> (len(names) - 1 - place) & 1)
        plain = [(true & ones, [*factors, name]) for true, factors in products]
        negated = [(true & ~ones, [*factors, f"!{name}"]) for true, factors in products]
        products += plain + negated
    return products
