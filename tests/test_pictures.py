import re

import numpy as np
import pytest

import gatebrain
from gatebrain.analysis.surfaces import Plane
from gatebrain.display.palette import DARK
from gatebrain.display.plot import Plot, Series
from gatebrain.display.surfaces import plane_picture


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
