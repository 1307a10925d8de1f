"""circuit --to and -o: writing a circuit as HDL, as Verilog or as a figure."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from gatebrain import api, files
from gatebrain.circuits.model.ports import parse_bus
from gatebrain.circuits.reading import open_or_make
from gatebrain.circuits.writing import ENDINGS, only_text, write_circuit
from gatebrain.cli.common import get_brain, given, note
from gatebrain.errors import GatebrainError, counted, quoted
from gatebrain.inspect.figures import STILL_ENDINGS
from gatebrain.recipe import READING_CHOICES

_FOR_WRITING = ("names", "top", "buses", "to", "output", "force", "brain", *READING_CHOICES)


def write_out(
    names: tuple[str, ...],
    top: str | None,
    buses: tuple[str, ...],
    language: str | None,
    output: str | None,
    force: bool,
    options: dict[str, Any],
) -> None:
    _refuse_other_options()
    reading = given({key: options[key] for key in READING_CHOICES})
    if bool(names) == bool(options["brain"]) or (not names and (reading or top)):
        raise GatebrainError("Name one thing to write: a circuit, a table, or just a --brain.")
    language = language or _language_of(Path(output or ""))
    path = None
    if output is not None:
        path = files.destination(output, *(ENDINGS[language] if language else STILL_ENDINGS))
        files.check_writable(path, force)
    circuit = open_or_make(names or get_brain(options["brain"]), top, **reading)
    circuit.name_buses(dict(parse_bus(text, circuit.inputs + circuit.outputs) for text in buses))
    for text in circuit.notes:
        note(f"Note: {text}")
    if path is None:
        click.echo(only_text(circuit, language), nl=False)
    elif language:
        first, *parts = write_circuit(circuit, language, path, force)
        beside = f", and beside it {', '.join(part.name for part in parts)}" * bool(parts)
        note(f"Wrote {first}{beside}. {circuit.name} has {counted(circuit.gates, 'gate')}.")
    else:
        figure = api.plot(circuit)
        note(f"Wrote {files.write(path, figure.as_bytes(path.suffix), force)}")
        for text in figure.notes:
            note(text)


def _language_of(path: Path) -> str:
    """Empty for a figure."""
    for language, endings in (ENDINGS | {"": STILL_ENDINGS}).items():
        if path.suffix.lower() in endings:
            return language
    raise GatebrainError(
        f"Cannot write {quoted(path.name)}: end its name in .hdl, .v, .png, .svg or .pdf."
    )


def _refuse_other_options() -> None:
    """Nothing is run, so they would be dropped unseen."""
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if is_given and option.name not in _FOR_WRITING:
            raise GatebrainError(f"Writing a circuit does not run it: leave out {option.opts[0]}.")
