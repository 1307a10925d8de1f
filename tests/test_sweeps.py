import numpy as np
import pytest
from conftest import GATES

import gatebrain
from gatebrain.training import sweeps


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"batch_size": 8},
        {"hold_out": 0.2},
        {"hold_out": 0.2, "batch_size": 7, "hidden": 5, "epochs": 150},
        {"levels": "0/1"},
        {"optimizer": "lm"},
        {"activation": "prelu", "hidden": "6,6"},
        {"optimizer": "momentum"},
    ],
)
def test_a_sweep_agrees_with_single_runs(options):
    (result,) = gatebrain.sweep(seeds=40, seed=5, **options)
    brains = [gatebrain.train(seed=seed, **options) for seed in range(5, 45)]
    assert result.epochs.tolist() == [brain.epochs for brain in brains]
    assert result.rescued == sum(bool(brain.history.events) for brain in brains)
    assert result.median_epochs == np.median([brain.epochs for brain in brains if brain.learned])
    misses = [np.abs(b.outputs - GATES.targets)[b.taught].mean() for b in brains]
    assert result.mean_absolute_error == pytest.approx(np.mean(misses), rel=1e-3)
    assert result.curve[1][-1] == pytest.approx(np.mean(misses), rel=1e-3)


def test_a_sweep_varies_one_setting():
    results = gatebrain.sweep(seeds=5, epochs=200, vary="hidden=0;10;8,8")
    assert [r.settings["hidden"] for r in results] == [0, 10, [8, 8]]
    assert (results[0].learned, results[0].median_epochs, results[1].learned) == (0, None, 5)


@pytest.mark.parametrize("table", ["iris", "moons:120:0.3", "spiral:100", "wave:60"])
def test_seeds_that_hold_out_their_own_rows_fare_as_they_do_alone(table):
    (result,) = gatebrain.sweep(table, seeds=8, hold_out=0.25)
    brains = [gatebrain.train(table, seed=seed, hold_out=0.25) for seed in range(8)]
    scores = [brain.held_out_score for brain in brains]
    assert result.epochs.tolist() == [brain.epochs for brain in brains]
    expected = [s.accuracy if s.typical_error is None else s.typical_error for s in scores]
    assert result.runs["accuracy"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("helper_dies", [False, True])
def test_a_sweep_with_a_helper_is_the_same_as_one_without(monkeypatch, helper_dies):
    monkeypatch.setattr(sweeps, "MAX_STACK", 10)
    (alone,) = gatebrain.sweep(seeds=55, hold_out=0.2)
    helped = []

    class Watched(sweeps.Helper):
        def __init__(self, work, waiting, done):
            super().__init__(work, waiting, done)
            self.join()  # so that it gets every group that is left
            helped.extend(done)

        def _ask(self, message):
            if helper_dies and self.done:
                self.process.kill()
                self.process.wait()
            return super()._ask(message)

    monkeypatch.setattr(sweeps, "Helper", Watched)
    monkeypatch.setattr(sweeps, "SECONDS_ALONE", 0)
    monkeypatch.setattr(sweeps, "spare_cores", lambda: 1)
    (shared,) = gatebrain.sweep(seeds=55, hold_out=0.2)
    assert len(helped) == (1 if helper_dies else 5)
    np.testing.assert_equal(alone.runs, shared.runs)
    assert alone.curve[1] == pytest.approx(shared.curve[1])
