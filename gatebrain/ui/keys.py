"""Keys that mean the same on every screen, and listing the keys that work now."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from textual.binding import Binding
from textual.screen import Screen

from gatebrain.ui.destinations import DESTINATIONS


def hidden(*bindings: Binding) -> list[Binding]:
    """Keys that work and are in the help, but do not crowd the footer."""
    return [replace(binding, show=False) for binding in bindings]


TRAIN_KEYS = [
    Binding("space", "app.train", "Train", tooltip="Train this brain, or train it further"),
    Binding("space", "app.pause", "Pause"),
]
STEP_KEY = Binding("s", "app.step", "Step", tooltip="Train for one epoch")
RESTART_KEY = Binding("r", "app.restart", "Restart", tooltip="Start again from the same seed")
SPEED_KEYS = [
    Binding("plus,equals_sign", "app.speed(1)", "Speed", key_display="+-", tooltip="Of training"),
    Binding("minus", "app.speed(-1)", "Slower", key_display="-", show=False, tooltip="Of training"),
]
REWIND_KEYS = [
    Binding("comma", "app.wind(-1)", "Rewind", key_display=", .", tooltip="See it earlier"),
    Binding("full_stop", "app.wind(1)", "Wind on", show=False),
    Binding("less_than_sign", "app.rewind_to(0)", "To the start", show=False, tooltip="Epoch 0"),
    Binding(
        "greater_than_sign",
        f"app.rewind_to({2**62})",
        "To the end",
        show=False,
        tooltip="Back to the latest epoch",
    ),
]
NEURON_KEYS = [
    Binding(
        "left_square_bracket",
        "neurons(-1)",
        "Neurons",
        key_display="[ ]",
        tooltip="Start again with one hidden neuron fewer",
    ),
    Binding(
        "right_square_bracket",
        "neurons(1)",
        "Add neuron",
        show=False,
        tooltip="Start again with one more",
    ),
]
UNDO_KEYS = [
    Binding("u", "app.undo", "Undo", tooltip="Bring back the brain before this one"),
    Binding("U,ctrl+y", "app.redo", "Redo", key_display="U", tooltip="Take back an undo"),
]
FIGURE_KEY = Binding(
    "w", "screen.figure", "Figure", tooltip="A figure for a slide: PNG, SVG or PDF"
)
GATES_KEY = Binding(
    "G", "app.to_gates", "To gates", show=False, tooltip="Make a circuit of this brain's answers"
)
TYPE_KEY = Binding("slash", "type", "Type", tooltip="Type in the box")

EVERYWHERE = [
    Binding("question_mark", "help", "Help"),
    Binding("f1", "help", "Help"),  # for when ? would be typed into a box
    Binding("escape", "app.go('menu')", "Menu"),
    Binding("space", "no_training", show=False),
    *hidden(
        *(Binding(d.key, f"app.go('{d.name}')", d.title, tooltip=d.about) for d in DESTINATIONS),
        Binding("ctrl+s", "app.go('save')", "Save"),
        Binding("t", "app.switch_theme", "Theme", tooltip="Switch between dark and light"),
        Binding("q", "app.quit", "Quit"),
    ),
]
_ACTIONS_EVERYWHERE = {binding.action for binding in EVERYWHERE if binding.description}


def is_typing(screen: Screen[Any]) -> bool:
    return screen.focused is not None and screen.focused.check_consume_key("a", "a")


def working_keys(screen: Screen[Any]) -> Iterator[tuple[Binding, Callable[[], Any]]]:
    """The keys that work now, the screen's own first, each with a way to run it."""
    seen = {"type"} if is_typing(screen) else set()
    active = sorted(
        screen.active_bindings.values(), key=lambda key: key.binding.action in _ACTIONS_EVERYWHERE
    )
    for node, binding, enabled, _ in active:
        is_ours = binding.show or binding.tooltip or binding.action in _ACTIONS_EVERYWHERE
        if enabled and is_ours and node is not screen.app and binding.action not in seen:
            seen.add(binding.action)
            yield binding, partial(screen.app.run_action, binding.action, node)
