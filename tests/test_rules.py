import json
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import gatebrain
from gatebrain import GatebrainError, Table
from gatebrain.rules.karnaugh import Layout
from gatebrain.rules.minimising import shortest_cover
from gatebrain.tables.table import every_row, to_numbers


def rows_of(term):
    return [
        int("".join(bits), 2) for bits in product(*({0: "0", 1: "1"}.get(b, "01") for b in term))
    ]


def implicants(values):
    """Every product that holds a 1 and no 0, with its literals and its 1s."""
    for term in product((0, 1, None), repeat=len(values).bit_length() - 1):
        rows = rows_of(term)
        if 0 not in values[rows] and 1 in values[rows]:
            yield len(term) - term.count(None), {row for row in rows if values[row] == 1}


def size_of_checked_cover(values):
    cover = shortest_cover(values)
    held = np.isin(range(len(values)), [row for term in cover.terms for row in rows_of(term)])
    assert held[values == 1].all() and not held[values == 0].any()
    return (len(cover.terms), cover.literals), cover.minimal


def by_integer_programming(values):
    optimize = pytest.importorskip("scipy.optimize")
    if 1 not in values:
        return 0, 0
    literals, held = zip(*implicants(values))
    chart = [[row in rows for rows in held] for row in np.flatnonzero(values == 1)]
    best = optimize.milp(
        10_000 + np.array(literals),
        constraints=optimize.LinearConstraint(np.array(chart, float), lb=1),
        integrality=1,
        options={"mip_rel_gap": 0},
    )
    return divmod(round(best.fun), 10_000)


def random_values(rng, inputs):
    return rng.choice([0, 1, np.nan], 2**inputs, p=rng.dirichlet([2, 3, 2]))


def test_no_choice_of_products_is_shorter():
    rng = np.random.default_rng(0)
    for inputs in [1, 2, 3, 4] * 60:
        values = random_values(rng, inputs)
        every = list(implicants(values))
        useful = [(n, rows) for n, rows in every if not any(m < n and rows <= r for m, r in every)]
        sizes = []
        for count in range(9):
            for chosen in combinations(useful, count):
                if len(set().union(*(rows for _, rows in chosen))) == (values == 1).sum():
                    sizes.append((count, sum(literals for literals, _ in chosen)))
            if sizes:
                break
        assert size_of_checked_cover(values) == (min(sizes), True)


@pytest.mark.peer
@pytest.mark.parametrize(("inputs", "tables"), [(5, 100), (6, 200), (7, 30)])
def test_what_is_called_minimal_is_what_integer_programming_finds(inputs, tables):
    rng = np.random.default_rng(inputs)
    for _ in range(tables):
        values = random_values(rng, inputs)
        size, minimal = size_of_checked_cover(values)
        assert size == by_integer_programming(values) if minimal else inputs > 6


@pytest.mark.peer
@pytest.mark.parametrize("name", ["5xp1", "bw", "con1", "inc", "misex1", "rd53", "wim", "xor5"])
def test_the_samples_are_within_a_twentieth_of_the_fewest_terms(name, samples):
    for found in gatebrain.rule(samples / "pla" / f"{name}.pla"):
        assert found.terms <= 1.05 * by_integer_programming(found.values)[0]


def test_nine_inputs_with_no_essential_term():
    ones = every_row(9).sum(axis=1)  # each of the 84 rows with three 1s needs a term of its own
    assert size_of_checked_cover(((ones >= 3) & (ones <= 6)) * 1.0) == ((84, 504), True)


NAMES = st.text(min_size=1, max_size=4) | st.sampled_from(
    [*"abdmorTFĀΣ01", "ab", "or", "NOT", "true", "sum", "a b", "a_b", "x[1]", "or[1]", "a'", "d(1)"]
)


@given(st.lists(NAMES, min_size=1, max_size=4, unique=True), NAMES)
@example(["a", "b"], "ab")
@example(["o", "r"], "f")
@example(["N", "O", "T"], "f")
@example(["x[1]", "x"], "x[1]")
def test_an_expression_is_read_back_to_its_table_whatever_the_names(inputs, output):
    if len(set(map(gatebrain.errors.printable, inputs))) < len(inputs):
        return
    rows = every_row(len(inputs))
    for wanted in (rows.all(axis=1), rows.sum(axis=1) % 2, rows[:, 0] * 0, rows[:, 0] * 0 + 1):
        for form in ("sop", "pos"):
            (found,) = gatebrain.rule(Table("t", inputs, [output], rows, wanted[:, None]), form)
            again = gatebrain.read_table(found.expression)
            assert np.array_equal(again.inputs, rows)
            assert np.array_equal(again.targets[:, 0], wanted)


def test_the_command_prints_the_map_and_the_rule(run):
    xnor = "Σm(0,2,5,7,8,10,13,15)"
    shown = run("rule", xnor).stdout
    assert "↓ A B  → C D" in shown and "out(A,B,C,D) = B'D' + BD\n" in shown
    assert json.loads(run("rule", xnor, "--form", "pos", "--json").stdout) == [
        {
            "output": "out",
            "expression": "out(A,B,C,D) = (B + D')(B' + D)",
            "terms": 2,
            "literals": 4,
            "minimal": True,
        }
    ]


def test_a_brains_rule_is_what_it_answers_and_not_what_it_was_taught(run):
    brain = gatebrain.train("seven-segment", epochs=3)
    answers, wanted = brain.predict(every_row(4)), brain.table.targets
    rules = gatebrain.rule(brain)
    for found, values, targets in zip(rules, answers.T, wanted.T):
        bits, clear = values > 0.5, abs(values - 0.5) > 0.001
        assert (gatebrain.read_table(found.expression).targets[:, 0] == bits)[clear].all()
        assert found.differs == tuple(np.flatnonzero(clear & (bits == 1 - targets)))
        assert found.unseen == {row: bits[row] if clear[row] else None for row in range(10, 16)}
    assert any(found.differs for found in rules)
    brain.save("half")
    shown = run("rule", "--brain", "half")
    assert "half-trained" in shown.stderr
    assert "differs from the table" in shown.stdout and "Never taught" in shown.stdout


def test_a_brain_is_set_against_another_table_by_its_columns_names():
    brain = gatebrain.train("f(a,b) = a & !b")
    assert gatebrain.rule(brain, against="f(b,a) = a & !b")[0].differs == ()
    assert gatebrain.rule(brain, against="f(b,a) = a")[0].differs == (3,)


def test_an_undecided_brain_is_not_said_to_agree(run):
    brain = gatebrain.train("a ^ b", epochs=0)
    network = brain.network.copy()
    network.parameters[:] = 0
    brain.with_network(network).save("blank")
    shown = run("rule", "--brain", "blank")
    assert "untrained" in shown.stderr
    assert "undecided on every row" in shown.stdout and "agrees" not in shown.stdout


@pytest.mark.parametrize(
    ("table", "cause"),
    [("iris", "more than bits"), (" & ".join(f"x{n}" for n in range(13)), "limit of 12")],
)
def test_a_table_without_a_rule_is_refused(table, cause):
    with pytest.raises(GatebrainError, match=cause):
        gatebrain.rule(table)


@pytest.mark.parametrize("inputs", range(2, 7))
def test_a_maps_neighbours_differ_in_one_input_and_rectangles_are_a_terms_rows(inputs):
    layout = Layout(inputs)
    cells = layout.cells
    assert sorted(cells.flat) == to_numbers(every_row(inputs)).tolist()
    assert all((np.bitwise_count(cells ^ np.roll(cells, 1, axis)) == 1).all() for axis in (0, 1))
    for term in product((0, 1, None), repeat=inputs):
        blocks = [cells[y : y + h, x : x + w].ravel() for y, x, h, w in layout.rectangles(term)]
        assert sorted(np.concatenate(blocks)) == rows_of(term)
