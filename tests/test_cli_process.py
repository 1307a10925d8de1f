import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import gatebrain


def process(*arguments, **options):
    return subprocess.run(
        [sys.executable, *arguments],
        capture_output=True,
        stdin=subprocess.DEVNULL,
        encoding="utf-8",
        **options,
    )


@pytest.mark.skipif(not Path("/dev/full").is_char_device(), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["check b --csv", "train", "--help"])
def test_a_full_output_gets_a_message(brain, command):
    brain.save("b")
    with Path("/dev/full").open("w") as full:
        arguments = [sys.executable, "-m", "gatebrain", *command.split()]
        result = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert result.stderr.endswith("Error: Cannot write the output: No space left on device.\n")


def test_without_a_terminal_it_points_to_the_commands():
    result = process("-m", "gatebrain", timeout=60)
    assert result.returncode == 2 and "gatebrain train" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], "numpy textual"),
        (["train", "--help"], "numpy textual"),
        (["train"], "textual onnx lark"),
        (["query", "xor", "1", "0"], "rich"),
    ],
)
def test_commands_import_only_what_they_need(arguments, absent):
    result = process(
        "-X",
        "importtime",
        "-m",
        "gatebrain",
        *arguments,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0 and "click" in imported and not imported & set(absent.split())


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_a_closed_pipe_loses_nothing(folder):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "gatebrain", "train", "--save=b", "--history=h.csv"]
    subprocess.run(command, stdout=writer, stderr=writer)
    os.close(writer)
    assert gatebrain.load("b").learned and Path("h.csv").exists()


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("name", "read_to_the_end"),
    [("SIGINT", True), ("SIGINT", False), ("SIGTERM", True), ("SIGHUP", False)],
)
def test_an_interruption_keeps_the_progress_under_an_unused_name(
    brain, folder, name, read_to_the_end
):
    brain.save("b")
    brain.save("b-interrupted")
    command = [
        sys.executable,
        "-m",
        "gatebrain",
        "train",
        "xor",
        "--hidden=0",
        "--epochs=1000000000",
        "--save=b",
        "--force",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as training:
        training.stderr.readline()
        time.sleep(0.5)
        if not read_to_the_end:  # Ctrl+C also ends whatever the output is piped to
            training.stderr.close()
        training.send_signal(getattr(signal, name))
        if read_to_the_end:
            assert str(folder / "b-interrupted-2.json") in training.stderr.read()
            assert training.wait() == 128 + getattr(signal, name)
    assert gatebrain.load("b-interrupted-2").epochs > 0
    assert gatebrain.load("b").learned and gatebrain.load("b-interrupted").learned
