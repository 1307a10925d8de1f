"""Finding brains that are copies, even with their neurons reordered or their weights nudged."""

from collections import defaultdict

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.tables.table import Array

PROBES, SUMS_KEPT = 8, 8
NEARLY = 1e-3  # as a share of a layer's largest sum
VERY_NEARLY = 1e-7  # about the last digit of training's float32
WIDE = 8  # hidden neurons


class Copies:
    """The fingerprints of the brains that it has been shown."""

    def __init__(self) -> None:
        self._seen: dict[str, list[tuple[str, int, Array]]] = defaultdict(list)

    def earlier(self, brain: Brain, name: str) -> str | None:
        """The name of the first brain that this one repeats."""
        alike, mine = self._seen[_build(brain)], fingerprint(brain)
        first, margin = mine.item(0), _margin_between_seeds(brain)
        for other, seed, theirs in alike:
            allowed = NEARLY if seed == brain.recipe.seed else margin
            # One number rules out nearly all, and quickly.
            if abs(theirs.item(0) - first) < allowed and np.abs(theirs - mine).max() < allowed:
                return other
        alike.append((name, brain.recipe.seed, mine))
        return None


def _build(brain: Brain) -> str:
    """Its layers, but not its features: a copy could be given one with no weight."""
    units = ", ".join(map(str, brain.network.architecture.activations))
    return f"{brain.input_count} {brain.shape[1:]} {units}"


def _margin_between_seeds(brain: Brain) -> float:
    """Honest runs can settle in one valley, unless they have room to spare and stop early."""
    hidden = sum(brain.shape[1:-1])
    if hidden >= WIDE and brain.table.is_logic and not brain.recipe.penalty:
        return NEARLY
    return VERY_NEARLY if hidden else 0.0


def fingerprint(brain: Brain) -> Array:
    """Each layer's sums on a few fixed inputs. Hidden ones are sorted, so order has no say."""
    probes = np.random.default_rng(0).normal(size=(brain.input_count, PROBES))
    *hidden, outputs = brain.network.forward(brain.encoding.with_features(probes)).sums
    parts = []
    for sums in [*(np.sort(layer, axis=0) for layer in hidden), outputs]:
        largest = np.abs(sums).max() or 1.0
        kept = sums[:: 1 + len(sums) // SUMS_KEPT]
        parts += [(kept / largest).ravel(), np.log([largest])]
    return np.concatenate(parts)
