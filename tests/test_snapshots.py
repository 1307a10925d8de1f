"""A picture of each screen. `pytest --snapshot-update` accepts a change."""

import pytest
from driver import Driver

from gatebrain.app.main import Gatebrain, open_session

# The keys that lead to each screen, and a text that shows once it is complete.
SCREENS = {
    "menu": ("escape", "New to neural networks"),
    "train": ("1", "Press space"),
    "options": ("1 o", "Here, auto is"),
    "query": ("2", "raw output"),
    "network": ("5", "asked for XOR"),
    "numbers": ("5 i", "Without it"),
    "hidden space": ("5 tab", "straight line"),
    "landscape": ("5 tab tab", "downhill"),
    "neurons": ("5 tab tab tab", "Without it"),
    "weights": ("5 tab tab tab tab", "weight from"),
    "backprop": ("5 shift+tab", "z(h1)"),
    "circuits": ("6", "The brain erred"),
    "computer": ("6 c end up up enter", "clock 0"),
    "tables": ("7", "Inputs: op2"),
    "lessons": ("8", "Start here"),
    "a lesson": ("8 enter", "step 1 of 9"),
    "compare": ("9", "Press p"),
}


@pytest.mark.parametrize("screen", SCREENS)
def test_screen(snap_compare, screen):
    async def go_there(pilot):
        user = Driver(pilot)
        await user.press(*SCREENS[screen])
        await user.until(
            lambda: (
                not any(line.strip("│ ").endswith(("  …", "Fires …")) for line in user.lines[3:13])
            )
        )

    assert snap_compare(Gatebrain(open_session()), run_before=go_there)


@pytest.mark.parametrize(
    ("kind", "name"), [("recipe", "xor"), ("table", "iris"), ("table", "wave")]
)
def test_the_network_of_other_tables(snap_compare, kind, name):
    async def go_there(pilot):
        await Driver(pilot).press("5", "Chosen")

    assert snap_compare(Gatebrain(open_session(**{kind: name})), run_before=go_there)
