import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gatebrain

SAYS_WHEN_TRAINING = """
import sys
from gatebrain.cli import main
from gatebrain.training.run import Run

def first_step(run, *arguments, step=Run.step):
    Run.step = step
    step(run, *arguments)
    print("training", file=sys.stderr, flush=True)

Run.step = first_step
main()
"""


def process(*arguments, **options):
    return subprocess.run(
        [sys.executable, *arguments],
        capture_output=True,
        stdin=subprocess.DEVNULL,
        encoding="utf-8",
        **options,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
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
        (["--help"], "textual"),
        (["train", "--help"], "textual"),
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


def test_only_files_names_are_expanded(brain):
    for name in ("a1b", "x.json", "y[1].json"):
        brain.save(Path(name).with_suffix(".json"))
    Path("a1b").touch()
    for expression in ("~a & b", "a*b"):
        assert "2 inputs" in process("-m", "gatebrain", "table", expression).stdout
    assert process("-m", "gatebrain", "check", "*.json").stdout.count("24/24") == 3
    assert process("-m", "gatebrain", "check", "y[1]*").stdout.count("24/24") == 1


def test_a_closed_pipe_ends_the_command_quietly_and_loses_nothing(folder):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "gatebrain", "train", "--save=b", "--history=h.csv"]
    subprocess.run(command, stdout=writer, stderr=writer)
    result = subprocess.run([*command[:3], "table", "gates"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")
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
        "-c",
        SAYS_WHEN_TRAINING,
        "train",
        "xor",
        "--hidden=0",
        "--epochs=1000000000",
        "--save=b",
        "--force",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as training:
        while training.stderr.readline() not in ("training\n", ""):
            pass
        if not read_to_the_end:  # Ctrl+C also ends whatever the output is piped to
            training.stderr.close()
        training.send_signal(getattr(signal, name))
        if read_to_the_end:
            assert str(folder / "b-interrupted-2.json") in training.stderr.read()
            assert training.wait() == 128 + getattr(signal, name)
    assert gatebrain.load("b-interrupted-2").epochs > 0
    assert gatebrain.load("b").learned and gatebrain.load("b-interrupted").learned
