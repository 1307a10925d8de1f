"""One step of learning as a Markdown worksheet."""

import re
from math import isnan

from gatebrain.brains.layers import slopes_of
from gatebrain.errors import GatebrainError
from gatebrain.inspect.backprop.explanation import Explanation, number
from gatebrain.ui.activity import sum_names, value_names

MAX_PARAMETERS = 2000


def worksheet(explanation: Explanation, answers: bool) -> str:
    brain, table = explanation.brain, explanation.brain.table
    if brain.network.architecture.parameter_count > MAX_PARAMETERS:
        raise GatebrainError(f"A worksheet lists every weight, so the limit is {MAX_PARAMETERS:,}.")
    wanted = brain.encoding.targets(table.targets[[explanation.step.row]])[0]
    targets = ["don't care" if isnan(t) else f"{t:g}" for t in wanted]
    scale, shift = ([number(value) for value in array[:, 0]] for array in brain.encoding[:2])
    # With the seed, a student could print the answers.
    origin = f": seed {brain.recipe.seed}, after {brain.epochs:,} epochs" if answers else ""
    blocks = [
        f"# {escaped(explanation.title)}",
        f"A {brain.shape_text} network for {escaped(table.name)}{origin}. "
        f"{explanation.limits}".strip(),
        "## Given",
        markdown_table(
            ["", *table.input_names],
            [["x", *map(number, explanation.row)], ["scale", *scale], ["shift", *shift]],
        ),
        markdown_table(["", *table.output_names], [["target t", *targets]]),
    ]
    for index, layer in enumerate(brain.network.layers):
        extras = {"bias": layer.biases, "slope": slopes_of(layer)}
        extras = {title: column for title, column in extras.items() if column.size}
        rows = [
            [name, *map(number, [*layer.weights[j], *(column[j, 0] for column in extras.values())])]
            for j, name in enumerate(sum_names(brain, index))
        ]
        blocks.append(
            markdown_table(["weights into", *value_names(brain, index - 1), *extras], rows)
        )
    for count, section in enumerate(explanation.sections(), 1):
        lines = [line if answers else f"{line.name} = ____________" for line in section.lines()]
        blocks += [f"## {count}. {section.title}", escaped(section.rule)]
        blocks.append("\n".join(f"    {line}" for line in lines))  # as code, names stay text
    return "\n\n".join(blocks) + "\n"


def markdown_table(header: list[str], rows: list[list[str]]) -> str:
    lines = [list(map(escaped, header)), ["---"] * len(header), *(map(escaped, r) for r in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#&~$]", r"\\\g<0>", text)
