from itertools import product

import numpy as np
import pytest

import gatebrain
from gatebrain.recipe import HIDDEN_UNITS
from gatebrain.tables.gates import CORNERS, GATES


def misses_within(brain, gate, radius):
    """Output minus target on a dense grid around each corner, and the target."""
    shifts = np.array(list(product(np.linspace(-radius, radius, 61), repeat=2)))
    for corner in CORNERS:
        rows = np.hstack([np.tile(gate.bits, (len(shifts), 1)), corner + shifts])
        yield brain.predict(rows)[:, 0] - gate.rule(*corner), gate.rule(*corner)


def is_right_within(brain, gate, radius):
    return all(
        ((-miss if target else miss) < 0.5).all()
        for miss, target in misses_within(brain, gate, radius)
    )


@pytest.mark.parametrize(
    "options",
    [{"activation": unit} for unit in HIDDEN_UNITS if unit != "linear"]
    + [
        {"hidden": "12,12,12"},
        {"output_activation": "linear"},
        {"levels": "0.1/0.9"},
        {"bias": False},
        {"recipe": "robust"},
    ],
    ids=str,
)
def test_margins_are_sound_and_tight(options):
    brain = gatebrain.train(**options)
    for gate in GATES:
        margin = gatebrain.noise_margins(brain)[gate.name].proven
        assert margin > 0 and is_right_within(brain, gate, margin)
        assert not is_right_within(brain, gate, margin + 0.02)


def test_a_wrong_gate_has_no_margin():
    brain = gatebrain.train(hidden=0, epochs=50)
    assert gatebrain.noise_margins(brain)["xor"] == (0, 0)


def test_the_wire_tolerance_holds_under_dense_sampling(brain, robust):
    radius, error = tolerance = gatebrain.wire_tolerance(robust)
    worst = max(
        np.abs(miss).max() for gate in GATES for miss, _ in misses_within(robust, gate, radius)
    )
    assert error - 0.01 < worst <= error and tolerance.noise > 0.2
    assert gatebrain.wire_tolerance(brain) is None
