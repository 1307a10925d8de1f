"""explain and inspect."""

from typing import Any

import click

from gatebrain.cli.common import (
    NEGATIVE_NUMBERS,
    brain_options,
    console,
    force_option,
    get_brain,
    json_option,
    question_of,
    say,
    say_json,
)

NEURONS_SHOWN = 64


@click.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("question", nargs=-1)
@brain_options
@click.option("--worksheet", metavar="F", help="Write it as a Markdown worksheet, with blanks.")
@click.option("--answers", is_flag=True, help="Fill in the worksheet's blanks.")
@force_option
@json_option
def explain(
    question: tuple[str, ...],
    worksheet: str | None,
    answers: bool,
    force: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Work one forward and backward pass, as in `explain xor 1 0`."""
    from gatebrain import api, files
    from gatebrain.inspect.backprop import worksheet as worksheets
    from gatebrain.inspect.backprop.text import section_text
    from gatebrain.ui.palette import TERMINAL

    explanation = api.explain(get_brain(**options), *question_of(question))
    if worksheet is not None:
        text = worksheets.worksheet(explanation, answers)
        say(f"Wrote {files.write(files.destination(worksheet, '.md'), text, force)}")
    elif as_json:
        say_json(explanation.as_json())
    else:
        out = console()
        say(f"{explanation.title}. {explanation.limits}".strip())
        for count, section in enumerate(explanation.sections(), 1):
            out.print(f"\n{count}. {section.title}", style="bold")
            out.print(section_text(section, TERMINAL), soft_wrap=True)


@click.command()
@brain_options
@json_option
def inspect(as_json: bool, **options: Any) -> None:
    """Show what each neuron computes, and the noise margins."""
    from gatebrain.brains.questions import row_text
    from gatebrain.circuits.margin_reports import margins_text, tolerance_sentence
    from gatebrain.circuits.margins import noise_margins, wire_tolerance
    from gatebrain.inspect.neurons import picture as show
    from gatebrain.ui.activity import NeuronActivity, hidden_neurons
    from gatebrain.ui.palette import TERMINAL

    brain = get_brain(**options)
    activity, table = NeuronActivity(brain), brain.table
    neurons = hidden_neurons(brain.network.architecture)
    shown = {neuron.name(brain): neuron for neuron in neurons[:NEURONS_SHOWN]}
    margins = noise_margins(brain) if brain.knows_gates else {}
    tolerance = wire_tolerance(brain) if brain.knows_gates else None
    if as_json:
        say_json(
            {
                "noise_margin": {name: margin.proven for name, margin in margins.items()},
                "wire_noise": tolerance and round(tolerance.noise, 3),
                "hidden_neurons": len(neurons),
                "sampled": activity.is_sample,
                "neurons": [
                    {
                        "name": name,
                        "dead": activity.is_dead(neuron),
                        "fires_on": activity.expression(neuron),
                        "activations": activity.values(neuron).tolist(),
                        "needed_for": [
                            row_text(table, table.inputs[r]) for r in activity.needed_for(neuron)
                        ],
                    }
                    for name, neuron in shown.items()
                ],
            }
        )
        return
    out = console()
    say(f"{table.name}, {brain.shape_text}, {brain.state}. {show.limits_note(activity)}".strip())
    say("Bars show each neuron's value, row by row." if neurons else "It has no hidden neurons.")
    for name, neuron in shown.items():
        out.print(f"\n{name:5}", show.activity_strip(activity, neuron, TERMINAL))
        out.print(show.neuron_role(activity, neuron, TERMINAL))
    if len(neurons) > len(shown):
        say(
            "",
            f"Too many to list: {len(neurons) - len(shown):,} more are in the app.",
        )
    if margins:
        out.print("\nNoise margins.", margins_text(margins, TERMINAL))
        say("", tolerance_sentence(tolerance))
    else:
        say("", "Noise margins are defined for the six gates only.")
