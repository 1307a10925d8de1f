"""The covering problem: choose the fewest terms, then the fewest literals, that hold every row."""

import numpy as np

from gatebrain.tables.table import Array


def cheapest_cover(covers: Array, literals: Array, to_the_end: bool) -> tuple[list[int], bool]:
    """The chosen terms, and whether they are proven best. `covers` is terms by rows."""
    chosen: list[int] = np.unique(covers[:, covers.sum(axis=0) == 1].argmax(axis=0)).tolist()
    essential = len(chosen)
    uncovered = ~covers[chosen].any(axis=0)
    while uncovered.any():
        chosen.append(int((covers[:, uncovered].sum(axis=1) - literals / 100).argmax()))
        uncovered &= ~covers[chosen[-1]]
    return chosen, len(chosen) == essential
