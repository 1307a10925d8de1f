"""Writing the brain from the app: as a program, or as a figure."""

from pathlib import Path
from typing import Any

from textual.dom import DOMNode

from gatebrain.brains.brain import Brain
from gatebrain.inspect.figures import kinds
from gatebrain.inspect.figures.subject import Subject
from gatebrain.storage.export_onnx import to_onnx
from gatebrain.storage.export_python import to_python
from gatebrain.ui.flows import ask, tell, write_file
from gatebrain.ui.session import State


async def export(node: DOMNode, brain: Brain) -> None:
    notes: dict[str, str] = {}

    def content(path: Path) -> str | bytes:
        if path.suffix.lower() != ".onnx":
            return to_python(brain)
        data, notes[path.name] = to_onnx(brain)
        return data

    question = "Export this brain to which file? End it in .py or .onnx."
    path = await write_file(node, question, "brain.py", content, ".onnx")
    if path and path.name in notes:
        tell(node, notes[path.name])


async def write_figure(node: DOMNode, state: State, kind: str | None = None, **view: Any) -> None:
    """Without a `kind`, it asks. `view` is the plane or the weights that are on screen."""
    kinds.require_matplotlib()
    kind = kind or await ask(node, "Which figure?", choices=kinds.KINDS, placeholder=None)
    if kind is None:
        return
    notes: list[str] = []

    def content(path: Path) -> bytes:
        from gatebrain.inspect.figures.drawing import figure_of

        kinds.check_ending(path, kind)
        subject = Subject.chosen(state.brain)._replace(timeline=state.timeline, **view)
        figure = figure_of(subject, kind)
        data = figure.as_bytes(path.suffix)
        notes[:] = figure.notes
        return data

    first, *others = endings = kinds.endings_of(kind)
    question = f"Write the figure to which file? End it in {' or '.join(endings)}."
    if await write_file(node, question, f"{kind}{first}", content, *others) and notes:
        tell(node, " ".join(notes))
