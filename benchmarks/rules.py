"""Finding shortest expressions, beside SymPy."""

from functools import partial

import numpy as np
from measuring import call

import gatebrain


def shortest():
    import sympy

    for inputs, share in ((8, 0.2), (8, 0.5), (8, 0.8), (9, 0.5), (12, 0.5)):
        ones = np.flatnonzero(np.random.default_rng(0).random(2**inputs) < share).tolist()
        names = "ABCDEFGHIJKL"[:inputs]
        table = gatebrain.read_table(f"out({','.join(names)}) = Σm({','.join(map(str, ones))})")
        ours = partial(gatebrain.rule, table)
        feature, note = f"Rule of {inputs} inputs, {share:.0%} ones", f"{ours()[0].terms} terms"
        if inputs > 9:  # SymPy takes too long
            yield call(feature, ours, note=note, repeats=3)
            continue
        theirs = partial(sympy.SOPform, sympy.symbols(list(names)), ones)
        note += f"; SymPy has {len(theirs().args)}"
        yield call(feature, ours, "SymPy", theirs, goal=10, note=note, repeats=3)
