"""Writing a figure from the app: asking which one, and where."""

from pathlib import Path
from typing import Any

from textual.dom import DOMNode

from gatebrain.inspect.figures import kinds
from gatebrain.inspect.figures.subject import Subject
from gatebrain.ui.flows import ask, tell, write_file
from gatebrain.ui.session import State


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
