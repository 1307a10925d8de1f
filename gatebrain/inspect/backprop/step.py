"""One step of learning on one row, computed by the code that trains."""

from copy import deepcopy
from functools import cached_property

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.measuring import examples_of, measure
from gatebrain.brains.questions import row_text
from gatebrain.errors import GatebrainError
from gatebrain.inspect.backprop.gradient_check import numerical_gradient
from gatebrain.nn import Descent, Network, Optimizer, descend
from gatebrain.parts import part_for
from gatebrain.tables.table import Array
from gatebrain.training.defaults import usual_rate


class BackpropStep:
    """One step of backpropagation on one row, from the forward pass to the update.

    The update is plain descent or, with `own_optimizer`, the first step of the brain's optimiser.
    The error is the row's own, plus any penalty on the weights.
    """

    def __init__(self, brain: Brain, row: int, own_optimizer: bool = False) -> None:
        table, network = brain.table, brain.network
        self.brain, self.row, self.loss = brain, row, brain.loss
        wanted = brain.encoding.targets(table.targets[[row]])
        self.example = examples_of(brain.encoding(table.inputs[[row]]), wanted)
        inputs, targets, share = self.example
        self.trace = network.forward(inputs)
        self.penalty = brain.penalty
        self.row_error = float(self.loss.error(self.trace, targets, share))
        self.error = self.row_error + float(self.penalty.of(network))
        delta = self.loss.gradient(self.trace, targets, share)
        gradient = self.penalty.on(network).backward(self.trace, delta)
        self.gradient = Network(network.architecture, gradient)
        self.optimizer: Optimizer = Descent()
        if own_optimizer:
            self.optimizer = part_for(Optimizer, brain.recipe.optimizer)
        if not self.optimizer.follows_gradient:
            raise GatebrainError(
                f"{self.optimizer} solves for all rows at once, so one row has no such step."
            )
        usual = usual_rate(self.optimizer, network.architecture, batched=True)
        self.rate = brain.recipe.learning_rate or usual

    @classmethod
    def asking(cls, brain: Brain, row: Array, own_optimizer: bool = False) -> "BackpropStep":
        index = brain.table.find(row)
        if index is None or not brain.table.specified[index]:
            raise GatebrainError(
                f"The table gives no target for {row_text(brain.table, row)}, "
                "so there is nothing to learn from it."
            )
        return cls(brain, index, own_optimizer)

    @cached_property
    def places(self) -> Network:
        """Each parameter's index in the flat array, laid out like the parameters."""
        architecture = self.brain.network.architecture
        return Network(architecture, np.arange(architecture.parameter_count))

    @cached_property
    def updated(self) -> Network:
        network = self.brain.network.copy()
        optimizer = deepcopy(self.optimizer)
        for _ in descend(self.penalty.on(network), [self.example], self.loss, optimizer, self.rate):
            pass
        return network

    def error_of(self, network: Network) -> float:
        with np.errstate(all="ignore"):
            error = float(measure(network, self.example, self.loss)[0])
            return error + float(self.penalty.of(network)) if self.penalty else error

    @cached_property
    def _nudged(self) -> Network:
        return self.brain.network.copy()

    def numerical_gradient(self, place: int) -> float:
        return numerical_gradient(self.error_of, self._nudged, place)
