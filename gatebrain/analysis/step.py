"""One step of learning on one row, computed by the code that trains."""

from functools import cached_property

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.plan import usual_rate
from gatebrain.brains.questions import row_text
from gatebrain.errors import GatebrainError
from gatebrain.nn import Array
from gatebrain.nn.examples import Examples, measure, read
from gatebrain.nn.network import Network
from gatebrain.nn.optimizers import Descent

NUDGE = 1e-6


class Step:
    """The forward pass, the error, the error terms, the gradient and a plain descent step."""

    def __init__(self, brain: Brain, row: int) -> None:
        table, network = brain.table, brain.network
        self.brain, self.row = brain, row
        self.loss_name = brain.recipe.loss_for(network.architecture.activations[-1])
        self.loss = brain.loss
        stack = Examples.of(brain.encoding(table.inputs[[row]]), table.targets[[row]].T)
        self.example = example = Examples(*(array[0].astype(np.float64) for array in stack))
        example.share[:] = example.taught / max(1, example.taught.sum())
        self.trace = network.forward(example.inputs)
        self.error = read(network, self.trace, example, self.loss).error.item()
        z, y = self.trace.sums[-1], self.trace.values[-1]
        self.gradient = network.copy()
        delta = self.loss.delta(network.layers[-1], z, y, example.targets, example.share)
        self.deltas = network.backward(self.trace, delta, self.gradient)
        self.rate = brain.recipe.learning_rate or usual_rate(
            "sgd", network.architecture, batched=True
        )

    @classmethod
    def asking(cls, brain: Brain, row: Array) -> "Step":
        index = brain.table.find(row)
        if index is None or not brain.table.specified[index]:
            raise GatebrainError(
                f"The table gives no target for {row_text(brain.table, row)}, "
                "so there is nothing to learn from it."
            )
        return cls(brain, index)

    @cached_property
    def places(self) -> Network:
        """Each parameter's index in the flat array, laid out like the parameters."""
        architecture = self.brain.network.architecture
        return Network(architecture, np.arange(architecture.parameter_count))

    @cached_property
    def updated(self) -> Network:
        stack = self.brain.network.copy()[np.newaxis]
        Descent(stack, self.loss, self.rate).step(stack.forward(self.example.inputs), self.example)
        return stack[0]

    def error_of(self, network: Network) -> float:
        with np.errstate(all="ignore"):
            return float(measure(network, self.example, self.loss).error.item())

    @cached_property
    def _nudged(self) -> Network:
        return self.brain.network.copy()

    def numerical_gradient(self, place: int) -> float:
        """(E(p + h) - E(p - h)) / 2h, which knows nothing of backpropagation."""
        parameters, errors = self._nudged.parameters, []
        original = parameters[place]
        for nudge in (NUDGE, -NUDGE):
            parameters[place] = original + nudge
            errors.append(self.error_of(self._nudged))
        parameters[place] = original
        return (errors[0] - errors[1]) / (2 * NUDGE)
