import io
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import TRUTH
from driver import opened
from matplotlib.figure import Figure
from PIL import Image

import gatebrain
from gatebrain import GatebrainError
from gatebrain.cli import COMMANDS
from gatebrain.inspect.figures.kinds import KINDS
from gatebrain.inspect.surfaces.figure_parts import MARKS
from gatebrain.ui.slide import LOW_TO_HIGH

STILLS = [kind for kind in KINDS if kind != "training"]


def words(figure):
    tree = ElementTree.fromstring(figure.as_bytes(".svg"))
    return " ".join("".join(text.itertext()) for text in tree.findall(".//{*}text"))


def test_the_error_curve_is_the_history():
    brain = gatebrain.train("moons", hold_out=0.2, epochs=20)
    taught, held_out = gatebrain.plot(brain).axes[0].lines
    assert taught.get_ydata().tolist() == brain.history.error.errors.tolist()
    assert held_out.get_ydata().tolist() == brain.history.held_out.errors.tolist()
    assert taught.get_linestyle() != held_out.get_linestyle()


def test_each_gate_is_painted_under_its_own_name_with_a_across_and_b_up(brain):
    ax = gatebrain.plot(brain, "surface").axes[0]
    assert len(ax.images) == 6
    for image, name in zip(ax.images, ax.texts):
        left, right, _, top = image.get_extent()
        assert left < name.get_position()[0] < right and 0 < name.get_position()[1] - top < 0.3
        corners = image.get_array()[[-1, 0, -1, 0], [0, 0, -1, -1]]
        assert "".join(str(round(value)) for value in corners) == TRUTH[name.get_text().lower()]
    lopsided = gatebrain.train("y = a & !b")
    picture = gatebrain.plot(lopsided, "surface").axes[0].images[0].get_array()
    assert picture[-1, -1] == pytest.approx(lopsided.query(1, 0).value) and picture[-1, -1] > 0.9


def test_every_wrong_row_is_crossed(half_trained):
    ax = gatebrain.plot(half_trained, "surface").axes[0]
    crosses = [marks for marks in ax.collections if marks.get_zorder() == 4.5]
    assert sum(len(marks.get_offsets()) for marks in crosses) == len(half_trained.score.wrong) > 0
    assert "half-trained" in words(ax.figure)


def test_the_hidden_space_and_the_network_hold_the_real_numbers():
    brain = gatebrain.train("xor", hidden=2, activation="tanh", levels="0/1", seed=1)
    (first, biases, _), (second, _, _) = brain.network.layers
    ax = gatebrain.plot(brain, "hidden-space").axes[1]
    points = np.vstack([c.get_offsets() for c in ax.collections if c.get_zorder() == 5])
    wanted = np.tanh(brain.table.inputs @ first.T + biases.T)
    assert np.allclose(sorted(points.tolist()), sorted(wanted.tolist()))
    labels = {text.get_text() for text in gatebrain.plot(brain, "network").axes[0].texts}
    assert {f"{weight:+.2f}" for weight in [*first.flat, *second.flat]} <= labels


def test_a_saved_brain_is_replayed_for_its_path():
    seen = []
    gatebrain.train("and", hidden=0, on_epoch=seen.append).save("and.json")
    figure = gatebrain.plot(gatebrain.load("and.json"), "landscape")
    (path,) = (line for line in figure.axes[0].lines if "path" in line.get_label())
    weights = [brain.network.layers[0].weights[0] for brain in seen]
    assert np.allclose(path.get_xydata()[1 : len(seen) + 1], weights) and not figure.notes


@pytest.mark.parametrize("kind, ending", [("landscape", "svg"), ("training", "gif")])
def test_a_brain_that_cannot_be_replayed_says_what_is_left_out(run, half_trained, kind, ending):
    gatebrain.train(start=half_trained, learning_rate=0.1).save("further")
    assert "left out" in run("plot", kind, "--brain", "further", "-o", f"f.{ending}").stderr


def test_the_animation_moves_and_ends_on_the_learned_gates(run):
    run("plot", "training", "--recipe", "perceptron", "-o", "t.gif")
    with Image.open("t.gif") as film:
        first = np.array(film.convert("L"), float)
        film.seek(film.n_frames - 1)
        assert film.n_frames > 20 and np.abs(first - np.array(film.convert("L"))).mean() > 1
    run("plot", "training", "--epochs", 0, "-o", "u.gif", status=2)


@pytest.mark.parametrize(
    "ending, start", [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?xml")]
)
def test_the_ending_chooses_the_format(run, tmp_path, ending, start):
    run("plot", "error", "-o", f"e.{ending}")
    assert (tmp_path / f"e.{ending}").read_bytes().startswith(start)
    assert "exists" in run("plot", "error", "-o", f"e.{ending}", status=2).stderr


@pytest.mark.parametrize(
    "line, cause",
    [
        ("surfaces -o a.png", "Did you mean surface"),
        ("error -o a.gif", ".png"),
        ("training -o a.png", ".gif"),
        ("error -o a", ".png"),
        ("surface --gate zor -o a.png", "zor"),
        ("surface --axes A,C -o a.png", "Unknown input"),
        ("surface --recipe iris --gate or -o a.png", "no gates"),
    ],
)
def test_bad_requests_write_nothing(run, tmp_path, line, cause):
    assert cause in run("plot", *line.split(), status=2).stderr
    assert not list(tmp_path.glob("a*"))


@pytest.mark.parametrize(
    "table, options",
    [
        ("gates", {"init": "zeros", "epochs": 0}),
        ("iris", {"hold_out": 0.2, "activation": "maxout", "hidden": "3,2", "epochs": 5}),
        ("y = !a", {"hidden": 0, "bias": True}),
        (([0, 1, 2, 3.5], [0.5, 2, 1, 7]), {"epochs": 3}),
        (([0, 1, 2, 3.5], ["a", "b", "b", "c"]), {"hidden": 1, "epochs": 3}),
        ("seven-segment", {"learning_rate": 1e6, "optimizer": "sgd", "epochs": 9}),
    ],
)
def test_odd_brains_can_be_drawn(table, options):
    brain = gatebrain.train(table, **options)
    for kind in STILLS:
        assert brain.state in words(gatebrain.plot(brain, kind))


@pytest.mark.parametrize("kind", ["surface", "network", "hidden-space"])
def test_names_stay_text(kind):
    names = (r"$\bad{$", "<b>&")
    inputs = np.array([[0.5, 1], [1, 3], [2, 2]])
    table = gatebrain.Table("$a$", names, ("_x", "$y$"), inputs, np.eye(2)[[0, 1, 1]], classes=True)
    text = words(gatebrain.plot(gatebrain.train(table, epochs=2), kind))
    assert all(name in text for name in (*names, "_x", "$y$", "$a$"))


def test_it_draws_into_given_axes_and_leaves_no_figure_open(brain):
    import matplotlib.pyplot as plt

    figure = Figure()
    for ax, kind in zip(figure.subplots(1, 5), STILLS):
        assert gatebrain.plot(brain, kind, ax=ax) is figure and ax.has_data()
    figure.savefig(io.BytesIO())
    gatebrain.plot(brain)
    assert not plt.get_fignums()


def test_a_sweep_plots_its_curves_and_counts(run, tmp_path):
    results = gatebrain.sweep(seeds=6, vary={"hidden": [2, 10]}, epochs=100)
    curves, bars = gatebrain.plot(results).axes
    assert curves.lines[1].get_ydata().tolist() == results[1].curve[1].tolist()
    assert [bar.get_width() for bar in bars.patches] == [0, 100]
    run("sweep", "--seeds", 3, "--csv", "--plot", "s.svg")
    assert "3/3" in (tmp_path / "s.svg").read_text(encoding="utf-8")
    with pytest.raises(GatebrainError, match="no weights"):
        gatebrain.plot(results, "surface")


def test_shades_get_lighter_all_the_way_and_marks_differ_in_shape():
    greys = LOW_TO_HIGH(np.linspace(0, 1, 20))[:, :3] @ [0.299, 0.587, 0.114]
    assert (np.diff(greys) > 0).all() and np.ptp(greys) > 0.4 and len(set(MARKS)) == len(MARKS)


def test_without_matplotlib_it_is_named():
    code = "import sys; sys.modules['matplotlib'] = None; from gatebrain.cli import main; main()"
    command = [sys.executable, "-c", code, "plot", "error", "-o", "e.png"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and re.fullmatch("Error: .*pip install matplotlib\n", done.stderr)


async def test_a_key_writes_the_view_on_screen(tmp_path):
    async with opened() as user:
        await user.press("5 g w", "which file?")
        await user.press("enter", "Wrote")
        assert (tmp_path / "network.png").read_bytes().startswith(b"\x89PNG")
        await user.press("w", "which file?")
        await user.type("n.svg")
        await user.until((tmp_path / "n.svg").exists)
        text = (tmp_path / "n.svg").read_text(encoding="utf-8")
        assert "network: XNOR" in text and "untrained" in text


def line_called(ax, label):
    (line,) = (line for line in ax.lines if label in line.get_label())
    return line.get_xydata()


def test_the_landscapes_map_is_the_error_and_its_arrow_points_down_it():
    brain = gatebrain.train("y = a & !b", hidden=0, epochs=3)
    ax = gatebrain.plot(brain, "landscape").axes[0]

    def error(place):
        network = brain.network.copy()
        network.layers[0].weights[0] = place
        return brain.with_network(network).error

    bands = ax.collections[0]
    for low, high, band in zip(bands.levels, bands.levels[1:], bands.get_paths()):
        errors = [error(corner) for corner in band.vertices[::5]]
        assert 0.95 * low < min(errors) and max(errors) < 1.05 * high
    (arrow,), (here,) = ax.texts, line_called(ax, "now")
    slope = np.array([error(here + step) - error(here - step) for step in 0.01 * np.eye(2)])
    way = np.array(arrow.xy) - here
    assert np.allclose(arrow.xyann, here)
    assert way / np.hypot(*way) == pytest.approx(-slope / np.hypot(*slope), abs=0.01)


def test_the_manuals_landscape_draws_its_rescue_as_a_jump_and_not_as_training():
    brain = gatebrain.train("xor", hidden=2, activation="tanh", seed=1)
    (rescue,) = brain.history.events
    ax = gatebrain.plot(brain, "landscape").axes[0]
    path, jump = line_called(ax, "training's path"), line_called(ax, "rescue")
    assert np.flatnonzero(np.isnan(path[:, 0])).tolist() == [rescue.epoch + 1]
    assert jump.tolist() == path[[rescue.epoch, rescue.epoch + 2]].tolist()
    assert np.hypot(*(jump[1] - jump[0])) > 3 * np.nanmax(np.hypot(*np.diff(path, axis=0).T))


def test_where_rows_share_a_place_the_usual_answer_is_painted_and_the_others_are_counted():
    rng = np.random.default_rng(0)
    is_odd = np.arange(80) % 10 == 0
    x = np.column_stack([rng.integers(2, 4, (80, 2)), is_odd + 0.01 * rng.normal(size=80)])
    for rare in (0, 1):
        brain = gatebrain.train((x, is_odd == rare))
        figure = gatebrain.plot(brain, "surface", axes=brain.table.input_names[:2])
        corners = figure.axes[0].images[0].get_array()[[7, -8]][:, [7, -8]]
        assert (corners.round() == 1 - rare).all() and "8 marks" in words(figure)


@pytest.fixture(scope="module")
def before_and_after():
    return [gatebrain.train("circle", hidden=3, epochs=epochs) for epochs in (2, 40)]


@pytest.mark.parametrize("kind", ["error", "surface", "network", "hidden-space"])
def test_two_brains_share_their_axes_and_each_is_labelled(before_and_after, kind):
    left, right = gatebrain.plot(dict(zip(("old", "new"), before_and_after)), kind).axes[:2]
    assert (left.get_xlim(), left.get_ylim()) == (right.get_xlim(), right.get_ylim())
    assert re.match(r"(?s)old\n.*after\s2\sepochs", left.get_title())
    assert re.match(r"(?s)new\n.*after\s40\sepochs", right.get_title())


def test_each_of_two_brains_is_drawn_from_its_own_numbers(before_and_after):
    for ax, brain in zip(gatebrain.plot(before_and_after).axes, before_and_after):
        errors, (low, high) = brain.history.error.errors, ax.get_ylim()
        assert ax.lines[0].get_ydata().tolist() == errors.tolist()
        assert low < errors.min() and errors.max() < high and ax.get_xlim()[1] >= 40
    sizes, widths = [], []
    for ax, brain in zip(gatebrain.plot(before_and_after, "network").axes, before_and_after):
        sizes += sorted(abs(w) for layer in brain.network.layers for w in layer.weights.flat)
        lines = [each for each in ax.collections if each.get_zorder() == 1]
        widths += sorted(w for each in lines if each.get_segments() for w in each.get_linewidth())
    assert np.corrcoef(sizes, widths)[0, 1] == pytest.approx(1)


def test_two_brains_from_the_command_line_and_those_that_are_refused(run, tmp_path):
    for name, table, loss in (
        ("p", "xor", "mse"),
        ("q", "xor", "cross-entropy"),
        ("r", "or", "mse"),
    ):
        gatebrain.train(table, loss=loss, epochs=1).save(name)
    for line, cause in {
        "plot landscape --brain p --brain q -o a.svg": "its own run",
        "plot training --brain p --brain q -o a.gif": "one run",
        "plot error --brain p --brain q -o a.svg": "one loss",
        "plot surface --brain p --brain r -o a.svg": "different rows",
        "plot surface --brain p --brain p -o a.svg": "twice",
        "plot surface --brain p --brain q --brain r -o a.svg": "not 3",
    }.items():
        assert cause in run(*line.split(), status=2).stderr
    assert not list(tmp_path.glob("a.*"))
    run("plot", "surface", "--brain", "p", "--brain", "q", "-o", "a.svg")
    assert {"p", "q"} <= set(re.findall(r">(\w)</text>", (tmp_path / "a.svg").read_text("utf-8")))


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "plot"])
def test_no_command_drops_a_repeated_brain(run, name):
    said = run(name, "--brain", "p", "--brain", "q", status=2).stderr
    assert "takes one --brain" in said or "No such option" in said


def test_each_feature_has_a_picture_in_the_networks_figure():
    brain = gatebrain.train("circle", hidden=0, features="x^2, y^2", epochs=5)
    ax = gatebrain.plot(brain, "network").axes[0]
    x, y, x_squared, y_squared, _ = (np.array(image.get_array()) for image in ax.images)
    assert np.corrcoef((x**2).flat, x_squared.flat)[0, 1] > 0.98
    assert np.corrcoef((y**2).flat, y_squared.flat)[0, 1] > 0.98
    weights = {f"{weight:+.2f}" for weight in brain.network.layers[0].weights.flat}
    assert {"x²", "y²", *weights} <= {text.get_text() for text in ax.texts}
