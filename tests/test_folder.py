import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import gatebrain
from gatebrain import GatebrainError
from gatebrain.errors import AlreadyExists
from gatebrain.storage.folder import brain_folder, entries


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
