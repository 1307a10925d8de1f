"""The app's process: starting it, ending it, and keeping its work if it is ended from outside.

Everything that the app does to the whole process is here. docs/architecture.md has the reasons.
"""

import asyncio
import gc
import os
import sys
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from gatebrain import files
from gatebrain.errors import GatebrainError, printable
from gatebrain.interruption import on_interruption

if TYPE_CHECKING:
    from gatebrain.app.main import Gatebrain
    from gatebrain.ui.session import Session


def run_app(lesson: str | None = None, circuit: str | None = None, **opening: Any) -> None:
    """Run until the user quits, then end the process."""
    sys.setswitchinterval(0.0005)  # so that background work hands the interpreter back promptly
    os.environ.setdefault("TEXTUAL_FPS", "200")  # a change then waits 5 ms to be painted, not 17
    gc.disable()  # the imports below make many objects and no garbage
    from gatebrain.app.main import Gatebrain, open_session

    first_lesson = None
    if lesson is not None:
        from gatebrain.course.staging import checked_lesson

        first_lesson = checked_lesson(lesson)
    session = open_session(**opening)
    if circuit is not None:
        from gatebrain.app.opening import put_on_workbench

        put_on_workbench(files.expand(circuit), session)
    asyncio.run(_run(Gatebrain(session, first_lesson)))


async def _resume_collecting(pilot: object) -> None:
    gc.freeze()  # what start-up made lives for ever, so it need never be scanned
    gc.enable()


async def _run(app: "Gatebrain") -> None:
    loop, signals, report = asyncio.get_running_loop(), [], []

    def leave(number: int) -> None:
        signals.append(number)
        if len(signals) > 1:  # a closing terminal and its shell each send one
            return
        # Here and now: without a terminal, Textual soon blocks for ever on its own output.
        report.extend(keep_unsaved(app.session))
        if not os.isatty(1):  # it has closed, so there is nothing to restore
            os._exit(128 + number)
        loop.call_soon_threadsafe(partial(app.exit, return_code=128 + number))

    with on_interruption(leave):
        try:
            await app.run_async(auto_pilot=_resume_collecting)  # called once the app is up
        finally:
            if app.return_code != 0 and not signals:  # it crashed
                signals.append(0)
                report.extend(keep_unsaved(app.session))
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.writelines(f"{printable(line)}\n" for line in report)
            sys.stderr.flush()
        # Python's own exit waits for background work, and hangs if that is inside BLAS.
        os._exit(app.return_code or 0)


def keep_unsaved(session: "Session") -> list[str]:
    """Save whatever could not quickly be made again, under unused names. Says what it did."""
    from gatebrain.storage import brain_file, folder
    from gatebrain.ui.session import Draft

    drafts = list(session.drafts.items())
    for work in filter(
        session.is_costly_to_lose, [session.work, *session.unsaved_aside, *session.unsaved_in_undo]
    ):
        name = work.name or work.suggested_name
        drafts.append((f"{name}.json", Draft(name, partial(brain_file.dumps, work.brain))))
    report = []
    for name, draft in drafts:
        try:
            path, content = folder.created_folder() / name, draft.content()
            if draft.is_new and not path.exists():  # other designs may know it by this name
                path = files.write(path, content)
            else:
                path = files.write_beside(path, "interrupted", content)
            report.append(f"Unsaved work kept as {path}")
        except GatebrainError as error:
            report.append(f"Error: {error}")
    return report
