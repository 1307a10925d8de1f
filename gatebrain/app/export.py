"""Exporting the brain from the app, as a Python program or an ONNX model."""

from pathlib import Path

from textual.dom import DOMNode

from gatebrain.brains.brain import Brain
from gatebrain.storage.export_onnx import to_onnx
from gatebrain.storage.export_python import to_python
from gatebrain.ui.flows import tell, write_file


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
