"""Setting a step up: the brain and the circuit that it starts with, or that its solution gives."""

from pathlib import Path
from typing import Any

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.brains.features import features_named
from gatebrain.brains.layers import with_biases
from gatebrain.brains.questions import parse_question
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.computer.machine import bring_to_life
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.model.ports import parse_settings
from gatebrain.circuits.reading import open_circuit
from gatebrain.course.goals import neuron_named
from gatebrain.course.lesson import Change, Lesson, LessonStep, course, find_lesson
from gatebrain.errors import GatebrainError, shortened
from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.inspect.weights.weight import Weight, weight_named, with_weight
from gatebrain.recipe import SETTINGS, TableSource
from gatebrain.recipe_file import from_document
from gatebrain.tables.builtin import builtin_table
from gatebrain.tables.reading import read_table
from gatebrain.tables.table import Table
from gatebrain.training.run import Run
from gatebrain.training.timeline import RecordedRun, Timeline
from gatebrain.ui.activity import switched_off
from gatebrain.ui.scene import Scene


class Setup:
    """What a step works on: a brain with its timeline, and a circuit with its inputs."""

    brain: Brain
    is_edited = False

    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.timeline = lesson, Timeline()
        self.circuit: Circuit | None = None
        self.inputs: dict[str, int] = {}
        self.clocks = 0
        self._settings: dict[str, Any] = {}
        self._circuit_name = ""
        self._renew({"table": "gates"})

    @classmethod
    def at(cls, lesson: Lesson, index: int) -> "Setup":
        """As a student who did every earlier step as its solution says would find it."""
        setup = cls(lesson)
        starts = (n for n in range(index + 1) if "table" in (lesson.steps[n].recipe or ()))
        for step in lesson.steps[max(starts, default=0) : index]:
            setup.enter(step)
            setup.solve(step)
        setup.enter(lesson.steps[index])
        return setup

    def enter(self, step: LessonStep) -> None:
        if step.circuit != self._circuit_name:
            self.circuit = lesson_circuit(self.lesson, step.circuit)
            self._circuit_name, self.inputs, self.clocks = step.circuit, {}, 0
        self._change(step, step)

    def solve(self, step: LessonStep) -> None:
        if step.solution:
            self._change(step.solution, step)

    def row_of(self, step: LessonStep) -> int | None:
        if not step.row:
            return None
        return BackpropStep.asking(self.brain, parse_question(self.brain.table, [step.row])).row

    def scene(self, step: LessonStep) -> Scene:
        return Scene(
            step.destination,
            step.screen,
            speed=step.speed,
            option=step.option,
            page=max(0, step.page - 1),
            row=self.row_of(step),
            weight=weight_named(self.brain, step.weight) if step.weight else None,
            circuit=self.live if self.circuit else None,
        )

    def lacking(self, step: LessonStep) -> str:
        live = self.live(self.brain)  # which also refuses a brain that has no gates
        return self.lacking_in(self.brain, step, live)

    def lacking_in(self, brain: Brain, step: LessonStep, live: LiveCircuit | None) -> str:
        """What keeps a student's brain from the step's goal; nothing once it is met."""
        if not step.goal:
            return ""
        return self._unasked_feature(brain, step) or step.goal.lacking(brain, live)

    def _unasked_feature(self, brain: Brain, step: LessonStep) -> str:
        """A feature does a hidden neuron's work, so only those of the step's solution may help."""
        if not brain.encoding.features:
            return ""
        texts, names = self.brain.recipe.features, brain.table.input_names
        settings = step.solution and step.solution.recipe
        if settings and settings.keys() & {"features", "table"}:
            texts = SETTINGS["features"].parse(settings.get("features"))
        allowed = features_named(texts, names)
        for feature in brain.encoding.features:
            if feature not in allowed:
                return f"This is to be done without the feature {shortened(feature.name(names))}."
        return ""

    def live(self, brain: Brain) -> LiveCircuit | None:
        if self.circuit is None:
            return None
        live = bring_to_life(self.circuit, brain, Mode(), self.inputs)
        live.run(self.clocks)
        return live

    def _change(self, change: Change, step: LessonStep) -> None:
        if change.recipe is not None:
            self._renew(change.recipe)
        for name, values in change.weights.items():
            self._set_weights(name, values)
        if change.train:
            self._train(change.train)
        if change.rewind is not None:
            if not self.timeline.snapshots:
                raise GatebrainError("there is no training to rewind.")
            self.brain = self.timeline.brain_at(change.rewind, self.brain)
        for name in change.off:
            neuron = neuron_named(self.brain, name)
            if neuron.layer == len(self.brain.shape) - 2:
                raise GatebrainError(f"{name} is an output, and cannot be switched off.")
            self.brain = switched_off(self.brain, neuron)
        if change.apply:
            if (row := self.row_of(step)) is None:
                raise GatebrainError("apply needs a row.")
            self.brain = self.brain.with_network(BackpropStep(self.brain, row).updated)
        if change.inputs:
            if self.circuit is None:
                raise GatebrainError("inputs need a circuit.")
            self.inputs = self.inputs | parse_settings([change.inputs], self.circuit.input_groups)
        self.clocks += change.clocks

    def _renew(self, settings: dict[str, Any]) -> None:
        self._settings = settings if "table" in settings else self._settings | settings
        recipe, source = from_document(self._settings, self.lesson.path.parent)
        if source and "table" in settings:
            table = read_table_in(self.lesson.path.parent, source)
        else:
            table = self.brain.table
        self.brain = Run(table, recipe).brain()
        self.timeline, self.is_edited = Timeline(), False

    def _set_weights(self, name: str, values: list[float]) -> None:
        network, self.is_edited = self.brain.network, True
        layer, row, _ = Weight.first_into(neuron_named(self.brain, name), network)
        if len(values) != (count := with_biases(network.layers[layer]).shape[1]):
            order = "its weights, then its bias" if network.architecture.bias else "its weights"
            raise GatebrainError(f"{name} takes {count} numbers ({order}), not {len(values)}.")
        for column, value in enumerate(values):
            self.brain = with_weight(self.brain, Weight(layer, row, column), value)

    def _train(self, epochs: int) -> None:
        """`epochs` is True for as many as it takes."""
        run = RecordedRun(self.brain.table, self.brain.recipe, self.brain, self.timeline)
        last = run.epoch + (run.full_recipe.epochs if epochs is True else epochs)
        while not run.ending and run.epoch < last:
            run.step(last - run.epoch)
        self.brain, self.timeline, self.is_edited = run.brain(), run.timeline, False


def lesson_circuit(lesson: Lesson, name: str) -> Circuit:
    beside = lesson.path.parent / name
    return open_circuit(beside if files.is_file(beside) else name)


def read_table_in(folder: Path, source: TableSource) -> Table:
    """A teacher's table. No file stands in for a built-in one, or for one missing from `folder`."""
    if not source.choices and (table := builtin_table(source.name)) is not None:
        return table
    path = folder / files.expand(source.name)
    is_file = files.is_file(path) or files.is_file(source.name)
    return read_table(path if is_file else source.name, *source[1:])


def checked_lesson(name: str) -> Lesson:
    """A lesson by its name. A teacher's file is tried out first."""
    lesson = find_lesson(name)
    if lesson.name not in course():
        check(lesson)
    return lesson


def check(lesson: Lesson) -> None:
    """Set every step up, and see that each goal is unmet at first and met by its solution."""
    setup = Setup(lesson)
    for index, step in enumerate(lesson.steps):
        try:
            setup.enter(step)
            setup.scene(step)
            if step.goal and (step.goal.circuit or step.goal.clocks) and not setup.circuit:
                raise GatebrainError("its goal is about a circuit, and none is named.")
            if step.goal and not setup.lacking(step):
                raise GatebrainError("its goal is already met when the step starts.")
            setup.solve(step)
            if lacking := setup.lacking(step):
                raise GatebrainError(f"its solution does not meet its goal. {lacking}")
        except GatebrainError as error:
            raise lesson.error_at(index, error) from None
