"""A picture of each screen. `pytest --snapshot-update` accepts a change."""

import pytest
from driver import Driver

from gatebrain.tui.app import Gatebrain
from gatebrain.tui.session import Session

# The keys that lead to each screen, and a text that shows once it is complete.
SCREENS = {
    "menu": ("escape", "Query gates"),
    "train": ("1", "Press space"),
    "options": ("1 o", "Here, auto is"),
    "query": ("2", "raw output"),
    "network": ("5", "Without it"),
    "neurons": ("5 tab", "Without it"),
    "weights": ("5 tab tab", "Weight from"),
    "surfaces": ("5 tab tab tab", "Filled"),
    "backprop": ("5 tab tab tab tab", "a(B)"),
    "circuits": ("6", "First gate at fault"),
    "tables": ("7", "Inputs: op2"),
    "lessons": ("8", "What to watch"),
    "compare": ("9", "Press space"),
}


@pytest.mark.parametrize("screen", SCREENS)
def test_screen(snap_compare, screen):
    async def go_there(pilot):
        user = Driver(pilot)
        await user.press(*SCREENS[screen])
        await user.until(
            lambda: not any(line.strip("│ ").endswith(" …") for line in user.lines[3:13])
        )

    assert snap_compare(Gatebrain(Session.opening()), run_before=go_there)
