"""list and export: the saved brains."""

import click

from gatebrain import files
from gatebrain.app.saved.listing import entry_line, header_line
from gatebrain.cli.common import force_option, get_brain, json_option, say, say_json
from gatebrain.storage.export_onnx import to_onnx
from gatebrain.storage.export_python import to_python
from gatebrain.storage.folder import SavedBrain, brain_folder, entries


@click.command("list")
@json_option
def list_brains(as_json: bool) -> None:
    """List the saved brains."""

    found = list(entries())
    if as_json:
        say_json([_facts(brain) for brain in found])
    elif found:
        width = max(len(entry.name) for entry in found)
        say(f"In {brain_folder()}", header_line(width), *(entry_line(e, width) for e in found))
    else:
        say(f"No saved brains in {brain_folder()}. Make one with: gatebrain train --save NAME")


def _facts(brain: SavedBrain) -> dict[str, object]:
    saved = brain.saved and brain.saved.isoformat()
    return {"brain": brain.name, **brain._asdict(), "path": str(brain.path), "saved": saved}


@click.command()
@click.argument("brain", metavar="B")
@click.option("--to", type=click.Choice(["python", "onnx"], case_sensitive=False), required=True)
@click.option("-o", "--output", metavar="FILE", required=True, help="The file to write.")
@force_option
def export(brain: str, to: str, output: str, force: bool) -> None:
    """Write a brain as plain Python, or as an ONNX model."""

    path = files.destination(output, ".py" if to == "python" else ".onnx")
    files.check_writable(path, force)
    found = get_brain(brain)
    if to == "python":
        say(f"Wrote {files.write(path, to_python(found), force)}")
    else:
        model = to_onnx(found)
        say(f"Wrote {files.write(path, model.data, force)}", model.note)
