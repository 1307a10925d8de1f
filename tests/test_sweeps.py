import numpy as np
import pytest
from conftest import GATES

import gatebrain


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"batch_size": 8},
        {"hold_out": 0.2},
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
    assert result.median_epochs == np.median([brain.epochs for brain in brains])
    misses = [np.abs(b.outputs - GATES.targets)[b.taught].mean() for b in brains]
    assert result.mean_absolute_error == pytest.approx(np.mean(misses), rel=1e-3)
    assert result.curve[1][-1] == pytest.approx(np.mean(misses), rel=1e-3)


def test_a_sweep_varies_one_setting():
    results = gatebrain.sweep(seeds=5, epochs=200, vary="hidden=0;10;8,8")
    assert [r.settings["hidden"] for r in results] == [0, 10, [8, 8]]
    assert (results[0].learned, results[0].median_epochs, results[1].learned) == (0, None, 5)
