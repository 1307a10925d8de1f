"""Proofs of how far A and B may stray from 0 and 1.

Around each corner of a gate lies a square of inputs. It is cut into small boxes, and the output
is bounded over each whole box, so nothing can hide between samples.
"""

from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.measuring import blocks, outputs_of
from gatebrain.brains.score import UNDECIDED
from gatebrain.errors import GatebrainError
from gatebrain.nn import Activation, Network, ReLU
from gatebrain.tables.gates import CORNERS, GATES, Gate
from gatebrain.tables.table import Array

WIDEST = 0.5  # any further, and a 0 would be nearer to 1
RESOLUTION = 2**-9
ROUNDING = 1e-9  # slack for floating point, relative to the numbers involved
MAX_WORK = 2**26  # boxes times parameters, for one round of cutting
GRID = 100
_QUARTERS = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])
_CORNERS = np.array(CORNERS, float).T


class Margin(NamedTuple):
    """The true margin of a gate lies between these two."""

    proven: float  # the answer is right for all A and B within this of a corner
    refuted: float  # a wrong answer was found this far from one

    @property
    def is_tight(self) -> bool:
        return self.refuted - self.proven <= 0.02


class Tolerance(NamedTuple):
    """Inputs within `radius` of their levels give outputs within `error` of theirs."""

    radius: float
    error: float

    @property
    def noise(self) -> float:
        """Add this much to an output and it is still a good input, so circuits may be any depth."""
        return self.radius - self.error


def output_range(network: Network, centres: Array, radius: float) -> tuple[Array, Array]:
    """Bounds on the output over each square box. `centres` is (2, boxes).

    Each value is carried as centre + slopes · offset ± slack, where the offset is the input's
    from the box's centre. Weights map that exactly; only bending adds slack.
    """
    centre, slack = centres, np.zeros_like(centres)
    slopes = radius * np.eye(2)[:, :, None]
    for layer in network.layers:
        centre = layer.weights @ centre + layer.biases
        slopes, slack = layer.weights @ slopes, np.abs(layer.weights) @ slack
        if layer is network.layers[-1]:
            break
        if layer.activation.name == "maxout":  # max(p, q) = p + relu(q - p)
            p, q = ([x[..., n::2, :] for x in (centre, slopes, slack)] for n in (0, 1))
            gain = _bend(ReLU(), q[0] - p[0], q[1] - p[1], q[2] + p[2])
            centre, slopes, slack = (x + y for x, y in zip(p, gain))
        else:
            centre, slopes, slack = _bend(layer.activation, centre, slopes, slack)
    reach = np.abs(slopes).sum(axis=0) + slack
    reach = reach + ROUNDING * (1 + reach + np.abs(centre))
    rising = layer.activation.forward  # a sigmoid or linear output keeps the order of its sums
    return rising(centre - reach)[0], rising(centre + reach)[0]


def _bend(
    unit: Activation, centre: Array, slopes: Array, slack: Array
) -> tuple[Array, Array, Array]:
    """Pass through f by the mean value theorem: f(z) - f(c) = f'(somewhere) · (z - c)."""
    reach = np.abs(slopes).sum(axis=0) + slack
    low, high = centre - reach, centre + reach
    # The derivative of a unit that bends once has its extremes at the ends of a range, or at 0.
    places = np.stack([low, high, np.clip(0, low, high)])
    steepness = unit.derivative(places).astype(float)
    most, least = steepness.max(axis=0), steepness.min(axis=0)
    middle = (most + least) / 2
    bent_slack = np.abs(middle) * slack + (most - least) / 2 * reach
    return unit.forward(centre), middle * slopes, bent_slack


def _worst_miss(
    network: Network, gate: Gate, corner: Array, offsets: Array, radius: float
) -> Array:
    """For boxes at `offsets` from their corners, a bound on |output - target|."""
    centres = _CORNERS[:, corner] + offsets
    parts = [
        output_range(network, centres[:, block], radius) for block in blocks(network, len(corner))
    ]
    low, high = np.hstack(parts)
    target = np.array(gate.truth)[corner]
    if network.layers[-1].activation.name == "linear":  # overshooting is a miss, but not wrong
        return np.stack([np.where(target, 1 - low, high), np.maximum(target - low, high - target)])
    return np.stack([np.where(target, 1 - low, high)] * 2)


def _provable_network(brain: Brain, gate: Gate) -> Network:
    for activation in brain.network.architecture.activations:
        if not (activation.is_built_in and activation.stated("bends_once")):
            raise GatebrainError(
                f"No margin can be proven for the activation {activation}: the proof needs to know "
                "where its slope is steepest."
            )
    return brain.gate_network(gate)


def noise_margin(brain: Brain, gate: Gate) -> Margin:
    """Keep cutting up the boxes that are neither proven right nor beyond a known wrong answer."""
    network = _provable_network(brain, gate)
    wanted = np.array(gate.truth)
    corner, offsets, radius = np.arange(4), np.zeros((2, 4)), WIDEST
    refuted = WIDEST
    while True:
        outputs = outputs_of(network, _CORNERS[:, corner] + offsets)[0]
        distance = np.abs(offsets).max(axis=0)
        wrong = np.where(wanted[corner], 1 - outputs, outputs) >= 0.5 - UNDECIDED
        refuted = float(distance[wrong].min(initial=refuted))
        nearest = np.maximum(distance - radius, 0)
        proven = _worst_miss(network, gate, corner, offsets, radius)[0] < 0.5 - UNDECIDED
        open_ = ~proven & (nearest < refuted)
        work = 4 * np.count_nonzero(open_) * network.architecture.parameter_count
        if not open_.any() or radius < RESOLUTION or work > MAX_WORK:
            bound = float(nearest[open_].min(initial=refuted))
            # Rounded down, and short of any boundary point, where the output may be undecided.
            return Margin(max(0, int(np.ceil(bound * 1000)) - 1) / 1000, refuted)
        radius /= 2
        corner = corner[open_].repeat(4)
        offsets = (offsets[:, open_, None] + radius * _QUARTERS[:, None]).reshape(2, -1)


def noise_margins(brain: Brain) -> dict[str, Margin]:
    return {gate.name: noise_margin(brain, gate) for gate in GATES}


def wire_tolerance(brain: Brain) -> Tolerance | None:
    """The most wire noise under which analog circuits are provably right, if there is a proof."""
    count = brain.network.architecture.parameter_count
    grid = GRID if count <= 1000 else GRID // 5
    side = 1 / grid
    steps = (np.arange(grid) + 0.5) * side - WIDEST
    offsets = np.tile(np.reshape(np.meshgrid(steps, steps), (2, -1)), 4)
    corner = np.arange(4).repeat(grid * grid)
    ring = (np.abs(offsets).max(axis=0) // side).astype(int)
    errors = np.zeros(grid // 2)
    for gate in GATES:
        misses = _worst_miss(_provable_network(brain, gate), gate, corner, offsets, side / 2)[1]
        np.maximum.at(errors, ring, misses)
    # The last ring reaches 0.5, where a wire is no longer a clear bit. Analog mode is float32.
    errors = np.ceil(np.maximum.accumulate(errors)[:-1] * 1000 + 0.1) / 1000
    radii = (np.arange(len(errors)) + 1) * side
    best = int((radii - errors).argmax())
    if errors[best] > radii[best]:
        return None
    return Tolerance(round(float(radii[best]), 3), float(errors[best]))
