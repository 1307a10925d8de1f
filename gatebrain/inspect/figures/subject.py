"""What a figure is of: a brain, the planes to draw it over, and the way that it came."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from gatebrain.brains.brain import Brain
from gatebrain.brains.questions import parse_question
from gatebrain.errors import GatebrainError, counted, shortened, unknown
from gatebrain.inspect.surfaces.plane import Plane
from gatebrain.inspect.weights.weight import Weight
from gatebrain.tables.gates import GATES, gate_named
from gatebrain.tables.table import fold
from gatebrain.training.timeline import Timeline, replayed
from gatebrain.ui.answer_map import has_map

MOST_PLANES, MOST_LARGE_MAPS = 8, 2  # a large map has five or six inputs
MOST_REPLAY_COST = 10**11  # in multiplications: about a minute
NO_EARLIER_WEIGHTS = "its recipe does not give this brain back, or would take too long"


class Subject(NamedTuple):
    """What a figure is of. Some figures draw the one `plane`, and others all the `planes`."""

    brain: Brain
    plane: Plane
    planes: Sequence[Plane]
    timeline: Timeline | None = None  # None if it has yet to be replayed
    weights: tuple[Weight, Weight] | None = None  # for the landscape
    plane_count: int = 0  # how many there are, if more than are drawn
    as_maps: bool = False  # each plane stands for the Karnaugh map of its output
    beside: Brain | None = None  # the other of two in one figure, whose scales are shared

    @classmethod
    def chosen(
        cls,
        brain: Brain,
        gate: str | None = None,
        row: Any = None,
        axes: str | Sequence[str] | None = None,
        output: str | None = None,
        **others: Any,
    ) -> "Subject":
        """Whatever is not chosen is drawn in all its cases, as far as there is room."""
        if others:
            raise unknown("choice", min(others), ("gate", "row", "axes", "output"))
        table, plane = brain.table, Plane.first(brain.table)
        if axes is not None:
            plane = _over(brain, plane, axes)
        if gate is not None:
            brain.require_gates()
            if row is not None:
                raise GatebrainError("Choose a gate or a row, not both.")
            row = (*gate_named(gate).bits, 0, 0)
        as_maps = has_map(table) and axes is None and row is None
        rows: Iterator[tuple[float, ...]]
        if as_maps:
            rows, count = iter([(0.0,) * len(plane.row)]), 1
        elif row is None:
            rows, count = _slices(brain, plane)
        elif table.is_logic:
            question = [row] if isinstance(row, str) else row
            rows, count = iter([tuple(parse_question(table, question).tolist())]), 1
        else:
            raise GatebrainError("A row is for truth tables. A data set's rows are all drawn.")
        outputs = list(range(1 if table.classes and not as_maps else len(table.output_names)))
        if output is not None:
            outputs = [_place("output", output, table.output_names)]
        every = (plane._replace(row=row, output=n) for row in rows for n in outputs)
        most = MOST_LARGE_MAPS if as_maps and len(plane.row) > 4 else MOST_PLANES
        planes = sorted(islice(every, most), key=lambda each: each.output)
        single = planes[gate_named("xor").opcode if _is_every_gate(brain, planes) else 0]
        return cls(brain, single, planes, plane_count=count * len(outputs), as_maps=as_maps)

    @property
    def subtitle(self) -> str:
        brain = self.brain
        state = brain.state + (f" after {counted(brain.epochs, 'epoch')}" if brain.epochs else "")
        if brain.held_out_score:
            state += f", held out {brain.held_out_score}"
        return f"{shortened(brain.table.name)}, {brain.shape_text}: {state}."

    def earlier_weights(self) -> Timeline:
        """Empty if they cannot be had."""
        if self.timeline is not None and self.timeline.snapshots:
            return self.timeline
        return replayed(self.brain, MOST_REPLAY_COST)


def _is_every_gate(brain: Brain, planes: list[Plane]) -> bool:
    return brain.knows_gates and planes == list(map(Plane.of_gate, GATES))


def _over(brain: Brain, plane: Plane, axes: str | Sequence[str]) -> Plane:
    names = axes.split(",") if isinstance(axes, str) else axes
    places = [_place("input", name, brain.table.input_names) for name in names]
    if len(places) != 2 or places[0] == places[1]:
        raise GatebrainError("The axes are two different inputs, such as A,B.")
    return plane._replace(across=places[0], up=places[1])


def _place(what: str, name: str, names: Sequence[str]) -> int:
    for spelling in (str, fold):
        if spelling(str(name)) in (spelt := list(map(spelling, names))):
            return spelt.index(spelling(str(name)))
    raise unknown(what, name, names)


def _slices(brain: Brain, plane: Plane) -> tuple[Iterator[tuple[float, ...]], int]:
    """A row for each setting of a truth table's other inputs, and how many there are."""
    if brain.knows_gates and (plane.across, plane.up) == (3, 4):
        return (Plane.of_gate(gate).row for gate in GATES), len(GATES)
    if not brain.table.is_logic:
        return iter([plane.row]), 1
    values = [(0,) if n in (plane.across, plane.up) else (0, 1) for n in range(len(plane.row))]
    return product(*values), 2 ** values.count((0, 1))
