import re

import numpy as np
import pytest

import gatebrain
from gatebrain.inspect.hidden_space.picture import hidden_space_picture
from gatebrain.inspect.hidden_space.projection import HiddenSpace
from gatebrain.inspect.landscape.error_map import Landscape
from gatebrain.inspect.landscape.picture import landscape_picture
from gatebrain.inspect.surfaces.picture import plane_picture
from gatebrain.inspect.surfaces.picture_parts import TAUGHT_MARKS, class_colour, paint_outputs
from gatebrain.inspect.surfaces.plane import Plane, span
from gatebrain.training.timeline import replayed
from gatebrain.ui.canvas import Box, Canvas
from gatebrain.ui.palette import DARK
from gatebrain.ui.plot import Plot, Series


def text_of(canvas):
    return ["".join(row) for row in canvas.characters]


def test_a_surface_reads_without_colour():
    brain = gatebrain.train("y = a & !b")
    picture = text_of(plane_picture(brain, Plane((0, 0), 0, 1), 20, 11, DARK))
    assert picture[8][-2] == "█" and picture[1][4] == picture[1][-2] == picture[8][3] == " "
    assert picture[9].endswith("1✓") and picture[0].endswith("0✓")


@pytest.mark.parametrize("log_scale", [True, False])
@pytest.mark.parametrize("errors", [[], [0.0], [0.5] * 9, [1e-40, 1e30], [0.0, 0.0, 1.0]], ids=str)
@pytest.mark.parametrize("size", [(0, 0), (5, 1), (60, 12)], ids=str)
def test_the_plot_takes_any_data_and_size(errors, log_scale, size):
    series = Series("", np.arange(len(errors)), np.array(errors), "red")
    drawn = text_of(Plot([series], *size, log_scale).draw(DARK))
    assert [len(line) for line in drawn] == [size[0]] * size[1]
    assert bool(re.search("[⠁-⣿]", "".join(drawn))) == (bool(errors) and size[0] == 60)


def test_the_plot_shows_a_single_spike_among_many_points():
    errors = np.full(100_000, 0.01)
    errors[54_321] = 1
    top = text_of(Plot([Series("", np.arange(100_000), errors, "red")], 60, 12).draw(DARK))[0]
    assert len(re.findall("[⠁-⣿]", top)) == 1


def circle_with_squares():
    table = gatebrain.train("circle", epochs=0).table
    return np.hstack([table.inputs, table.inputs**2]), table.targets[:, 0]


def six_clouds():
    rng, classes = np.random.default_rng(0), np.arange(120) % 6
    return 3 * np.eye(6)[classes] + 0.4 * rng.normal(size=(120, 6)), classes


def pixels_of(points, limits, side):
    """The line and the column of each of (2, points), in a square picture within `limits`."""
    (left, right), (bottom, top) = limits
    fractions = (top - points[1]) / (top - bottom), (points[0] - left) / (right - left)
    return np.rint(np.array(fractions) * (side - 1)).astype(int)


def test_under_a_row_the_surface_and_the_tiles_show_what_that_row_gives():
    x, y = circle_with_squares()
    brain = gatebrain.train((x, y))
    assert brain.score.rows_right == len(y)
    plane, limits = Plane(tuple(x[0]), 0, 1), [span(brain.table, n) for n in (0, 1)]
    down, across = pixels_of(x.T, limits, 400)
    assert (plane.outputs(brain, 400, 400)[0, down, across] > 0.5).tolist() == (y == 1).tolist()
    hidden = brain.network.forward(brain.encoding(x)).values[1]
    assert np.allclose(plane.hidden_values(brain, 400, 400)[0][:, down, across], hidden, atol=0.1)


def test_the_hidden_space_of_many_classes_has_each_row_on_its_own_colour():
    x, y = six_clouds()
    brain = gatebrain.train((x, y))
    space = HiddenSpace.of(brain, Plane.first(brain.table))
    down, across = pixels_of(space.points, space.limits, 1000)
    assert space.outputs(1000, 1000).argmax(axis=0)[down, across].tolist() == y[space.rows].tolist()


def backgrounds_of_marks(canvas, box):
    """Pairs of a mark's kind and the colour behind it."""
    return {
        (TAUGHT_MARKS.index(character), canvas.styles[y][x].bgcolor.name)
        for y in range(box.y, box.bottom)
        for x in range(box.x, box.right)
        if (character := canvas.characters[y][x]) in TAUGHT_MARKS
    }


@pytest.mark.parametrize("axes", [(0, 1), (0, 2), (1, 3)], ids=str)
def test_in_the_terminal_a_right_rows_mark_is_on_its_own_colour(axes):
    brain = gatebrain.train(circle_with_squares())
    assert not len(brain.score.wrong)
    shades, box = Canvas(100, 1), Box(0, 0, 100, 1)
    paint_outputs(shades, box, brain, np.tile(np.linspace(0, 1, 100), (1, 2, 1)), 0, DARK)
    allowed = {(x // 50, style.bgcolor.name) for x, style in enumerate(shades.styles[0])}
    picture = plane_picture(
        brain, Plane.first(brain.table)._replace(across=axes[0], up=axes[1]), 30, 12, DARK
    )
    found = backgrounds_of_marks(picture, Box(0, 0, 30, 10))
    assert found <= allowed and {kind for kind, _ in found} == {0, 1}


def test_in_the_terminal_every_class_is_on_its_own_colour_before_and_after_the_hidden_layer():
    brain = gatebrain.train(six_clouds())
    picture = hidden_space_picture(brain, Plane.first(brain.table), 80, 18, DARK)
    assert backgrounds_of_marks(picture, Box(0, 0, 80, 17)) == {
        (kind, DARK.faded(class_colour(kind, DARK), strength))
        for kind in range(6)
        for strength in (0.3, 0.16)
    }


@pytest.mark.parametrize("epochs, marks", [(80, 0), (1000, 1)])
def test_the_terminals_landscape_marks_a_rescue_once_it_has_happened(epochs, marks):
    whole = gatebrain.train("xor", hidden=2, activation="tanh", seed=1)
    timeline = replayed(whole)
    brain = timeline.brain_at(epochs, whole)
    land = Landscape.along(brain, timeline, None)
    lines = text_of(landscape_picture(land, brain, whole, 80, 18, DARK))
    assert "".join(line[:50] for line in lines).count("▲") == marks
    assert "".join(lines).count("a rescue's jump") == marks
