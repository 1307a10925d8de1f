"""What Inspect is looking at: a brain, and the row, the weight and the axes chosen in it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.questions import row_text
from gatebrain.inspect.surfaces.plane import Plane, best_input_pair
from gatebrain.inspect.weights.weight import Weight
from gatebrain.tables.table import Array
from gatebrain.ui.activity import Neuron, NeuronActivity

_activity_of = lru_cache(maxsize=1)(NeuronActivity)


class Selection(NamedTuple):
    """The choices that all the views share."""

    brain: Brain
    row: int
    weight: Weight
    axes: tuple[int, int, int]  # the inputs that go across and up, and the output

    @classmethod
    def first(cls, brain: Brain) -> "Selection":
        """A row three quarters of the way down, which of the six gates is XOR 1 0."""
        rows = np.flatnonzero(brain.table.specified)
        row = int(rows[len(rows) * 3 // 4])
        return cls(brain, row, Weight(0, 0, 0), (*best_input_pair(brain.table), 0))

    def for_brain(self, brain: Brain) -> "Selection":
        """The same choices, as far as `brain` has them."""
        if brain.table is not self.brain.table:
            return Selection.first(brain)
        return self._replace(brain=brain, weight=self.weight.within(brain.network))

    @property
    def activity(self) -> NeuronActivity:
        return _activity_of(self.brain)

    @property
    def neuron(self) -> Neuron:
        return self.weight.neuron(self.brain.network)

    @property
    def plane(self) -> Plane:
        return Plane(tuple(self.inputs.tolist()), *self.axes)

    @property
    def inputs(self) -> Array:
        return np.asarray(self.brain.table.inputs[self.row])

    @property
    def row_name(self) -> str:
        return row_text(self.brain.table, self.inputs)
