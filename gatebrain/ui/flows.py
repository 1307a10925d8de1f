"""Steps that wait for the user or for slow work: asking, confirming and writing files.

The dialogs are imported when they are first needed, so that the first frame comes sooner.
"""

from asyncio import to_thread
from collections.abc import Awaitable, Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

from textual.dom import DOMNode

from gatebrain import files
from gatebrain.errors import AlreadyExists, GatebrainError


def flow(steps: Callable[..., Awaitable[object]]) -> Callable[..., None]:
    """Make a method run as one of Textual's workers, in which bad input becomes a message."""

    @wraps(steps)
    def start(node: DOMNode, *arguments: Any) -> None:
        async def guarded() -> None:
            try:
                await steps(node, *arguments)
            except GatebrainError as error:
                complain(node, str(error))

        node.run_worker(guarded)  # type: ignore[arg-type]

    return start


def tell(node: DOMNode, message: str, seconds: float = 4) -> None:
    node.app.notify(message, markup=False, timeout=seconds)


def complain(node: DOMNode, message: str) -> None:
    node.app.notify(message, severity="error", markup=False, timeout=10)


async def confirm(node: DOMNode, question: str, verb: str) -> bool:
    from gatebrain.ui.dialogs import Confirm

    return bool(await node.app.push_screen_wait(Confirm(question, verb)))


async def ask(
    node: DOMNode, question: str, accept: Callable[[str], Any] = str, **details: Any
) -> Any:
    """What `accept` makes of the answer, or None if the user cancels."""
    from gatebrain.ui.dialogs import Ask

    return await node.app.push_screen_wait(Ask(question, accept, **details))


async def write_asking(node: DOMNode, path: Path, write: Callable[[bool], Path]) -> Path | None:
    """Call `write(overwrite)`, asking first if it would replace a file."""
    try:
        return await to_thread(write, False)
    except AlreadyExists:
        question = f"{path.name} already exists in {path.absolute().parent}."
        if await confirm(node, question, "Replace it"):
            return await to_thread(write, True)
    return None


async def write_file(
    node: DOMNode, question: str, name: str, content: Callable[[Path], str | bytes], *endings: str
) -> Path | None:
    """Ask for a file's name, and write there. It may end as `name` does, or in `endings`."""

    def prepare(typed: str) -> tuple[Path, str | bytes]:
        path = files.destination(typed, Path(name).suffix, *endings)
        files.check_writable(path, overwrite=True)
        return path, content(path)

    answer = await ask(node, question, prepare, value=name, paths=True)
    if answer is None:
        return None
    path, data = answer
    written = await write_asking(node, path, partial(files.write, path, data))
    if written:
        tell(node, f"Wrote {written}")
    return written
