"""Training, sweeps and predictions."""

import sys
from functools import partial
from itertools import product
from math import inf
from statistics import geometric_mean, median
from unittest import mock

import numpy as np
import peers
from measuring import SAMPLES, Row, allocated, call, command, duration, race_seeds, sample, timed

import gatebrain

GATES = gatebrain.read_table("gates")
SEEDS = range(1_000_000, 1_000_200)  # none of these was used to choose a default
TOLERANCES = (1e-2, 3e-3, 1e-3, 1e-4, 1e-5, 1e-6)


def fit(table, seed, **options):
    return gatebrain.train(table, seed=seed, **options).learned


def best_sklearn(table, hidden, seeds):
    """L-BFGS cannot stop on "learned", so it gets the quickest setting that seldom fails."""
    settings = product(("tanh", "relu", "logistic"), TOLERANCES)
    fits = [partial(peers.sklearn_fit, table, hidden, *setting) for setting in settings]
    results = race_seeds(seeds, *fits)
    allowed = min(failed for _, failed in results) + len(seeds) // 20
    times = [seconds if failed <= allowed else inf for seconds, failed in results]
    return fits[times.index(min(times))]


def training():
    trainers = [
        partial(fit, GATES),
        partial(fit, GATES, optimizer="lm"),
        best_sklearn(GATES, 10, SEEDS),
    ]
    adam, lm, sklearn = race_seeds(SEEDS, *trainers)
    (torch,) = race_seeds(SEEDS, partial(peers.torch_fit, GATES))
    compiled = peers.jax_sweep(GATES)
    compiling, _ = timed(compiled, [0])
    (jax,) = race_seeds(SEEDS, lambda seed: compiled([seed])[0])
    for feature, ours, name, theirs, goal in [
        ("Train the six gates", adam, "scikit-learn", sklearn, 2),
        ("Train the six gates", adam, "PyTorch", torch, 4),
        ("Train the six gates", adam, f"JAX, after {duration(compiling)} of compiling", jax, None),
        ("Train the six gates with `lm`", lm, "scikit-learn", sklearn, None),
    ]:
        note = f"failed: {ours[1]} and {theirs[1]} of {len(SEEDS)}"
        memory = allocated(partial(trainers[ours is lm], SEEDS[0]))
        yield Row(feature, "Python", ours[0], memory, name, theirs[0], goal, note)
    print("scikit-learn's best activation and tolerance:", *trainers[2].args[2:], file=sys.stderr)
    script = ("-c", peers.SKLEARN_SCRIPT)
    yield command("Train the six gates", "train", peer="scikit-learn", against=script, goal=4)
    yield command("Train `parity:8`", "train", "parity:8")


def tables():
    groups = {
        "`random:8`": [gatebrain.read_table("random:8:1:77")],
        "`random:8:10`": [gatebrain.read_table("random:8:10:77")],
    }
    if SAMPLES:
        names = "5xp1 9sym bw con1 inc misex1 mytest rd53 wim xor5"
        groups["the 10 small PLA samples"] = [
            gatebrain.read_table(sample(f"pla/{n}.pla")) for n in names.split()
        ]
    for name, group in groups.items():
        races = [
            race_seeds(SEEDS[:20], partial(fit, t), best_sklearn(t, 64, SEEDS[:5])) for t in group
        ]
        ours, theirs = (geometric_mean(result[n][0] for result in races) for n in (0, 1))
        failed = [sum(result[n][1] for result in races) for n in (0, 1)]
        note = f"failed: {failed[0]} and {failed[1]} of {20 * len(group)}"
        yield Row(f"Learn {name}", "Python", ours, None, "scikit-learn", theirs, 2, note)
    for name in ("amd", "t481", "alu4") if SAMPLES else ():
        ((seconds, failed),) = race_seeds(
            SEEDS[:3], partial(fit, gatebrain.read_table(sample(f"pla/{name}.pla")))
        )
        yield Row(f"Learn `{name}`", "Python", seconds, note=f"failed: {failed} of 3")
    for turns in (2, 2.5, 3):
        yield spiral_race(turns)


def two_spirals(turns, count, seed):
    """As a user might bring them: scattered along the arms, a little noisy, and not scaled."""
    rng = np.random.default_rng([seed, count])
    arm, radius = np.arange(count) % 2, rng.uniform(0.05, 1, count)
    angle = 2 * np.pi * turns * radius + np.pi * arm
    points = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    points = 100 + 40 * (points + rng.normal(0, 0.01, points.shape))
    return gatebrain.Table("spirals", ("x", "y"), ("arm",), points, arm[:, None])


def spiral_race(turns):
    """Each seed has its own 300 points to learn, and 2,000 others to be tested on."""
    trainers = (lambda table, seed: gatebrain.train(table, seed=seed), peers.sklearn_points)
    times, scores = ([], []), ([], [])
    for seed in SEEDS[:30]:
        table, unseen = two_spirals(turns, 300, seed), two_spirals(turns, 2000, seed)
        for side, trainer in enumerate(trainers):
            seconds, model = timed(trainer, table, seed)
            answers = model.predict(unseen.inputs).ravel() > 0.5
            times[side].append(seconds)
            scores[side].append(np.mean(answers == unseen.targets[:, 0]))
    ours, theirs = (f"{median(s):.1%} ({sum(x < 0.96 for x in s)} of 30 under 96%)" for s in scores)
    feature, note = f"Learn two spirals of {turns} turns", f"unseen: {ours} and {theirs}"
    return Row(feature, "Python", median(times[0]), None, "scikit-learn", median(times[1]), 2, note)


def on_one_core(**options):
    with mock.patch("gatebrain.training.sweeps.spare_cores", lambda: 0):
        return gatebrain.sweep(**options)


def sweeps():
    for count in (1000, 10_000):
        seeds, compiled = range(SEEDS[0], SEEDS[0] + count), peers.jax_sweep(GATES)
        ours = partial(on_one_core, seeds=count, seed=SEEDS[0])
        note = f"failed: {count - ours()[0].learned} and {count - compiled(seeds).sum()}"
        feature = f"Sweep {count:,} seeds on one core"
        yield call(feature, ours, "JAX, compiled", partial(compiled, seeds), 2, note, repeats=3)
    for recipe in ("iris", "classic"):
        seconds, _ = timed(partial(gatebrain.sweep, recipe=recipe, seeds=100, seed=SEEDS[0]))
        yield Row(f"Sweep 100 seeds of `{recipe}`", "Python", seconds)
    for count in (10_000, 100_000):
        yield command(f"Sweep {count:,} seeds on all cores", "sweep", "--seeds", count, repeats=1)


def predictions():
    brain = gatebrain.train(seed=SEEDS[0])
    torch, sklearn = peers.torch_predictor(brain), peers.sklearn_predictor(brain)
    for count, kind in ((10**6, "bits"), (10**7, "bits"), (10**6, "fractions")):
        rows = np.random.default_rng(0).random((count, 5), np.float32)
        rows = rows.round() if kind == "bits" else rows
        np.testing.assert_allclose(brain.predict(rows[:999]), torch(rows[:999]), atol=1e-4)
        for name, theirs in (("PyTorch", torch), ("scikit-learn", sklearn)):
            feature = f"`predict` {count:,} rows of {kind}"
            yield call(
                feature, partial(brain.predict, rows), name, partial(theirs, rows), 2, repeats=5
            )
    row = rows[:1]
    yield call(
        "`predict` one row",
        partial(brain.predict, row),
        "PyTorch",
        partial(torch, row),
        None,
        repeats=5001,
    )
