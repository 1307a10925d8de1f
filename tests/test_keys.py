import asyncio
from collections import defaultdict
from importlib import import_module
from pkgutil import walk_packages

import pytest
from driver import opened

import gatebrain
from gatebrain.ui.background import give_way
from gatebrain.ui.dialogs import Dialog

# The labels that one key may have. Each set is one meaning, in different places.
ONE_MEANING = [
    {"Train", "Pause"},
    {"Run", "Stop"},
    {"Options", "Settings", "Program"},
    {"Gate", "Slice"},
    {"Inside", "Details", "Numbers", "Pictures"},
    {"Restart", "From step 1"},
    {"Find net", "Find failure"},
    {"Figure", "Write", "Write file", "Save"},
    {"New", "New seed"},
    {"Edit", "Edit name", "Edit role"},
    {"Up", "Up the side"},
]


def test_a_letter_or_space_means_one_thing_on_every_screen():
    labels = defaultdict(set)
    for found in walk_packages(gatebrain.__path__, "gatebrain."):
        if found.name.endswith("__main__"):
            continue
        for kind in vars(import_module(found.name)).values():
            is_ours = isinstance(kind, type) and kind.__module__ == found.name
            if is_ours and not issubclass(kind, Dialog) and kind.__name__ != "Dropdown":
                for binding in vars(kind).get("BINDINGS", ()):
                    for key in binding.key.split(",") if binding.description else ():
                        labels[key].add(binding.description)
    assert labels["space"] == {"Train", "Pause"}
    for key in "abAB":  # in Query, these are the inputs' own names
        labels[key].discard(f"Flip {key.upper()}")
    for key, names in labels.items():
        if len(key) == 1 and len(names) > 1:
            assert any(names <= meaning for meaning in ONE_MEANING), (key, names)


async def test_space_starts_nothing_where_the_brain_cannot_be_seen():
    async with opened() as user:
        for screen in ("escape", "4", "7", "8", "9"):
            await user.press(screen)
            before = user.app.screen
            await user.press("space", "Space trains the brain in Train")
            assert user.app.screen is before and not user.session.is_training


@pytest.mark.parametrize("table", ["gates", "iris"])
async def test_a_footer_has_at_most_two_lines_and_always_offers_help(table):
    async with opened(table=table) as user:
        await user.press("1 s s r s u")  # so that undo and rewinding are on offer too
        for keys in ("1", "2", "4", "5", "i", *["tab"] * 5, "6", "i", "7", "8", "9"):
            await user.press(keys)
            await user.until(lambda: "esc Menu" in user.lines[-1])  # once it is laid out
            footer = user.app.screen.query_one("#footer")
            assert footer.virtual_size.height <= 2
            assert "? Help" in "".join(user.lines[-2:])


async def test_giving_way_sets_no_timer(monkeypatch):
    """Windows would round each one up to 15.6 ms, and training would all but stop."""
    monkeypatch.setattr(asyncio.get_running_loop(), "call_at", None)
    await give_way()
    monkeypatch.undo()
