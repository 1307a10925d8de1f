"""Plain sentences about tables, brains, answers and runs. Quick commands need nothing else."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from gatebrain.brains.brain import Answer, Brain
from gatebrain.brains.history import Event
from gatebrain.brains.questions import gate_of, row_text
from gatebrain.brains.score import is_undecided, undecided_rows
from gatebrain.errors import counted, shortened
from gatebrain.tables.table import Table

if TYPE_CHECKING:
    from gatebrain.training.advice import Advice
    from gatebrain.training.run import Run


def table_summary(table: Table) -> list[str]:
    """How a table was read."""
    kind = "Classes" if table.classes else "Quantities" if table.quantities else "Outputs"
    if table.classes and table.columns:
        kind += " of " + next(column.name for column in table.columns if column.role == "output")
    dont_cares = int(np.count_nonzero(np.isnan(table.targets)))
    blanks = counted(dont_cares, "don't-care")
    inputs = [
        f"{field.name} ({shortened('/'.join(field.words), 30)})" if field.words else field.name
        for field in table.fields
    ]
    return [
        f"{table.name}: {table.size}" + (f", {blanks}" if dont_cares else ""),
        f"Inputs: {shortened(', '.join(inputs), 400)}",
        f"{kind}: {shortened(', '.join(table.output_names), 400)}",
        *table.notes,
    ]


def readiness(brain: Brain) -> str | None:
    """A warning about a brain whose answers cannot be trusted yet."""
    if brain.has_failed:
        return f"This brain's training ended {brain.ending}, with {brain.score.in_words}."
    if brain.learned or (brain.epochs and not brain.table.is_logic):
        return None
    if not brain.epochs:
        return "This brain is untrained: none of its answers was learned."
    return f"This brain is only half-trained: {brain.score} rows are right."


def verdict(brain: Brain, answer: Answer) -> str:
    """Whether an answer is right, and whether the row was ever taught."""
    if answer.undecided and answer.wanted is None:
        return f"undecided; {verdict(brain, answer._replace(undecided=False))}"
    if answer.wanted is None:
        if brain.knows_gates and gate_of(answer.inputs) is None:
            return "never taught: no gate has this opcode"
        if any(bit and 0 < x < 1 for bit, x in zip(brain.table.bit_columns, answer.inputs)):
            return "never taught: between 0 and 1"
        return "never taught: not in the table"
    text = "right"
    if brain.table.quantities:
        text = "the table says " + " ".join(f"{value:g}" for value in answer.wanted)
    elif not answer.right:
        wanted = "".join("-" if bit is None else str(bit) for bit in answer.wanted)
        if answer.label:
            wanted = brain.table.output_names[wanted.find("1")]
        text = f"{'undecided' if answer.undecided else 'wrong'}, should be {wanted}"
    return text if answer.taught else f"{text}; never taught: this row was held out"


def bit_mark(value: float) -> str:
    """The bit that an output stands for, or ? if it is undecided."""
    return "?" if is_undecided(value) else str(int(value > 0.5))


def answer_line(brain: Brain, answer: Answer) -> str:
    if brain.table.quantities:
        values = (f"{n}={value:.6g}" for n, value in zip(brain.table.output_names, answer.values))
        remark = f"typical error {brain.held_out_score or brain.score}; {verdict(brain, answer)}"
        return f"{row_text(brain.table, answer.inputs)} -> {' '.join(values)}  ({remark})"
    if answer.label:
        said, raw = "?" if answer.undecided else answer.label, f"{max(answer.values):.4f}"
    else:
        names = brain.table.output_names
        bits = list(map(bit_mark, answer.values))
        pairs = [f"{name}={bit}" for name, bit in zip(names, bits)]
        said = " ".join(pairs) if len(names) > 1 else bits[0]
        raw = " ".join(f"{value:.4f}" for value in answer.values)
    return (
        f"{row_text(brain.table, answer.inputs)} -> {said}  (raw {raw}; {verdict(brain, answer)})"
    )


def weakest(brain: Brain) -> str:
    """What a brain that has not learned still gets wrong, or is unsure about."""
    score = brain.score
    row = shortened(row_text(brain.table, brain.table.inputs[score.worst_row]), 24)
    if brain.table.quantities:
        return f"off by {score} typically, and most about {row}"
    if len(score.wrong):
        wrong = brain.outputs[score.wrong[:1000]]
        word = "undecided" if undecided_rows(wrong, brain.table.classes).all() else "wrong"
        if len(score.wrong) == 1:
            return f"{word} about {row}"
        return f"{word} about {len(score.wrong):,} rows, such as {row}"
    if score.worst_miss <= brain.recipe.tolerance and brain.recipe.train_noise:
        return "unsure about the noisy copies of its rows"
    return f"unsure, most of all about {row}"


def preset(run: "Run") -> str:
    """Which preset a run took, and what that set."""
    full = run.full_recipe
    shown = {"hidden": "hidden", "learning_rate": "learning rate", "l2": "l2"}
    if full.batch_size < run.split.rows:
        shown["batch_size"] = "batch size"
    chosen = [
        f"{label} {full.chosen[name]}" for name, label in shown.items() if full.chosen.get(name)
    ]
    return f"Preset: {full.preset.name}" + (f" ({', '.join(chosen)})." if chosen else ".")


def events_note(brain: Brain, since: int = 0) -> str:
    """Where training stepped in, from the epoch `since`."""
    notes = [_rescue_note([event for event in brain.history.rescues if event.epoch >= since])]
    if starts := [event for event in brain.history.gentle_starts if event.epoch >= since]:
        notes.append(f"It took short steps from epoch {starts[-1].epoch:,}: {starts[-1].detail}.")
    if changes := [event for event in brain.history.changes if event.epoch >= since]:
        notes.append(f"From epoch {changes[-1].epoch:,} it had {changes[-1].detail}.")
    return " ".join(filter(None, notes))


def _rescue_note(events: list[Event]) -> str:
    if not events:
        return ""
    if len(events) == 1:
        return f"It stalled at epoch {events[0].epoch:,}, so the rescue {events[0].detail}."
    redraws = Counter(event.kind for event in events)["redrew"]
    latest = {event.kind: event.detail for event in events if event.kind != "redrew"}
    done = list(latest.values())
    if redraws:
        done.insert(0, f"redrew {counted(redraws, 'hidden unit')}")
    return f"It stalled, so the rescue {' and '.join(done)}."


def held_out_note(brain: Brain) -> str:
    score = brain.held_out_score
    if score is None:
        return ""
    if score.typical_errors:
        return f"Held out: {score.in_words}."
    return f"Held out: {score} right ({score.accuracy:.1%})."


def ending(run: "Run", brain: Brain, advice: "Advice | None" = None) -> str:
    """How a run ended, and any advice that was found for it."""
    epochs, score, recipe = counted(brain.epochs, "epoch"), brain.score, brain.recipe
    standing = score.in_words
    if recipe.train_noise and score.worst_miss <= recipe.tolerance:
        standing += ", but not all of their noisy copies learned"
    if score.typical_errors and run.ending in ("learned", "converged"):
        text = f"{run.ending.capitalize()} after {epochs}: {standing} on the rows it was taught."
    elif run.ending == "learned":
        text = (
            f"Learned in {epochs}: {score} rows right, "
            f"each output within {recipe.tolerance:g} of its target."
        )
    elif run.ending == "converged":
        text = (
            f"Converged after {epochs}: {score} right ({score.accuracy:.1%}) "
            "of the rows it was taught."
        )
    elif run.ending == "diverged":
        text = (
            f"Diverged after {epochs}: at a learning rate of {run.full_recipe.rate:g} the weights "
            "blew up. The last finite ones are kept."
        )
    elif run.ending == "stuck":
        text = f"Stuck after {epochs} with {standing}."
    else:
        text = f"Stopped after {epochs} with {standing}: it has used all the epochs allowed."
    parts = [text, _advice_note(advice), events_note(brain, run.first_epoch), held_out_note(brain)]
    if run.ending in ("learned", "converged") and not (brain.table.is_logic or recipe.hold_out):
        parts.append("To test it on rows that it was not taught, train with hold-out 0.2.")
    return " ".join(filter(None, parts))


def _advice_note(advice: "Advice | None") -> str:
    if advice is None:
        return ""
    outcome = f"{advice.ending} in {counted(advice.epochs, 'epoch')}"
    return f"Try {advice.change}: with that, a trial run {outcome}."
