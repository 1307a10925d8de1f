"""Running the training loop for some epochs, for one seed or for a stack of them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np

from gatebrain.brains.measuring import measure
from gatebrain.brains.score import allowed_miss
from gatebrain.nn import Examples, Layer, Network, Trace, mini_batches
from gatebrain.nn.initializers import INITIALIZERS, first_parameters
from gatebrain.tables.table import Array
from gatebrain.training.defaults import FullRecipe
from gatebrain.training.split import DataSplit
from gatebrain.training.surgery import spread_bends

BLOWN_UP = 1e12  # for the error plus the squares of the weights


class Epochs(NamedTuple):
    """How the network stood after each of some epochs, which are the first axis."""

    parameters: Array
    errors: Array
    outputs: Array


class OneUnitLayer(Layer):
    """A layer of one unit. It has nothing to add up, and then * is four times as quick as @."""

    def backward(self, delta: Array) -> Array:
        upstream: Array = self.weights.mT * delta
        return upstream


def first_weights(recipe: FullRecipe, split: DataSplit, rng: np.random.Generator) -> Array:
    architecture = recipe.architecture
    parameters: Array = first_parameters(architecture, rng, INITIALIZERS[recipe.given.init])
    if recipe.preset.spreads_bends and architecture.bias and recipe.given.init != "zeros":
        spread_bends(Network(architecture, parameters), split.exact_inputs, rng)
    return parameters.astype(np.float32)


class Trainer:
    """The training loop, with its network and optimiser.

    `latest` holds the epochs that it last ran. The last of them is how it stands now.

    With several seeds, every array has an axis for them. Each seed has its own random generator
    and meets the same arithmetic, so it fares exactly as it would alone.

    `errors` and `error` are what training lowers, so they include any penalty. `latest` does not.
    """

    def __init__(
        self,
        recipe: FullRecipe,
        split: DataSplit,
        rngs: list[np.random.Generator],
        start: Network,
    ) -> None:
        self.recipe, self.split, self.epoch = recipe, split, 0
        self.rngs = rngs
        self.rates = np.full((len(rngs), 1), recipe.rate, np.float32)
        self.in_batches = recipe.batch_size < split.rows
        self.penalty = recipe.penalty
        self.tolerance = allowed_miss(recipe.given.tolerance)
        self.start_afresh(start)

    def start_afresh(self, network: Network) -> None:
        """Go on with `network`, and an optimiser that remembers nothing."""
        self.network, self.is_stack = network, network.parameters.ndim == 2
        self.optimizer = self.recipe.optimizer.for_new_run(self.recipe.given.tolerance)
        self.restart_loop()

    def restart_loop(self) -> None:
        """Call this after changing the weights, since the loop holds their last forward pass."""
        self._penalised = self.penalty.on(self.network)
        if self.network.architecture.sizes[-1] == 1:
            self._penalised.layers[-1] = OneUnitLayer(*self._penalised.layers[-1])
        self._steps = self._steps_on(repeat(self.split.taught))
        self._keep(self._measured() if self.in_batches else self._on_whole_table(1))
        self.before = self.latest.parameters[0]

    def advance(self, epochs: int = 1) -> None:
        """Train for up to `epochs`. It stops after one that looks learned, or has blown up."""
        self.before = self.latest.parameters[-1]
        self._keep(self._in_batches() if self.in_batches else self._on_whole_table(epochs))
        self.epoch += len(self.latest.errors)
        if len(self.latest.errors) > 1:
            self.before = self.latest.parameters[-2]

    def take_back(self) -> None:
        """Return to the weights from before the last epoch."""
        self.network.parameters = self.before
        self.restart_loop()

    def _keep(self, epochs: Epochs) -> None:
        sound = epochs.errors + np.vecdot(epochs.parameters, epochs.parameters) < BLOWN_UP
        if len(sound) > 1 and not sound.all():  # what came after blowing up does not count
            epochs = Epochs(*(array[: sound.argmin() + 1] for array in epochs))
        self.latest, self.is_sound = epochs, sound[len(epochs.errors) - 1]
        self.errors = epochs.errors
        if self.penalty:
            networks = Network(self.network.architecture, epochs.parameters)
            self.errors = self.errors + self.penalty.of(networks)
        self.error, self.outputs = self.errors[-1], epochs.outputs[-1]

    def _steps_on(self, batches: Iterable[Examples]) -> Iterator[Trace]:
        rate = self.rates if self.is_stack else self.rates[0]  # a view, which follows any change
        return self.optimizer.take_steps(self._penalised, batches, self.recipe.loss, rate)

    def _on_whole_table(self, epochs: int) -> Epochs:
        """Each step is an epoch. Their errors are worked out afterwards, all at once."""
        _, targets, sample_weight = self.split.taught
        parameters, sums, outputs = [], [], []
        for trace in islice(self._steps, epochs):
            parameters.append(self.network.parameters.copy())
            sums.append(trace.sums[-1])
            outputs.append(trace.values[-1])
            if epochs > 1 and not np.count_nonzero(
                np.abs(outputs[-1] - targets) > self._allowed_misses
            ):
                break
        together = Trace([_stacked(sums)], [_stacked(outputs)], trace.output_activation, [])
        errors = self.recipe.loss.error(together, targets, sample_weight)
        return Epochs(_stacked(parameters), errors, together.values[-1])

    @cached_property
    def _allowed_misses(self) -> Array:
        return np.where(self.split.has_target, np.float32(self.tolerance), np.inf)

    def _in_batches(self) -> Epochs:
        """One epoch: a step on each mini-batch, with the rows in a new order."""
        rows, examples = self.split.rows, self.split.taught
        order = np.tile(np.arange(rows), (len(self.rngs), 1))
        for rng, own_order in zip(self.rngs, order):
            rng.shuffle(own_order)
        if self.split.members:  # put all their rows in one table, each member's after the last's
            examples = Examples(*(np.concatenate(array, axis=-1) for array in examples))
            order += rows * np.arange(len(order))[:, np.newaxis]
        order = order if self.is_stack else order[0]
        for _ in self._steps_on(mini_batches(examples, self.recipe.batch_size, order)):
            pass
        return self._measured()

    def _measured(self) -> Epochs:
        error, outputs = measure(self.network, self.split.taught, self.recipe.loss)
        return Epochs(
            self.network.parameters.copy()[np.newaxis], error[np.newaxis], outputs[np.newaxis]
        )

    # The seeds, one by one. A member is a seed's place in the stack; a lone seed is member 0.

    def of_members(self, array: Array, members: int | Array | slice) -> Array:
        """Some members' part of an array that has a leading axis only in a stack."""
        return (array if self.is_stack else array[np.newaxis])[members]

    def network_of(self, member: int) -> Network:
        return Network(self.network.architecture, self.of_members(self.network.parameters, member))

    def worst_miss(self) -> Array:
        """How far the furthest output is from its target."""
        return self.split.worst_miss(self.outputs)

    def forget(self, member: int, replaced: Array) -> None:
        """Have the optimiser forget some parameters of one member."""
        self.optimizer.forget_parameters((member, replaced) if self.is_stack else replaced)

    def keep(self, members: Array) -> None:
        """Carry on with only some of a stack."""
        self.network = Network(self.network.architecture, self.network.parameters[members])
        self.rates, self.split = self.rates[members], self.split.of_members(members)
        self.rngs = [self.rngs[member] for member in members.tolist()]
        for name in self.optimizer.state_names:
            if isinstance(memory := getattr(self.optimizer, name), np.ndarray):
                setattr(self.optimizer, name, memory[members])
        self.restart_loop()


def _stacked(arrays: list[Array]) -> Array:
    return np.array(arrays) if len(arrays) > 1 else arrays[0][np.newaxis]
