"""Plain sentences about tables, brains, answers and runs. Quick commands need nothing else."""

from collections import Counter
from typing import TYPE_CHECKING

from gatebrain.brains.brain import Answer, Brain
from gatebrain.brains.questions import gate_of, row_text
from gatebrain.errors import counted, shortened
from gatebrain.tables.table import Table

if TYPE_CHECKING:
    from gatebrain.brains.run import Run


def table_summary(table: Table) -> list[str]:
    """How a table was read."""
    kind = "Classes" if table.classes else "Outputs"
    dont_cares = int((table.targets != table.targets).sum())
    blanks = counted(dont_cares, "don't-care")
    return [
        f"{table.name}: {table.size}" + (f", {blanks}" if dont_cares else ""),
        f"Inputs: {shortened(', '.join(table.input_names), 400)}",
        f"{kind}: {shortened(', '.join(table.output_names), 400)}",
        *table.notes,
    ]


def readiness(brain: Brain) -> str | None:
    """A warning about a brain whose answers cannot be trusted yet."""
    if brain.learned or (brain.epochs and not brain.table.is_logic):
        return None
    if not brain.epochs:
        return "This brain is untrained: its weights are random."
    return f"This brain is only half-trained: {brain.score} rows are right."


def verdict(brain: Brain, answer: Answer) -> str:
    """Whether an answer is right, and whether the row was ever taught."""
    if answer.wanted is None:
        if brain.knows_gates and gate_of(answer.inputs) is None:
            return "never taught: no gate has this opcode"
        if any(bit and 0 < x < 1 for bit, x in zip(brain.table.bit_columns, answer.inputs)):
            return "never taught: between 0 and 1"
        return "never taught: not in the table"
    text = "right"
    if not answer.right:
        wanted = "".join("-" if bit is None else str(bit) for bit in answer.wanted)
        if answer.label:
            wanted = brain.table.output_names[wanted.find("1")]
        text = f"wrong, should be {wanted}"
    return text if answer.taught else f"{text}; never taught: this row was held out"


def answer_line(brain: Brain, answer: Answer) -> str:
    if answer.label:
        said, raw = answer.label, f"{max(answer.values):.4f}"
    else:
        names = brain.table.output_names
        pairs = [f"{name}={bit}" for name, bit in zip(names, answer.bits)]
        said = " ".join(pairs) if len(names) > 1 else str(answer.bit)
        raw = " ".join(f"{value:.4f}" for value in answer.values)
    return (
        f"{row_text(brain.table, answer.inputs)} -> {said}  (raw {raw}; {verdict(brain, answer)})"
    )


def weakest(brain: Brain) -> str:
    row = row_text(brain.table, brain.table.inputs[brain.score.worst_row])
    return f"{'wrong' if len(brain.score.wrong) else 'unsure'} about {shortened(row, 24)}"


def rescue_note(brain: Brain, since: int = 0) -> str:
    events = [event for event in brain.history.events if event.epoch >= since]
    if not events:
        return ""
    if len(events) == 1:
        return f"It stalled at epoch {events[0].epoch:,}, so the rescue {events[0].detail}."
    redraws = Counter(event.kind for event in events)["redrew"]
    latest = {event.kind: event.detail for event in events if event.kind != "redrew"}
    done = [f"redrew {counted(redraws, 'hidden unit')}"] * bool(redraws) + list(latest.values())
    return f"It stalled, so the rescue {' and '.join(done)}."


def held_out_note(brain: Brain) -> str:
    score = brain.held_out_score
    return f"Held out: {score} right ({score.accuracy:.1%})." if score else ""


def ending(run: "Run", brain: Brain) -> str:
    """How a run ended, and what to try."""
    epochs, score, recipe = counted(brain.epochs, "epoch"), brain.score, brain.recipe
    if run.ending == "learned":
        text = (
            f"Learned in {epochs}: {score} rows right, "
            f"each output within {recipe.tolerance:g} of its target."
        )
    elif run.ending == "converged":
        text = f"Converged after {epochs}: {score} rows right, an accuracy of {score.accuracy:.1%}."
    elif run.ending == "diverged":
        text = (
            f"Diverged after {epochs}: at a learning rate of {run.plan.rate:g} the weights "
            "blew up. The last finite ones are kept. Try a lower learning rate."
        )
    elif run.ending == "stuck":
        text = f"Stuck after {epochs} with {score} rows right. Try {_remedy(run, brain)}."
    else:
        crawling = run.plan.rate < run.plan.usual_rate / 10
        advice = "Try a higher learning rate" if crawling else "Train further, or allow more epochs"
        text = f"Stopped after {epochs} with {score} rows right. {advice}."
    return " ".join(filter(None, [text, rescue_note(brain, run.first_epoch), held_out_note(brain)]))


def _remedy(run: "Run", brain: Brain) -> str:
    *hidden, output = brain.network.architecture.activations
    if set(hidden) <= {"linear"}:
        return "a hidden layer that bends, such as ReLU: this network can only draw a straight line"
    if brain.recipe.init == "zeros" and not brain.recipe.rescue:
        return "random first weights"
    if run.plan.rate > 2 * run.plan.usual_rate:
        return "a lower learning rate"
    if output != "linear" and run.plan.loss != "cross-entropy":
        return "the cross-entropy loss, which keeps learning when an output is confidently wrong"
    return (
        "a new seed, or more hidden units" if brain.recipe.rescue else "a new seed, or the rescue"
    )
