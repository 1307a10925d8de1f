import errno
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import PAIRINGS, flower_brain
from hypothesis import given
from hypothesis import strategies as st

import gatebrain
from gatebrain import GatebrainError
from gatebrain.brains import storage
from gatebrain.brains.folder import brain_folder, entries
from gatebrain.errors import AlreadyExists

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"


@pytest.mark.parametrize("pairing", PAIRINGS, ids="-".join)
def test_every_pairing_is_saved_and_loaded(pairing):
    brain = flower_brain(*pairing)
    loaded = gatebrain.load(brain.save("b"))
    rows = np.random.default_rng(0).uniform(0, 8, (50, 4))
    assert np.array_equal(loaded.predict(rows), brain.predict(rows))
    assert storage.dumps(loaded) == storage.dumps(brain) and loaded.recipe == brain.recipe


def test_another_language_can_run_the_file(brain):
    file = json.loads(brain.save("b").read_text())
    values = brain.table.inputs * file["input_scale"] + file["input_shift"]
    hidden, output = file["layers"]
    values = np.maximum(values @ hidden["weights"] + hidden["biases"], 0)
    values = 1 / (1 + np.exp(-(values @ output["weights"] + output["biases"])))
    np.testing.assert_allclose(values, brain.outputs, atol=1e-12)


def test_the_score_comes_from_the_weights(brain):
    path = brain.save("b")
    file = json.loads(path.read_text())
    file["layers"][1] |= {"weights": [[0]] * 10, "biases": [5]}
    path.write_text(json.dumps(file | {"learned": True}), encoding="utf-16")
    assert (gatebrain.load(path).learned, gatebrain.load(path).score.rows_right) == (False, 12)


def test_format_1_still_opens():
    brain = gatebrain.load(FIXTURES / "brain-format-1.json")
    assert brain.network.architecture.activations == ("prelu", "maxout", "sigmoid")
    assert (brain.shape, brain.epochs, brain.held_out_score.rows) == ((5, 6, 4, 1), 172, 4)
    assert brain.learned and brain.history.events and brain.recipe.hold_out == "xnor"
    assert brain.query("xor", 1, 0).value == pytest.approx(0.9928123915136269, abs=1e-12)
    trained = gatebrain.train(recipe=FIXTURES / "recipe-format-1.json")
    assert (trained.shape, trained.table.output_names) == ((2, 6, 4, 2), ("S", "C"))
    assert (trained.recipe.optimizer, trained.recipe.learning_rate, trained.recipe.seed) == (
        "momentum",
        0.1,
        7,
    )


def test_the_shipped_brain_has_learned():
    assert gatebrain.load(ROOT / "saved_weights" / "six-gates.json").state == "learned 24/24"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: "[]", 'no "format"'),
        (lambda text: "[" * 200_000, "nested"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer"),
        (
            lambda text: text.replace('"biases": [', '"biases": [1,', 1),
            r"layers\[0\].biases has the shape",
        ),
        (lambda text: text.replace('"input_scale": [2.0', '"input_scale": [NaN'), "not finite"),
        (lambda text: text.replace('"input_scale": [2.0', '"input_scale": [1e999'), "not finite"),
        (lambda text: text.replace('"relu"', '"os.system"', 1), "Unknown activation"),
        (lambda text: text.replace('"00001"', '"0001"'), "table.inputs"),
    ],
)
def test_a_damaged_file_gets_a_message_and_hides_nothing(brain, damage, message):
    path = brain.save("good").with_name("bad.json")
    path.write_text(damage(storage.dumps(brain).decode()))
    with pytest.raises(GatebrainError, match=f"bad.json.*{message}"):
        gatebrain.load("bad")
    assert [(entry.name, entry.learned) for entry in entries()] == [("bad", False), ("good", True)]


def test_an_oversized_file_is_refused_unread():
    with Path("big.json").open("wb") as file:
        file.truncate(storage.MAX_BYTES + 1)
    with pytest.raises(GatebrainError, match="too large"):
        gatebrain.load("big.json")


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=5,
)


@given(st.data(), JSON)
def test_no_edit_to_a_file_raises_anything_but_our_error(brain, data, value):
    document = place = json.loads(storage.dumps(brain))
    while True:
        key = data.draw(
            st.sampled_from(list(place) if isinstance(place, dict) else range(len(place)))
        )
        if not isinstance(place[key], dict | list) or not place[key] or data.draw(st.booleans()):
            break
        place = place[key]
    place[key] = value
    Path("b.json").write_text(json.dumps(document))
    try:
        loaded = gatebrain.load("b.json")
    except GatebrainError as error:
        assert "b.json" in str(error)
    else:
        assert np.isfinite(loaded.outputs).all() and loaded.state


def test_nothing_is_overwritten_unasked(brain, half_trained):
    brain.save("b")
    with pytest.raises(AlreadyExists):
        half_trained.save("b")
    assert gatebrain.load("b").learned
    half_trained.save("b", overwrite=True)
    assert not gatebrain.load("b").learned


def test_a_full_disk_leaves_the_old_brain(brain, half_trained, folder, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    brain.save("b")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GatebrainError, match="No space left"):
        half_trained.save("b", overwrite=True)
    assert gatebrain.load("b").learned and [path.name for path in folder.iterdir()] == ["b.json"]


@pytest.mark.parametrize("has_links", [True, False])
def test_of_many_writers_only_one_wins(monkeypatch, has_links):
    def no_links(*paths, **options):
        raise PermissionError

    if not has_links:
        monkeypatch.setattr(os, "link", no_links)
    brains = [gatebrain.train(seed=seed) for seed in range(8)]
    with ThreadPoolExecutor(8) as pool:
        saves = [pool.submit(brain.save, "b") for brain in brains]
    winners = [seed for seed, save in enumerate(saves) if not save.exception()]
    assert winners == [gatebrain.load("b").recipe.seed]


def test_without_links_a_failed_move_leaves_no_empty_file(brain, folder, monkeypatch):
    def refuse(*paths, **options):
        raise PermissionError(errno.EPERM, "Not permitted")

    for name in ("link", "rename", "replace"):
        monkeypatch.setattr(os, name, refuse)
    with pytest.raises(GatebrainError, match="Not permitted"):
        brain.save("b")
    assert not list(folder.iterdir())


KILLED_SAVER = """
import gatebrain, sys
brain = gatebrain.train(seed=int(sys.argv[1]), hidden=300)
brain.save("warm-up", overwrite=True)
print(flush=True)
while True:
    brain.save("b", overwrite=True)
"""


def test_a_kill_in_the_middle_of_saving_loses_no_brain(brain):
    """GATEBRAIN_KILLS=200 runs it at length."""
    brain.save("b")
    for seed in range(int(os.environ.get("GATEBRAIN_KILLS", 8))):
        with subprocess.Popen(
            [sys.executable, "-c", KILLED_SAVER, str(seed)], stdout=subprocess.PIPE
        ) as saver:
            saver.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                saver.wait(0.002 + seed % 20 / 2000)
            saver.kill()
        assert [(entry.name, entry.learned) for entry in entries()] == [
            ("b", True),
            ("warm-up", True),
        ]


@pytest.mark.parametrize(
    "name", ["", "..", ".hidden", "a\0b", "a\\b", "con", "x" * 300, "c:d", "\x1b[2J"]
)
def test_a_name_cannot_leave_the_folder_or_break_a_disk(brain, name):
    if os.sep in name:
        pytest.skip("a path on this system")
    with pytest.raises(GatebrainError, match="name"):
        brain.save(name)


def test_which_folder_is_used(monkeypatch, tmp_path):
    monkeypatch.delenv("GATEBRAIN_DIR")
    assert not brain_folder().is_relative_to(tmp_path) and brain_folder().name == "saved_weights"
    Path("saved_weights").mkdir()
    assert brain_folder() == tmp_path / "saved_weights"
