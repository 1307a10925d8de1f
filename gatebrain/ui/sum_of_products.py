"""A short sum of products that is true on some rows of bits and false on the others."""

from collections.abc import Sequence

import numpy as np

from gatebrain.tables.table import Array


def sum_of_products(names: Sequence[str], rows: Array, wanted: Array) -> str:
    """A greedy cover of the `wanted` rows, out of all 3^n products: short, if not the shortest."""
    if wanted.all() or not wanted.any():
        return "always" if wanted.any() else "never"
    products: dict[tuple[str, ...], Array] = {(): np.ones(len(rows), bool)}  # where each is true
    for name, column in zip(names, rows.T):
        known = list(products.items())
        for literal, bit in ((name, 1), (f"!{name}", 0)):
            products |= {(*term, literal): true & (column == bit) for term, true in known}
    implicants = {term: true for term, true in products.items() if not true[~wanted].any()}
    terms = sorted(implicants, key=len)
    covers = np.array([implicants[term][wanted] for term in terms])
    chosen: list[int] = []
    while (uncovered := ~covers[chosen].any(axis=0)).any():
        chosen.append(int(covers[:, uncovered].sum(axis=1).argmax()))
    for index in list(chosen):  # later choices may have covered all that an early one did
        others = [other for other in chosen if other != index]
        if covers[others].any(axis=0).all():
            chosen = others
    texts = sorted((len(terms[index]), "&".join(terms[index])) for index in chosen)
    return " | ".join(text for _, text in texts)
