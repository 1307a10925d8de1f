"""Random keys, clicks and resizes. GATEBRAIN_SHAKE=50000 runs it at length."""

import os
import random
from itertools import cycle
from math import inf
from pathlib import Path

import pytest
from conftest import write
from driver import opened
from textual import events

KEYS = [
    *"123456789123456789abcdefklmnorstuvwxyqy0?+-=,[].<>ghjzpLiiKEMNPXYZaaRUW",
    *["enter", "escape", "space", "tab", "up", "down", "left", "right", "slash"] * 4,
    *"shift+tab home end pageup pagedown backspace ctrl+s ctrl+o ctrl+p f1".split(),  # noqa: SIM905
]
SIZES = [(80, 24), (80, 24), (140, 45), (1, 1), (20, 6), (45, 50), (220, 10)]
STARTS = [
    {},
    {"table": "iris"},
    {"recipe": "perceptron"},
    {"table": "y = !a"},
    {"recipe": "unseen-gate"},
    {"table": str(Path(__file__).parent / "fixtures" / "awkward" / "gaps_and_words.csv")},
    {"table": str(Path(__file__).parent / "fixtures" / "awkward" / "quantity.csv")},
]

# Chance alone would seldom get this deep, so it is led here from time to time.
SCENES = [
    "1",
    [*"6ccomputer", "enter", "p"],
    ["5", "tab", "tab"],
    [*"6cChip.hdl", "enter", "right", "i", "enter"],
    [*"6n", "enter", *"Wadder", "enter", *"aFull", "enter"],
    ["8", "enter"],
    "9p",
    "7",
    [*"6ccomputer", "enter", "i", "i", "i"],
    "2",
]


@pytest.mark.parametrize("seed", range(len(STARTS)))
async def test_no_sequence_of_events_crashes_the_app(seed, monkeypatch, brain):
    rng, seen = random.Random(seed), set()
    scenes = cycle(SCENES[seed:] + SCENES[:seed])
    brain.save("b")
    write(
        Chip_hdl="CHIP Chip { IN a[16], load; OUT out[16], odd; PARTS: "
        "Xor(a=load, b=a[0], out=odd);"
        "Add16(a=a, b=old, out=sum); Register(in=sum, load=load, out=old, out=out); }"
    )
    if seed == 1:
        monkeypatch.setenv("NO_COLOR", "1")
    async with opened(**STARTS[seed]) as user:
        app = user.app
        monkeypatch.setattr(app, "exit", lambda *arguments, **options: None)
        app.session.chosen_speed = rng.choice([None, inf])
        events_wanted = int(os.environ.get("GATEBRAIN_SHAKE", 560)) // len(STARTS)
        for count in range(events_wanted):
            if count % max(16, min(100, events_wanted // 20)) == 0:
                await user.keys(*["escape"] * 3, *next(scenes))
            chance = rng.random()
            if chance < 0.03:
                await user.pilot.resize_terminal(*rng.choice(SIZES))
            elif chance < 0.2:
                x, y = rng.randrange(app.size.width), rng.randrange(app.size.height)
                for kind in (events.MouseMove, events.MouseDown, events.MouseUp):
                    app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
            else:
                key = rng.choice(KEYS)
                # A / typed into a box could start a path outside the test's own folder.
                prompt = getattr(app.screen, "prompt", None)
                is_typed = hasattr(app.focused, "cursor_position") or (
                    prompt and prompt.conversation
                )
                if key != "slash" or not is_typed:
                    app.simulate_key(key)
            if rng.random() < 0.7:  # otherwise the next event arrives before this one is handled
                await user.pilot.pause(0)
            seen.add(app.current_mode)
            assert app.is_running and app.return_code is None
        monkeypatch.undo()
    assert len(seen) >= 3
