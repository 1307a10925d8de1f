"""The installed app, in a real pseudo-terminal."""

import os
import signal
import sysconfig
import time
from contextlib import suppress
from pathlib import Path

import pexpect
import pyte
import pytest

import gatebrain

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX pseudo-terminal")

LEAVE_ALTERNATE_SCREEN, SHOW_CURSOR = b"\x1b[?1049l", b"\x1b[?25h"


class Terminal:
    def __init__(self, *arguments):
        script = str(Path(sysconfig.get_path("scripts")) / "gatebrain")
        self.app = pexpect.spawn(script, list(arguments), dimensions=(24, 80))
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.press("", "Query gates")

    def press(self, keys, expected):
        self.app.send(keys)
        deadline = time.monotonic() + 60
        while expected not in "".join(self.screen.display):
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            with suppress(pexpect.TIMEOUT):
                self.stream.feed(self.app.read_nonblocking(2**16, 0.05))

    def exit_status(self):
        last = self.app.read()
        assert LEAVE_ALTERNATE_SCREEN in last and SHOW_CURSOR in last and b"Traceback" not in last
        return self.app.wait()


def test_train_save_and_quit(brain):
    terminal = Terminal()
    terminal.press("1", "Press space")
    terminal.press("++++ ", "Learned in")
    terminal.press(
        "2/nand 1 1\r", "bits         0     1     1     1     1"
    )  # typed ahead, in one burst
    terminal.press("6", "full-adder")
    terminal.press("c", "Which circuit")
    terminal.press("multiplier:3\r", "─ multiplier:3")  # the list had the cursor
    terminal.press("3", "Save this brain as")
    terminal.press("real\r", "Saved")
    terminal.app.send("q")
    assert terminal.exit_status() == 0
    assert gatebrain.load("real").query("xor", 1, 0) == brain.query("xor", 1, 0)


@pytest.mark.parametrize("by_signal", [False, True])
def test_leaving_mid_training_restores_the_terminal(by_signal):
    terminal = Terminal("app", "--table", "random:16")
    terminal.press("1", "Press space")
    terminal.press(" ", "unsaved")
    if by_signal:
        terminal.app.kill(signal.SIGTERM)
    else:
        terminal.press("q", "Quit anyway")
        terminal.app.send("y")
    assert terminal.exit_status() == (128 + signal.SIGTERM if by_signal else 0)


@pytest.mark.parametrize("ending", ["terminate", "close"])
def test_training_that_no_recipe_remakes_survives_the_terminal(half_trained, folder, ending):
    half_trained.save("h")
    half_trained.save("h-interrupted")
    terminal = Terminal("app", "--brain", "h")
    terminal.press("1sss", "epoch 11 ")
    if ending == "close":
        terminal.app.ptyproc.fileobj.close()
        assert terminal.app.wait() == 128 + signal.SIGHUP
    else:
        terminal.app.kill(signal.SIGTERM)
        assert terminal.exit_status() == 128 + signal.SIGTERM
    assert gatebrain.load("h-interrupted-2").epochs == 11 and len(list(folder.iterdir())) == 3


def test_training_that_its_recipe_remakes_leaves_no_file(folder):
    terminal = Terminal()
    terminal.press("1sss", "epoch 3 ")
    terminal.app.kill(signal.SIGHUP)
    assert terminal.exit_status() == 128 + signal.SIGHUP and not folder.exists()


def test_an_edit_that_only_undo_holds_survives_the_terminal(brain, folder):
    brain.save("b")
    terminal = Terminal("app", "--brain", "b")
    terminal.press("5", "Chosen")
    terminal.press("x", "unsaved")
    terminal.press("1r", "Restart anyway")
    terminal.press("y", "untrained")
    terminal.app.kill(signal.SIGHUP)
    assert terminal.exit_status() == 128 + signal.SIGHUP
    assert not gatebrain.load("b-interrupted").network.layers[1].weights[0, 0]
