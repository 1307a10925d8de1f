"""The workbench's picture, read back from its characters and compared with the design."""

import re
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatebrain import read_circuit
from gatebrain.circuits.builtin import BUILTINS
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.workbench.browsing import ChipView, Spot
from gatebrain.circuits.workbench.design import Terminal
from gatebrain.circuits.workbench.layout import Layout
from gatebrain.circuits.workbench.listing import Listing
from gatebrain.circuits.workbench.schematic import Schematic
from gatebrain.ui.palette import DARK

pytestmark = pytest.mark.filterwarnings("ignore:.*no part drives")

N, S, W, E = (0, -1), (0, 1), (-1, 0), (1, 0)
STROKES = {
    "│┃║╎╏": {N, S}, "─━═╌╍": {W, E}, "┘┛╝": {N, W}, "┐┓╗": {S, W}, "└┗╚": {N, E},
    "┌┏╔": {S, E}, "┤┫╣": {N, S, W}, "├┣╠": {N, S, E}, "┴┻╩": {N, W, E}, "┬┳╦": {S, W, E},
    "┼╋╬": {N, S, W, E},
}  # fmt: skip
WAYS = {character: ways for characters, ways in STROKES.items() for character in characters}
THICK, DOUBLE = set("┃╏━╍┛┓┗┏┫┣┻┳╋"), set("║═╝╗╚╔╣╠╩╦╬")
INPUTS, OUTPUTS = {"x": 1, "y": 1, "A": 4}, {"p": 1, "q": 1, "R": 4}
PARTS = {
    "Nand": ({"a": 1, "b": 1}, {"out": 1}),
    "Not": ({"in": 1}, {"out": 1}),
    "DFF": ({"in": 1}, {"out": 1}),
    "FullAdder": ({"a": 1, "b": 1, "c": 1}, {"sum": 1, "carry": 1}),
    "Mux4": ({"a": 4, "b": 4, "sel": 1}, {"out": 4}),
}


@st.composite
def designs(draw, kinds=tuple(PARTS), feedback=True):
    """Its parts, and for each bit of a sink the bit that feeds it: as (part, pin, bit)."""
    parts = draw(st.lists(st.sampled_from(kinds), max_size=14))
    ports = [(None, name, width) for name, width in INPUTS.items()]
    made = [(n, *pin) for n, kind in enumerate(parts) for pin in PARTS[kind][1].items()]
    sinks = [(n, *pin) for n, kind in enumerate(parts) for pin in PARTS[kind][0].items()]
    feeds = {}
    for part, pin, width in [*sinks, *((None, *pin) for pin in OUTPUTS.items())]:
        others = [0, 1, "?", *ports, *(m for m in made if feedback or m[0] < (part or 0))]
        bit = 0
        while bit < width:
            source = draw(st.sampled_from(["?", *made] if part is None else others))
            is_wire = isinstance(source, tuple)
            size = draw(st.integers(1, min(width - bit, source[2] if is_wire else 4)))
            first = draw(st.integers(0, source[2] - size)) if is_wire else 0
            for n in range(size):
                feeds[part, pin, bit + n] = (*source[:2], first + n) if is_wire else source
            bit += size
    return parts, feeds


def hdl(parts, feeds):
    def wire(part, pin):
        return pin if part is None else f"w{part}" if pin == "out" else f"{pin}{part}"

    lines = []
    for n, kind in enumerate(parts):
        joins = [f"{pin}={wire(n, pin)}" for pin in PARTS[kind][1]]
        for (part, pin, bit), source in feeds.items():
            if part == n and source in (0, 1):
                joins.append(f"{pin}[{bit}]={('false', 'true')[source]}")
            elif part == n and source != "?":
                joins.append(f"{pin}[{bit}]={wire(*source[:2])}[{source[2]}]")
            elif part is None and source != "?" and source[0] == n:
                joins.append(f"{source[1]}[{source[2]}]={pin}[{bit}]")
        lines.append(f"{kind}({', '.join(joins)});")
    return "CHIP Design { IN x, y, A[4]; OUT p, q, R[4]; PARTS:\n" + "\n".join(lines) + "\n}"


def circuit_of(text):
    Path("Design.hdl").write_text(text)
    return read_circuit("Design.hdl")


def layout_of(text):
    return Layout.of(ChipView(circuit_of(text).top))


def picture(circuit, brain, inputs=None, chosen=None, marked=(), faulty=None):
    layout, live = Layout.of(ChipView(circuit.top)), LiveCircuit(circuit, brain, Mode(), inputs)
    canvas = Schematic(layout, live, DARK, chosen, marked, faulty).canvas
    return layout, live, ["".join(row) for row in canvas.characters]


def trace(lines, boxes, x, y):
    """Follow a wire leftwards from a pin: the cells of boxes that it reaches, and its strokes."""
    ends, strokes, seen, waiting = set(), set(), set(), [(x, y, W)]
    while waiting:
        x, y, way = waiting.pop()
        x, y = x + way[0], y + way[1]
        if (x, y) in boxes:
            ends.add((x, y))
        elif (x, y, way) not in seen:
            seen.add((x, y, way))
            character, back = lines[y][x], (-way[0], -way[1])
            if back in WAYS.get(character, ()):
                strokes.add(character)
                waiting += [(x, y, onward) for onward in WAYS[character] - {back}]
            else:  # only a level wire is ever broken: by a crossing, a name or some bits' numbers
                assert way in (W, E)
                assert WAYS.get(character) == {N, S} or re.match(r"[\w\[\].]", character)
                waiting.append((x, y, way))
    return ends, strokes


def bits_in(text, otherwise):
    match = re.search(r"\[(\d+)(?:\.\.(\d+))?\]$", text)
    return range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(otherwise)


def read_back(layout, live, lines):
    """What the picture says feeds each bit. Only where the pins stand is taken from the layout."""
    symbols = layout.symbols.values()
    boxes = {
        (s.x + x, s.y + y) for s in symbols for x, y in product(range(s.width), range(s.height))
    }
    number = {s: s.spot.number if s.spot.kind == "part" else None for s in symbols}
    sources = {
        (s.x + s.width - 1, s.y + row): (number[s], pin)
        for s in symbols
        for row, pin in s.outputs.items()
    }
    feeds = {}
    for symbol in symbols:
        for row, lead in symbol.leads.items():
            y = symbol.y + row
            before, inside = lines[y][: symbol.x], lines[y][symbol.x + 1 : symbol.x + symbol.width]
            note, _, name = inside.rpartition("→") if symbol.is_chip else (before, "", inside)
            bits = bits_in((re.match(r"\w+\[.*?\]", name) or [""])[0], len(lead.pin.nets))
            if constant := re.search(r"(\?|\d+)$", before):
                found = ["?" if constant[0] == "?" else int(constant[0]) >> n & 1 for n in range(4)]
            else:
                ends, strokes = trace(lines, boxes, symbol.x, y)
                ((part, pin),) = [sources[end] for end in ends if end in sources]
                assert strokes <= DOUBLE if pin.nets[1:] else not strokes & DOUBLE
                if not pin.nets[1:]:
                    assert {c in THICK for c in strokes} == {live.value(pin.nets[0]) > 0.5}
                taken = bits_in(note, len(pin.nets))
                found = [(part, pin.name, taken[n % len(taken)]) for n in range(len(bits))]
            feeds |= {(number[symbol], lead.pin.name, b): f for b, f in zip(bits, found)}
    return feeds


@given(designs())
@settings(max_examples=150, derandomize=True, deadline=None)
def test_the_characters_trace_back_to_the_design(brain, design):
    circuit = circuit_of(hdl(*design))
    assert read_back(*picture(circuit, brain, {"x": 1, "A1": 1})) == design[1]


@given(designs(), st.sampled_from(list(PARTS)))
@settings(max_examples=40, derandomize=True, deadline=None)
def test_a_new_part_moves_no_other(design, kind):
    parts, feeds = design
    before, after = (layout_of(hdl(p, feeds)).symbols for p in (parts, [*parts, kind]))
    for spot in (Spot("part", n) for n in range(len(parts))):
        assert (before[spot].x, before[spot].y) == (after[spot].x, after[spot].y)


@given(designs(feedback=False))
@settings(max_examples=40, derandomize=True, deadline=None)
def test_wiring_the_last_part_leaves_every_wired_part_in_its_column_and_row(design):
    parts, feeds = design
    feeds = {sink: source for sink, source in feeds.items() if sink[0] is not None}
    unwired = {sink: source for sink, source in feeds.items() if sink[0] != len(parts) - 1}
    before, after = (layout_of(hdl(parts, f)).symbols for f in (unwired, feeds))
    wired = {sink[0] for sink, source in unwired.items() if source != "?"}
    for spot in (Spot("part", n) for n in range(len(parts) - 1)):
        if wired >= set(range(spot.number + 1)):
            assert (before[spot].column, before[spot].y) == (after[spot].column, after[spot].y)


@given(designs())
@settings(max_examples=40, derandomize=True, deadline=None)
def test_the_arrows_reach_everything_and_a_click_finds_each_pin(design):
    layout = layout_of(hdl(*design))
    reached, waiting = set(), [Spot("input", 0)]
    while waiting:
        if (spot := waiting.pop()) not in reached:
            reached.add(spot)
            waiting += [layout.neighbour(spot, *way) for way in (N, S, W, E)]
    assert reached == set(layout.symbols)
    for n, kind in enumerate(design[0]):
        symbol = layout.symbols[Spot("part", n)]
        for x, pins in zip((symbol.x, symbol.x + symbol.width - 1), PARTS[kind]):
            down = [symbol.pin_at(x, symbol.y + row) for row in range(symbol.height)]
            assert list(dict.fromkeys(filter(None, down))) == list(pins)


@pytest.mark.parametrize("name", BUILTINS)
def test_every_built_in_is_a_picture_with_no_open_pin(brain, name):
    feeds = read_back(*picture(read_circuit(name), brain))
    assert feeds and "?" not in feeds.values()


def test_adders_fit_a_small_terminal():
    stages = [
        f"FullAdder(a=A[{n}], b=B[{n}], c={f'w{n}' if n else 'false'}, sum=S[{n}], "
        f"carry={f'w{n + 1}' if n < 3 else 'S[4]'});"
        for n in range(4)
    ]
    own = layout_of(f"CHIP Design {{ IN A[4], B[4]; OUT S[5]; PARTS: {' '.join(stages)} }}")
    full, four = (Layout.of(ChipView(read_circuit(name).top)) for name in ("full-adder", "adder"))
    assert full.width <= 54 and full.height <= 17
    assert max(own.width, four.width) <= 78 and max(own.height, four.height) <= 12


def test_choices_questions_faults_and_wrong_wires_show_without_colour(brain, half_trained):
    circuit = read_circuit("full-adder")
    marked = [Terminal(2, "b", range(1)), Terminal(None, "Cin", range(1))]
    layout, _, lines = picture(circuit, brain, {}, Spot("part", 1), marked, Spot("part", 4))
    text, asked = "\n".join(lines), layout.symbols[Spot("part", 2)]
    assert all(text.count(sign) == 1 for sign in ("▸", "▸2", "◆Cin", "✗✗", "odd"))
    assert lines[asked.y + 2][asked.x] == "◆" and text.count("◆") == 2
    seen = set()
    for bits in product((0, 1), repeat=3):
        _, live, lines = picture(circuit, half_trained, dict(zip(circuit.inputs, bits)))
        seen.add(is_wrong := bool(live.differs.any()))
        assert bool(set("".join(lines)) & set("╌╍╎╏")) == is_wrong
    assert True in seen


def test_a_large_chip_is_a_list_with_a_line_for_everything(brain):
    circuit = read_circuit("multiplier:8")
    view, live = ChipView(circuit.top), LiveCircuit(circuit, brain, Mode(), {"A0": 1, "B1": 1})
    assert Layout.of(view) is None
    listing = Listing(view)
    rows = range(listing.count)
    lines = [listing.line(row, live, DARK, Spot("part", 0), [], None).plain for row in rows]
    assert [line.split() for line in (*lines[:3], lines[-1])] == [
        ["in", "A=1"],
        ["in", "B=2"],
        ["▸", "1", "AND", "a(A0)=1", "b(B0)=0", "→", "out=0"],
        ["out", "P=2"],
    ]
    assert [listing.row_of(listing.spot_at(row)) for row in rows] == list(rows)
