"""A brain: weights, with the table, recipe and error history that made them."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gatebrain import hooks
from gatebrain.brains.checkpoint import Checkpoint
from gatebrain.brains.encoding import Encoding
from gatebrain.brains.features import NOT_FOR_GATES
from gatebrain.brains.history import Ending, History
from gatebrain.brains.layers import fed_through
from gatebrain.brains.measuring import blocks, examples_of, gradient_of, measure
from gatebrain.brains.noise import noisy_copies
from gatebrain.brains.questions import columns_asked, parse_question
from gatebrain.brains.score import (
    Score,
    allowed_miss,
    are_right,
    grade,
    grade_quantities,
    to_answers,
    undecided_rows,
)
from gatebrain.errors import GatebrainError, counted
from gatebrain.files import PathLike
from gatebrain.nn import Examples, Layer, Loss, Network, Penalty
from gatebrain.recipe import Recipe
from gatebrain.tables.gates import Gate, is_six_gates, six_gates
from gatebrain.tables.table import MAX_NUMBER, Array, Table, every_row, frozen, is_bit, own_copy

FEW_ROWS = 256
MAX_WEIGHT = 1e12  # below this, no forward pass can overflow


class Answer(NamedTuple):
    """What a brain says to one row of inputs."""

    inputs: tuple[float, ...]
    values: tuple[float, ...]  # the network's raw outputs, or quantities in their own units
    bits: tuple[int, ...]  # none for quantities
    label: str | None  # the class, for a table of classes
    wanted: tuple[float | None, ...] | None  # what the table says, if it has this row
    right: bool | None  # None where the table does not say
    taught: bool
    undecided: bool  # too close to 0.5 to call, so `bits` and `label` mean nothing

    @property
    def value(self) -> float:
        return self.values[0]

    @property
    def bit(self) -> int:
        if not self.bits:
            raise GatebrainError("This answer is a quantity, so it has a value and no bit.")
        return self.bits[0]


@dataclass(frozen=True, eq=False, repr=False)
class Brain(hooks.ShownAsHtml):
    """A neural network, with the table and the recipe that it learned from.

    It never changes, and its arrays are read-only: training and editing make new ones.
    """

    network: Network  # float64
    encoding: Encoding
    table: Table
    recipe: Recipe
    history: History
    held_out: Array  # indices of the table's rows that were kept out of training
    ending: Ending | None = None  # how the run that made these weights ended, if it did
    # The inputs of rows that it was taught from other tables, before this one.
    taught_before: Array = field(default_factory=lambda: np.empty((0, 0)))
    preset_l2: float = 0.0  # the penalty that was chosen for it, where its recipe gives none
    checkpoint: Checkpoint | None = None

    def __post_init__(self) -> None:
        parameters = own_copy(self.network.parameters, np.float64)
        object.__setattr__(self, "network", Network(self.network.architecture, parameters))
        object.__setattr__(self, "encoding", self.encoding.read_only())
        object.__setattr__(self, "held_out", own_copy(self.held_out))
        object.__setattr__(self, "taught_before", own_copy(self.taught_before))

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled or copied brain is built anew, so that its arrays are read-only too."""
        return Brain, tuple(getattr(self, part.name) for part in fields(self))

    def __repr__(self) -> str:
        return f"Brain({self.table.name}, {self.shape_text}, {self.state})"

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.network.architecture.sizes)

    @property
    def input_count(self) -> int:
        """How many inputs a row has. With features, the network has more."""
        return len(self.table.input_names)

    @property
    def fed_names(self) -> tuple[str, ...]:
        """The names of the network's inputs: the table's own, and then any features."""
        own = self.table.input_names
        return (*own, *(feature.name(own) for feature in self.encoding.features))

    @property
    def shape_text(self) -> str:
        return "-".join(map(str, self.shape))

    @property
    def epochs(self) -> int:
        return self.history.error.last_epoch

    @property
    def loss(self) -> Loss:
        return self.recipe.loss_for(self.network.architecture.activations[-1])

    @property
    def penalty(self) -> Penalty:
        return self.recipe.penalty_with(self.preset_l2)

    @property
    def learned(self) -> bool:
        """Whether every taught output is within the tolerance, on any noisy copies too."""
        allowed = allowed_miss(self.recipe.tolerance)
        return self.score.worst_miss <= allowed and self._worst_noisy_miss <= allowed

    @cached_property
    def _worst_noisy_miss(self) -> float:
        if not self.recipe.train_noise:
            return 0.0
        inputs, targets = self.table.inputs[self.taught], self.table.targets[self.taught]
        copies = noisy_copies(inputs, self.recipe.train_noise, self.knows_gates)
        scaled = self.encoding.targets
        misses = (np.abs(scaled(self.predict(copy)) - scaled(targets)) for copy in copies)
        return max(float(np.nanmax(miss)) for miss in misses)

    @property
    def has_failed(self) -> bool:
        """Whether its training ended stuck or diverged, so that it is not just half-way there."""
        return self.ending in (Ending.STUCK, Ending.DIVERGED) and not self.learned

    @property
    def state(self) -> str:
        if self.learned:
            return f"learned {self.score}"
        if self.has_failed:
            return f"{self.ending} {self.score}"
        if not self.epochs:
            return "untrained"
        return f"{'half-trained' if self.table.is_logic else 'trained'} {self.score}"

    @cached_property
    def knows_gates(self) -> bool:
        """Whether its table is the six gates."""
        return is_six_gates(self.table)

    @cached_property
    def outputs(self) -> Array:
        """What it answers to each row of its table."""
        inputs = self.table.inputs
        outputs = np.empty(self.table.targets.shape)
        for block in blocks(self.network, len(inputs)):
            trace = self.network.forward(self.encoding(inputs[block]))
            outputs[block] = self.encoding.answers(trace.values[-1])
        return frozen(outputs)

    @cached_property
    def taught(self) -> Array:
        """For each row of its table, whether it was trained on."""
        return frozen(self.table.taught(self.held_out))

    @cached_property
    def score(self) -> Score:
        return self._grade(np.flatnonzero(self.taught))

    @cached_property
    def error(self) -> float:
        """The loss over the taught rows. Unlike the history's last, it follows an edit."""
        return self._error_on(self.taught)

    @cached_property
    def held_out_error(self) -> float | None:
        return self._error_on(self.held_out) if len(self.held_out) else None

    def _error_on(self, rows: Array) -> float:
        with np.errstate(all="ignore"):
            return float(measure(self.network, self._examples(rows), self.loss)[0])

    def _examples(self, rows: Array) -> Examples:
        inputs, targets = self.table.inputs[rows], self.table.targets[rows]
        return examples_of(self.encoding(inputs), self.encoding.targets(targets))

    @property
    def curves(self) -> dict[str, tuple[Array, Array]]:
        """The epochs and errors to plot, by what they were measured on."""
        error, held_out = self.history.error, self.history.held_out
        errors = error.errors if self.epochs or not error else np.array([self.error])  # if edited
        if not held_out:
            return {"this run": (error.epochs, errors)}
        return {
            "training rows": (error.epochs, errors),
            "held-out rows": (held_out.epochs, held_out.errors),
        }

    @cached_property
    def held_out_score(self) -> Score | None:
        return self._grade(self.held_out) if len(self.held_out) else None

    def _grade(self, rows: Array) -> Score:
        if self.table.quantities:
            misses = np.abs(self.outputs[rows] - self.table.targets[rows])
            return grade_quantities(
                misses, self.encoding.output_scale.T, self.recipe.tolerance, rows
            )
        return grade(self.outputs, self.table.targets, self.table.classes, rows)

    def predict(self, rows: ArrayLike) -> Array:
        """From (n, inputs) to (n, outputs). Inputs are as in the table, so bits are 0 and 1.

        A category may be given by its word. A DataFrame's columns are matched by name.
        """
        if hasattr(rows, "columns"):
            rows = columns_asked(self.table, rows)
        if self.table.categories:
            rows = self._with_words_spread(rows)
        inputs = as_rows(rows, self.input_count)
        if len(inputs) <= FEW_ROWS:
            return self._forward(inputs)
        outputs = np.empty((len(inputs), self.shape[-1]))
        repeats = self.table.is_logic and 4 * 2**self.input_count < min(len(inputs), 2**24)
        for block in blocks(self.network, len(inputs)):
            part = inputs[block]
            if repeats and is_bit(part).all():  # far more rows than there are different ones
                numbers = part @ np.exp2(np.arange(self.input_count, dtype=np.float32)[::-1])
                self._every_answer.take(numbers.astype(np.intp), 0, outputs[block], "clip")
            else:
                outputs[block] = self._forward(part)
        return outputs

    def _with_words_spread(self, rows: ArrayLike) -> ArrayLike:
        cells = np.atleast_2d(rows if isinstance(rows, np.ndarray) else np.array(rows, object))
        if cells.dtype.kind in "OU" and cells.shape[1] == len(self.table.fields):
            return [parse_question(self.table, row) for row in cells.tolist()]
        return rows

    def _forward(self, rows: Array) -> Array:
        numbers = rows.astype(np.float64)
        if not np.vdot(numbers, numbers) <= MAX_NUMBER**2 * numbers.size:
            raise GatebrainError(f"Inputs must be finite numbers within ±{MAX_NUMBER:g}.")
        if self.encoding.features:  # they are not linear, so no layer can take them in
            return self.encoding.answers(self.network.forward(self.encoding(numbers)).values[-1])
        return self.encoding.answers(self._unscaled.forward(numbers.T).values[-1])

    @cached_property
    def _unscaled(self) -> Network:
        return fed_through(self.network, self.encoding.matrix, self.encoding.shift)

    @cached_property
    def _every_answer(self) -> Array:
        return self.predict(every_row(self.input_count))

    def query(self, *question: Any) -> Answer:
        """Ask one row: `query("xor", 1, 0)`, or for any table its inputs, `query(1, 0, 1)`."""
        return self.answer(parse_question(self.table, question))

    def answer(self, row: Array) -> Answer:
        table, outputs = self.table, self.predict(row[None])
        inputs, values = tuple(row.tolist()), tuple(outputs[0].tolist())
        index = table.find(row)
        taught = index is not None and bool(self.taught[index])
        targets = table.targets[[index]] if index is not None and table.specified[index] else None
        if table.quantities:
            listed = None if targets is None else tuple(targets[0].tolist())
            return Answer(inputs, values, (), None, listed, None, taught, False)
        bits = to_answers(outputs, table.classes)[0].astype(int).tolist()
        label = table.output_names[bits.index(1)] if table.classes else None
        wanted, right = None, None
        if targets is not None:
            wanted = tuple(None if np.isnan(t) else int(t) for t in targets[0].tolist())
            right = bool(are_right(outputs, targets, table.classes)[0])
        undecided = bool(undecided_rows(outputs, table.classes)[0])
        return Answer(inputs, values, tuple(bits), label, wanted, right, taught, undecided)

    def require_gates(self) -> None:
        if not self.knows_gates:
            raise GatebrainError(
                f"This brain's table is {self.table.name}, so it has no gates. "
                "This needs a brain trained on the six gates."
            )

    def gate_outputs(self) -> Array:
        """Its 24 answers, (gate, A B), in counting order."""
        self.require_gates()
        return self.predict(six_gates().inputs).reshape(6, 4)

    def gate_network(self, gate: Gate) -> Network:
        """One gate as a network of just A and B, unscaled."""
        self.require_gates()
        if self.encoding.features:
            raise GatebrainError(NOT_FOR_GATES)
        opcode = self.encoding(np.array([(*gate.bits, 0, 0)]))
        return fed_through(self.network, self.encoding.matrix[:, 3:], opcode)

    def gradients(self) -> list[Layer]:
        """dE/dp over the taught rows, as `weights` and `biases` shaped like each layer's own.

        It includes any l1 or l2 penalty, as training does.
        """
        gradient = gradient_of(self.network, self._examples(self.taught), self.loss)
        gradient.parameters += self.penalty.gradient(self.network)
        return gradient.layers

    def with_network(self, network: Network) -> "Brain":
        """A brain with other weights. Get them from `brain.network.copy()`, which is writable."""
        if (repr(network), network.parameters.shape) != (
            repr(self.network),
            self.network.parameters.shape,
        ):
            raise GatebrainError(f"This brain needs a {self.network}, not a {network}.")
        if not (np.abs(network.parameters) <= MAX_WEIGHT).all():
            raise GatebrainError(f"Weights must be finite numbers within ±{MAX_WEIGHT:g}.")
        network = Network(self.network.architecture, network.parameters)
        return replace(self, network=network, ending=None, checkpoint=None)

    def save(self, where: PathLike, overwrite: bool = False) -> Path:
        """Save to a path, or under a name in the folder of saved brains. Returns the full path."""
        return hooks.save(self, where, overwrite)


def as_rows(rows: ArrayLike, width: int) -> Array:
    """`rows` as a 2-D array of numbers with `width` columns, without copying one that is."""
    try:
        array = np.asarray(rows)
        if array.dtype.kind not in "biuf":
            array = array.astype(
                float, casting="same_kind" if array.dtype.kind == "c" else "unsafe"
            )
    except (ValueError, TypeError, OverflowError):
        raise GatebrainError("Rows must be equally long, and hold only numbers.") from None
    if array.ndim == 1 and len(array) in (0, width):
        array = array.reshape(-1, width)
    if array.ndim != 2 or array.shape[1] != width:
        raise GatebrainError(
            f"Each row needs {counted(width, 'input')}, but these have the shape {array.shape}."
        )
    return array
