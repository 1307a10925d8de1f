"""The numbers behind Inspect's pictures, against sums written out here, and the keys on them."""

import subprocess
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from driver import opened
from textual import events

import gatebrain
from gatebrain.api import resolve
from gatebrain.brains.history import Event, History
from gatebrain.inspect.hidden_space.picture import hidden_space_picture
from gatebrain.inspect.hidden_space.projection import HiddenSpace
from gatebrain.inspect.landscape.error_map import Landscape
from gatebrain.inspect.network.picture import NetworkPicture
from gatebrain.inspect.neurons.description import function_name
from gatebrain.inspect.surfaces.plane import Plane, best_input_pair
from gatebrain.inspect.weights.weight import Weight
from gatebrain.training import timeline
from gatebrain.training.timeline import RecordedRun
from gatebrain.ui.palette import DARK

XOR_ROWS, XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def by_hand(brain, rows, first=None):
    """The hidden values and the output of the xor lesson's 2-2-1."""
    (w1, b1, _), (w2, b2, _) = brain.network.layers
    hidden = sigmoid(rows @ (w1 if first is None else first).T + b1.T)
    return hidden, sigmoid(hidden @ w2.T + b2.T)[:, 0]


def finished(*what):
    run = RecordedRun(*resolve(*what))
    while not run.ending:
        run.step(50)
    return run


@pytest.fixture(scope="module")
def xor():
    return finished(None, "xor")


def test_each_neurons_picture_is_its_value_there(xor):
    brain, plane = xor.brain(), Plane((0, 0), 0, 1)
    places = np.array([(a, b) for b in (1, 0.5, 0) for a in (0, 0.25, 0.5, 0.75, 1)])
    hidden, output = by_hand(brain, places)
    assert np.allclose(plane.hidden_values(brain, 5, 3)[0].reshape(2, -1).T, hidden, atol=1e-6)
    assert np.allclose(plane.outputs(brain, 5, 3).ravel(), output, atol=1e-6)


def test_rows_sit_at_their_hidden_values(xor):
    space = HiddenSpace.of(xor.brain(), Plane((0, 0), 0, 1))
    assert np.allclose(space.points.T, by_hand(xor.brain(), XOR_ROWS[space.rows])[0], atol=1e-6)


@pytest.mark.parametrize("table", ["moons", "iris", "gates"])
def test_a_row_lies_in_the_region_of_the_answer_it_gets(table):
    brain = gatebrain.train(table)
    space = HiddenSpace.of(brain, Plane.first(brain.table))
    fractions = (space.points - space.limits[:, :1]) / np.ptp(space.limits, axis=1, keepdims=True)
    x, y = np.rint(fractions * 999).astype(int)
    shown = space.outputs(1000, 1000)[:, 999 - y, x].T
    assert np.allclose(shown, brain.outputs[space.rows], atol=0.05)


def test_the_landscape_is_the_error_and_its_arrow_the_slope(xor):
    brain = xor.timeline.brain_at(250, xor.brain())

    def error(x, y):
        first = brain.network.layers[0].weights.astype(float)
        first[0, 0], first[1, 1] = x, y
        output = by_hand(brain, XOR_ROWS, first)[1]
        return -np.mean(XOR * np.log(output) + (1 - XOR) * np.log(1 - output))

    land = Landscape.of(brain, xor.timeline.path(brain), (Weight(0, 0, 0), Weight(0, 1, 1)))
    (left, right), (bottom, top) = land.limits
    assert land.errors[0, 0] == pytest.approx(error(left, top), 1e-4)
    assert land.errors[-1, -1] == pytest.approx(error(right, bottom), 1e-4)
    (x, y), h = land.path[:, -1], 1e-5
    slopes = [error(x + h, y) - error(x - h, y), error(x, y + h) - error(x, y - h)]
    assert land.gradient == pytest.approx(np.array(slopes) / (2 * h), 1e-3)


def test_the_runs_plane_holds_what_its_first_two_components_do(xor):
    path = xor.timeline.path(xor.brain())[:300]
    spreads = np.linalg.eigvalsh(np.cov(path.T))
    land = Landscape.of(xor.brain(), path, None)
    assert land.share_of_path == pytest.approx(spreads[-2:].sum() / spreads.sum(), 1e-4)


def test_a_rewound_brain_is_the_one_that_stopping_there_gives(xor):
    stopped = gatebrain.train(recipe="xor", epochs=77)
    rewound = xor.timeline.brain_at(77, xor.brain())
    assert np.array_equal(rewound.network.parameters, stopped.network.parameters)
    assert np.array_equal(rewound.history.error.errors, stopped.history.error.errors)


def test_a_timeline_stays_small_and_keeps_both_ends(monkeypatch):
    monkeypatch.setattr(timeline, "MOST_SNAPSHOTS", 40)
    run = finished(None, "perceptron-xor")
    epochs = [snapshot.epoch for snapshot in run.timeline.snapshots]
    assert len(epochs) <= 40 and epochs[0] == 0 and epochs[-1] == run.epoch > 400
    assert run.timeline.next_stop(epochs[5], 1) >= epochs[6]


def test_the_first_axes_are_the_inputs_that_matter():
    assert best_input_pair(gatebrain.read_table("iris")) == (2, 3)
    assert best_input_pair(gatebrain.read_table("y = (a | !a) & (b | !b) & (c ^ d)")) == (2, 3)


def test_functions_are_named_for_their_truth_tables():
    for name, rule in {"AND": min, "OR": max, "XOR": lambda a, b: a != b}.items():
        assert function_name(rule(a, b) for a, b in product((0, 1), repeat=2)) == f"A {name} B"


@pytest.mark.parametrize("size", [(0, 0), (60, 9), (78, 12), (78, 18), (198, 45)], ids=str)
@pytest.mark.parametrize(
    ("table", "options"),
    [("wave", {}), ("iris", {"hidden": 0}), ("full-adder", {"hidden": 1}),
     ("y = !a", {"bias": False}),
     ("xor", {"hidden": [3, 2, 3, 2], "activation": "maxout"}), ("moons", {"hold_out": 0.3})],
    ids=str,
)  # fmt: skip
def test_any_network_is_drawn_at_any_size(table, options, size):
    brain = gatebrain.train(table, epochs=2, **options)
    plane, last = Plane.first(brain.table), Weight(99, 99, 99).within(brain.network)
    for weight in (Weight(0, 0, 0), last):
        canvas = NetworkPicture(brain, brain, plane, weight, DARK).draw(*size)
        chosen = f"[{weight.value(brain.network):+.2f}]"
        assert size[0] == 0 or chosen in "".join(canvas.characters[-1])
    hidden_space_picture(brain, plane, *size, DARK)


async def test_nudges_move_one_weight_and_are_undone_together():
    async with opened(recipe="xor") as user:
        before = user.session.brain.network.layers[0].weights.copy()
        await user.press("5 down right right right left", f"[{before[0, 1] + 0.5:+.2f}]")
        moved = user.session.brain.network.layers[0].weights - before
        assert np.allclose(moved, [[0, 0.5], [0, 0]])
        await user.press("u", f"[{before[0, 1]:+.2f}]")
        await user.click(f"{before[1, 0]:+.2f}", "weight from A to h2")


async def test_every_screen_shows_the_rewound_brain_and_training_branches(brain):
    early = gatebrain.train(epochs=1)
    brain.save("b")
    async with opened(brain="b") as user:
        await user.press("1 less_than_sign", "rewound to epoch 0")
        await user.press("full_stop", "rewound to epoch 1")
        await user.press("2")
        await user.type("/xor 1 0", f"{early.query('xor', 1, 0).value:.3f}")
        await user.press("escape 6", "The brain is half-trained")
        await user.press("1 s", "epoch 2 ", "last run")
        await user.press("u", f"epoch {brain.epochs} ", "learned 24/24")


async def test_a_key_adds_or_removes_a_neuron():
    async with opened(recipe="xor") as user:
        await user.press("1 right_square_bracket", "2-3-1")
        for shape in ("2-2-1", "2-1-1", "· 2-1 ·"):
            await user.press("left_square_bracket", shape)
        await user.press("right_square_bracket", "2-1-1")


@pytest.mark.parametrize("keys", ["less_than_sign", "comma comma comma"])
async def test_saving_keeps_the_rewound_brain_and_the_rest_stays_unsaved(keys):
    async with opened(recipe="iris") as user:
        await user.press("1")
        await user.train()
        await user.press(keys, "Rewound")
        await user.until(lambda: not user.app.player.has_work)
        await user.press("3")
        await user.type("early", "Saved")
        saved, shown = gatebrain.load("early"), user.session.brain
        assert saved.epochs == shown.epochs < user.session.state.latest.epochs
        assert np.array_equal(saved.network.parameters, shown.network.parameters)
        assert user.session.state.is_unsaved


async def test_a_weight_follows_the_wheel_and_a_drag():
    async with opened(recipe="xor") as user:
        await user.press("5", "Chosen")
        start = user.session.brain.network.layers[0].weights[1, 0]
        y, line = next((y, line) for y, line in enumerate(user.lines) if f"{start:+.2f}" in line)
        x = line.index(f"{start:+.2f}") + 1
        user.app.post_message(events.MouseScrollUp(None, x, y, 0, 0, 0, False, False, False))
        await user.sees(f"[{start + 0.25:+.2f}]")
        user.app.post_message(events.MouseDown(None, x, y, 0, 0, 1, False, False, False))
        user.app.post_message(events.MouseMove(None, x + 8, y, 8, 0, 1, False, False, False))
        await user.sees(f"[{start + 1.25:+.2f}]")


def test_the_landscape_is_of_the_taught_rows_only():
    brain = gatebrain.train("moons:40:0.5", hold_out=0.5, epochs=60, hidden=2)
    land = Landscape.of(brain, brain.network.parameters[None], (Weight(0, 0, 0), Weight(0, 0, 1)))
    network = brain.network.copy()
    network.layers[0].weights[0] = land.limits[0, 0], land.limits[1, 1]
    taught = np.setdiff1d(np.arange(40), brain.held_out)
    output = brain.with_network(network).predict(brain.table.inputs[taught])[:, 0]
    chances = np.where(brain.table.targets[taught, 0], output, 1 - output)
    assert land.rows == 20 and land.errors[0, 0] == pytest.approx(-np.log(chances).mean(), 1e-3)


def test_a_long_path_keeps_both_ends_of_each_jump_since_it_was_widened():
    brain = gatebrain.train("xor", hidden=2, epochs=0)
    kinds = {3: "redrew", 9: "widened", 501: "redrew", 700: "slowed", 1234: "redrew"}
    history = History(events=[Event(epoch, kind, "") for epoch, kind in kinds.items()])
    history.error.extend([1999], [0.1])
    earlier, size = timeline.Timeline(), brain.network.parameters.size
    for epoch in range(2000):  # every weight is the epoch's number
        weights = np.full(size if epoch > 9 else 5, float(epoch))
        earlier.add(timeline.Snapshot(epoch, brain.network.architecture, weights))
    brain = replace(brain, history=history)
    land = Landscape.along(brain, earlier, (Weight(0, 0, 0), Weight(0, 0, 1)))
    assert [part[0, 0] for part in land.stretches] == [10, 502, 1235]
    assert [part[0, -1] for part in land.stretches[:2]] == [501, 1234]
    assert "Starts where it was widened." in land.remarks(brain)


def test_an_edited_brain_is_not_given_the_path_of_the_one_that_it_was():
    brain = gatebrain.train("xor", epochs=5)
    network = brain.network.copy()
    network.parameters[0] += 0.25
    assert len(timeline.replayed(brain).snapshots) == 6
    assert not timeline.replayed(brain.with_network(network)).snapshots


def test_the_numbers_and_the_lists_of_views_import_no_interface():
    modules = ["views", "selection", "figures.kinds", "figures.subject", "backprop.pages"]
    modules += ["backprop.worksheet", "hidden_space.projection", "landscape.error_map"]
    code = "".join(f"import gatebrain.inspect.{module}\n" for module in modules)
    code += "import sys; print(*{'rich', 'textual', 'matplotlib'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


async def test_a_tab_remembers_numbers_and_a_switched_neuron_comes_back():
    async with opened(recipe="xor") as user:
        before = user.session.brain.network.parameters.copy()
        await user.press("5 i", "Lit by")
        await user.press("tab", "straight line")
        await user.press("shift+tab x", "Lit by", "switched off")
        assert user.session.brain.network.layers[1].weights[0, 0] == 0
        await user.press("x")
        await user.until(lambda: np.array_equal(user.session.brain.network.parameters, before))
