"""Opening the options over a screen, and doing what was chosen there."""

from asyncio import to_thread
from functools import partial

from gatebrain.app.train.options import Options
from gatebrain.recipe import Recipe, TableSource
from gatebrain.recipe_file import recipe_text
from gatebrain.tables.writing import to_csv
from gatebrain.ui.flows import write_file
from gatebrain.ui.page import Page, Restart
from gatebrain.ui.work import Work


async def choose_options(page: Page) -> None:
    session = page.session
    session.set_training(False)
    scene, prompt = page.scene, session.prompt
    first, task = (scene.option, prompt.text) if scene and prompt else ("", "")
    chosen = await page.app.push_screen_wait(Options(session.brain, first, task))
    if chosen is None:
        return
    work, table = session.work, session.brain.table
    if chosen.action == "keep":
        session.restart(await to_thread(work.with_recipe, table, chosen.recipe))
        return
    if chosen.action == "write":
        await _write_recipe(page, chosen.recipe)
    if chosen.action == "restart" or chosen.recipe != session.brain.recipe:
        page.post_message(Restart(await to_thread(Work.fresh, table, chosen.recipe)))


async def _write_recipe(page: Page, recipe: Recipe) -> None:
    table = page.brain.table
    source = TableSource("gates") if page.brain.knows_gates else table.source
    if source is None:
        question = "A recipe names its table, and this one has no file yet. Write the table where?"
        if not (path := await write_file(page, question, "table.csv", lambda _: to_csv(table))):
            return
        source = TableSource(str(path))
    content = partial(recipe_text, recipe, source)
    await write_file(page, "Write the recipe to which file?", "recipe.json", content)
