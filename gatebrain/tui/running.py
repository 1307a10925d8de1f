"""The app's process: running it, and keeping its work if it is ended from outside."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from gatebrain import files
from gatebrain.errors import GatebrainError, printable
from gatebrain.interruption import on_interruption
from gatebrain.tui.app import Gatebrain
from gatebrain.tui.session import Session


def keep_unsaved(app: Gatebrain) -> list[str]:
    """Save whatever could not quickly be made again, under unused names. Says what it did."""
    from gatebrain.brains import folder, storage

    session, report = app.session, []
    contents: list[tuple[str, Callable[[], str | bytes]]] = []
    for work in filter(session.is_precious, [session.work, *session.unsaved_in_undo]):
        name = work.name or work.suggested_name
        contents.append((f"{name}.json", partial(storage.dumps, work.brain)))
    contents += [(draft.file_name, draft.content) for draft in app.drafts]
    for name, content in contents:
        try:
            path = folder.created_folder() / name
            report.append(
                f"Unsaved work kept as {files.write_beside(path, 'interrupted', content())}"
            )
        except GatebrainError as error:
            report.append(f"Error: {error}")
    return report


def run_app(session: Session) -> None:
    """Run until the user quits, then end the process."""
    app = Gatebrain(session)
    sys.setswitchinterval(0.0005)  # so that background work hands the interpreter back promptly
    signals: list[int] = []
    report: list[str] = []

    def leave(loop: asyncio.AbstractEventLoop, number: int) -> None:
        signals.append(number)
        if len(signals) > 1:  # a closing terminal and its shell each send one
            return
        # Here and now: without a terminal, Textual soon blocks for ever on its own output.
        report.extend(keep_unsaved(app))
        if not os.isatty(1):  # it has closed, so there is nothing to restore
            os._exit(128 + number)
        loop.call_soon_threadsafe(partial(app.exit, return_code=128 + number))

    async def main() -> None:
        with on_interruption(partial(leave, asyncio.get_running_loop())):
            try:
                await app.run_async()
            finally:
                if app.return_code != 0 and not signals:  # it crashed
                    signals.append(0)
                    report.extend(keep_unsaved(app))
            with suppress(OSError):
                sys.stdout.flush()
                sys.stderr.writelines(f"{printable(line)}\n" for line in report)
                sys.stderr.flush()
            # Python's own exit shuts down BLAS's threads, and hangs if background work uses them.
            os._exit(app.return_code or 0)

    asyncio.run(main())
