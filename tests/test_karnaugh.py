"""Karnaugh maps, read back from their characters and their figures."""

import re
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from driver import opened

import gatebrain
from gatebrain.inspect.network.drawing import Drawing
from gatebrain.inspect.network.picture import NetworkPicture
from gatebrain.inspect.surfaces.plane import Plane
from gatebrain.inspect.weights.weight import Weight
from gatebrain.tables.table import Table
from gatebrain.ui.answer_map import AnswerMap
from gatebrain.ui.map_picture import map_picture, printed_map
from gatebrain.ui.palette import DARK, TERMINAL

GRAY = {1: "0 1", 2: "00 01 11 10", 3: "000 001 011 010 110 111 101 100"}


def patchy_table(inputs, classes=False):
    """Random and shuffled, with unlisted rows and, unless it has classes, don't-cares."""
    random = np.random.default_rng(inputs)
    rows = random.permutation(list(product((0, 1), repeat=inputs)))[1:]
    targets = random.choice([0, 1, np.nan], (len(rows), 3), p=[0.45, 0.45, 0.1])
    if classes:
        targets = np.eye(3)[random.integers(3, size=len(rows))]
    return Table("patchy", tuple("abcdef"[:inputs]), ("P", "Q", "R"), rows, targets, classes)


def lines_of(canvas):
    return ["".join(line) for line in canvas.characters]


def read_cells(lines):
    """Each cell's characters, by the bits that its headings give."""
    start = next(y for y, line in enumerate(lines) if "↓" in line and "→" in line)
    top, cells, bands = lines[start + 1].split(), {}, [[]]
    is_ruled = "┌" in lines[start + 2]
    for line in lines[start + 2 :]:
        if "│" in line:
            bands[-1].append(line.split("│")[:-1])
        if "│" not in line or not is_ruled:
            bands.append([])
    for band in filter(None, bands):
        side, *texts = ("".join(parts).replace(" ", "") for parts in zip(*band))
        cells |= {side + label: text for label, text in zip(top, texts, strict=True)}
    assert " ".join(top) in GRAY.values()
    return cells


def assert_groups_are_the_ones(lines, names):
    cells = read_cells(lines)
    products = dict(re.findall(r"\[(\w)\] ([^|]+)", " ".join(lines)))
    assert not set(products) & set(names)
    for bits, text in cells.items():
        true = {name if bit == "1" else f"!{name}" for name, bit in zip(names, bits)} | {"1"}
        holding = {k for k, term in products.items() if set(re.findall(r"!?\w+", term)) <= true}
        assert set(filter(str.isalpha, text)) == holding
        assert text[0] == "-" or bool(holding) == (text[0] == "1")


@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize("inputs", [3, 4, 5, 6])
def test_each_cell_is_the_answer_to_its_row_and_the_groups_cover_the_ones(inputs, classes):
    table = patchy_table(inputs, classes)
    brain, seen = gatebrain.train(table, epochs=3, hold_out=0.3), ""
    for output in range(3):
        shown = AnswerMap.of_brain(brain, output)
        drawn = lines_of(map_picture(shown, 100, 50, DARK))
        for lines in (drawn, printed_map(shown, TERMINAL).plain.splitlines()):
            cells = read_cells(lines)
            assert len(cells) == 2**inputs
            for bits, text in cells.items():
                answer = brain.query(*map(int, bits))
                wanted = answer.wanted[output] if answer.wanted else None
                assert text[0] in (str(answer.bits[output]), "?" * answer.undecided)
                assert ("-" in text) == (wanted is None)
                assert ("✗" in text) == (wanted is not None and text[0] != f"{wanted:.0f}")
                assert ("*" in text) == (wanted is not None and not answer.taught)
            assert_groups_are_the_ones(lines, table.input_names)
            seen += "".join(cells.values())
    assert set("01✗*-") <= set(seen)


def test_a_tables_dont_cares_make_its_groups_larger_and_corners_wrap():
    rows = np.array(list(product((0, 1), repeat=4)))
    targets = np.zeros((16, 1))
    targets[[0, 2, 8]], targets[10] = 1, np.nan
    table = Table("corners", tuple("ABCD"), ("Q",), rows, targets)
    lines = printed_map(AnswerMap.of_table(table), TERMINAL).plain.splitlines()
    marked = {bits: text for bits, text in read_cells(lines).items() if text != "0"}
    assert marked == {"0000": "1a", "0010": "1a", "1000": "1a", "1010": "-a"}
    assert lines[-1] == "Q = [a] !B & !D"


def test_an_undecided_brain_has_no_groups_and_is_wrong_everywhere():
    brain = gatebrain.train("parity:3", epochs=1)
    network = brain.network.copy()
    network.parameters[:] = 0
    lines = lines_of(map_picture(AnswerMap.of_brain(brain.with_network(network)), 40, 12, DARK))
    assert set(read_cells(lines).values()) == {"?✗"}
    assert "odd = 0" in " ".join(lines)


def test_a_small_map_says_what_it_leaves_out():
    lines = lines_of(map_picture(AnswerMap.of_brain(gatebrain.train("majority:5")), 44, 10, DARK))
    text = " ".join(lines)
    assert read_cells(lines)["11111"].endswith("+") and "+ more groups" in text
    assert text.count("[") + int(re.search(r"… (\d+) more", text)[1]) == 10  # 5 choose 3


@pytest.mark.parametrize("inputs", [3, 4, 5, 6])
def test_a_neurons_tile_is_filled_on_the_rows_where_it_fires(inputs, monkeypatch):
    brain = gatebrain.train(f"random:{inputs}:1:1", hidden=5, activation="tanh", epochs=5)
    picture = NetworkPicture(brain, brain, Plane.first(brain.table), Weight(0, 0, 0), DARK)
    boxes, draw_tile = {}, Drawing._draw_tile

    def note(drawing, neuron, values, box):
        boxes[neuron.unit] = box
        draw_tile(drawing, neuron, values, box)

    monkeypatch.setattr(Drawing, "_draw_tile", note)
    lines, layer = lines_of(picture.draw(138, 39)), brain.network.layers[0]
    side, top = GRAY[inputs // 2].split(), GRAY[inputs - inputs // 2].split()
    assert len(boxes) == 5
    for unit, box in boxes.items():
        for y, x in product(range(2 * box.height), range(box.width)):
            bits = side[y * len(side) // (2 * box.height)] + top[x * len(top) // box.width]
            fed = brain.encoding(np.array([list(map(float, bits))])).ravel()
            fires = layer.weights[unit] @ fed + layer.biases[unit, 0] > 0
            assert (lines[box.y + y // 2][box.x + x] in ("█▀", "█▄")[y % 2]) == fires


@pytest.mark.parametrize("size", [(78, 18), (98, 24), (138, 39)])
@pytest.mark.parametrize("hidden", ["0", "1", "2", "40", "6,6,6,6"])
@pytest.mark.parametrize("inputs", [3, 4, 5, 6])
def test_every_network_leaves_room_for_its_whole_map(inputs, hidden, size):
    brain = gatebrain.train(f"parity:{inputs}", hidden=hidden, epochs=1)
    picture = NetworkPicture(brain, brain, Plane.first(brain.table), Weight(0, 0, 0), DARK)
    text = "\n".join(lines_of(picture.draw(*size)))
    assert len(re.findall(r"│ {0,5}[01?]", text)) == 2**inputs and "odd =" in text


async def test_train_and_network_show_each_outputs_map_and_no_keys_for_slices():
    async with opened(table="full-adder") as user:
        await user.press("1", "Karnaugh map", "S =")
        await user.train("S = [a] !A&!B&Cin")
        await user.press("Z", "Cout = [a] A&B | [b] A&Cin", "[c] B&Cin")
        await user.press("5", "S = [a] !A&!B&Cin")
        assert "Slice" not in user.text and "Axes" not in user.text
        await user.press("Z", "Cout = [a] A&B")


@pytest.mark.parametrize("kind", ["surface", "network"])
def test_a_figures_cells_and_loops_are_the_brains_ones(kind):
    pytest.importorskip("matplotlib")
    from matplotlib.patches import FancyBboxPatch

    brain = gatebrain.train("random:4:1:5", epochs=4)
    (ax,) = gatebrain.plot(brain, kind).axes
    cells = [t for t in ax.texts if re.fullmatch("[01]✗?", t.get_text())]
    cells.sort(key=lambda text: (-text.get_position()[1], text.get_position()[0]))
    loops = [patch.get_bbox() for patch in ax.patches if isinstance(patch, FancyBboxPatch)]
    for text, (side, top) in zip(cells, product(GRAY[2].split(), repeat=2), strict=True):
        bit = brain.query(*map(int, side + top)).bit
        assert text.get_text()[0] == str(bit)
        assert any(loop.contains(*text.get_position()) for loop in loops) == bit


def test_printing_a_map_needs_no_textual():
    code = "import sys, gatebrain.ui.map_picture; sys.exit('textual' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
