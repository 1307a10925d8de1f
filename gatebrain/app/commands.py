"""The command palette: the keys that work now, what has no key, and the glossary's words."""

from functools import partial

from gatebrain.app.export import export
from gatebrain.inspect.figures.writing import write_figure
from gatebrain.ui.dialogs import Commands, Glossary
from gatebrain.ui.keys import working_keys
from gatebrain.ui.page import Page


async def choose_command(page: Page) -> None:
    """Ask for a command, and run it. This waits for a dialog, so it must run in a flow."""
    app, meanings, actions = page.app, {}, {}
    for binding, run in working_keys(page):
        meanings[binding.description] = f"{app.get_key_display(binding):6}{binding.tooltip}"
        actions[binding.description] = run
    meanings["Export"] = f"{'':6}Write this brain as Python or ONNX"
    actions["Export"] = lambda: export(app, page.session.brain)
    meanings["Figure"] = f"{'':6}Write a picture of this brain for a slide"
    actions["Figure"] = lambda: write_figure(app, page.session.state)
    if app.current_mode == "circuits":
        from gatebrain.app.to_gates import write_schematic

        meanings["Schematic"] = f"{'':6}Write a picture of this circuit for a slide"
        actions["Schematic"] = partial(write_schematic, page)
    meanings["Glossary"] = f"{'':6}What the technical words mean"
    actions["Glossary"] = lambda: app.push_screen(Glossary())
    name = await app.push_screen_wait(Commands(meanings))
    if name in actions:
        await actions[name]()
    elif name:
        await app.push_screen(Glossary(name))
