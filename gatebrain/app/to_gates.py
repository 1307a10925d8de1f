"""Between the workbench and the other screens: making gates of a table, and drawing them."""

from asyncio import to_thread
from pathlib import Path

from gatebrain.brains.brain import Brain
from gatebrain.circuits.workbench.from_table import design_for
from gatebrain.circuits.workbench.screen import CircuitsPage
from gatebrain.inspect.figures import kinds
from gatebrain.tables.table import Table
from gatebrain.ui.flows import tell, write_file
from gatebrain.ui.page import Page


async def take_to_workbench(page: Page, what: Table | Brain) -> None:
    app = page.app
    notice = page.set_timer(0.5, lambda: tell(app, "Looking for a small circuit…"))
    try:
        chip, target = await to_thread(design_for, what)
    finally:
        notice.stop()
    if app.screen is not page:
        tell(app, "No design was made, since you left that screen.")
        return
    await app.run_action("go('circuits')")
    if isinstance(app.screen, CircuitsPage):
        origin = "the brain's answers" if isinstance(what, Brain) else "the table"
        app.screen.start_design(chip, target, origin)


async def write_schematic(page: Page) -> None:
    assert isinstance(page, CircuitsPage)
    kinds.require_matplotlib()
    from gatebrain.circuits.figure import schematic_figure

    page.bench.require_readable()
    figure = await to_thread(schematic_figure, page.bench.circuit, page.bench.view)

    def content(path: Path) -> bytes:
        kinds.check_ending(path, "schematic")
        return figure.as_bytes(path.suffix)

    first, *others = kinds.STILL_ENDINGS
    question = f"Write the schematic to which file? End it in {' or '.join(kinds.STILL_ENDINGS)}."
    if await write_file(page, question, f"schematic{first}", content, *others) and figure.notes:
        tell(page, " ".join(figure.notes))
