"""Files, quick commands, analysis and circuits."""

import os
import re
import shutil
import subprocess
from functools import partial
from pathlib import Path
from statistics import median

import alu_class
import numpy as np
import peers
from measuring import SAMPLES, call, command, python, sample

import gatebrain
from gatebrain.tables.gates import GATE_NAMES


def reading():
    rng = np.random.default_rng(5)
    for inputs in (16, 20):
        keys = rng.permutation(2**inputs)[:, None] >> np.arange(inputs) & 1
        bits = np.hstack([keys, rng.integers(0, 2, (len(keys), 1))])
        np.savetxt("bits.csv", bits, "%d", ",")
        loadtxt = partial(np.loadtxt, "bits.csv", delimiter=",")
        names = ["bits.csv"]
        for kind in ("pla", "logisim") if inputs == 16 else ():
            names.append(f"bits.{kind}")
            python("-m", "gatebrain", "table", "bits.csv", "--to", kind, "-o", names[-1])
        for name in names:
            feature = f"Read {len(bits):,} rows of {name.replace('.', ', ')}"
            yield call(
                feature, partial(gatebrain.read_table, name), "`loadtxt`", loadtxt, 1 / 3, repeats=3
            )
        yield command(
            f"`table --to pla`, {len(bits):,} rows", "table", "bits.csv", "--to", "pla", repeats=1
        )
    np.savetxt(
        "real.csv", np.c_[rng.normal(size=(2**16, 8)), rng.integers(0, 2, 2**16)], "%.5g", ","
    )
    loadtxt = partial(np.loadtxt, "real.csv", delimiter=",")
    yield call(
        "Read 65,536 rows of measurements",
        partial(gatebrain.read_table, "real.csv"),
        "`loadtxt`",
        loadtxt,
        1 / 3,
    )


def fill_folder(count):
    """Make the folder of saved brains hold `count` of them."""
    folder = Path(os.environ["GATEBRAIN_DIR"])
    shutil.rmtree(folder, ignore_errors=True)
    first = gatebrain.train().save("b")
    return [first, *(shutil.copy(first, folder / f"b{n}.json") for n in range(1, count))]


def saved_brains():
    for count in (100, 1000):
        paths, brain = fill_folder(count), gatebrain.train()
        yield call(
            f"Save {count:,} brains",
            lambda b=brain, ps=paths: [b.save(p, True) for p in ps],
            repeats=1,
        )
        yield call(
            f"Load {count:,} brains",
            lambda ps=paths: [gatebrain.load(p).epochs for p in ps],
            repeats=3,
        )
        yield command(f"`list` {count:,} brains", "list", repeats=3)
        yield command(
            f"`check` {count:,} brains", "check", *paths, "--table", "gates", "--csv", repeats=3
        )
    numpy = ("-c", "import numpy")
    yield command(
        "`query`",
        "query",
        "xor",
        1,
        0,
        "--brain",
        "b",
        peer="`import numpy`",
        against=numpy,
        goal=0.5,
        repeats=21,
    )
    yield command("`--help`", "--help")
    for count in (10**5, 10**6):
        np.savetxt("rows.csv", np.random.default_rng(0).integers(0, 2, (count, 5)), "%d", ",")
        yield command(
            f"`query --file`, {count:,} rows",
            "query",
            "--brain",
            "b",
            "--file",
            "rows.csv",
            repeats=3,
        )


def analysis():
    for hidden in (10, 100):
        brain = gatebrain.train(hidden=hidden)
        brain.save("b", overwrite=True)
        shape = brain.shape_text
        yield call(f"Prove six margins, {shape}", partial(gatebrain.noise_margins, brain))
        yield command(f"`inspect`, {shape}", "inspect", "--brain", "b", repeats=3)
        yield command(f"`explain`, {shape}", "explain", "xor", 1, 0, "--brain", "b", repeats=3)
        yield command(
            f"`export --to python`, {shape}",
            "export",
            "b",
            "--to",
            "python",
            "-o",
            "b.py",
            "--force",
            repeats=3,
        )


def classroom():
    gatebrain.train().save("b", overwrite=True)
    for kind, ending in (("surface", "png"), ("training", "gif")):
        arguments = ("plot", kind, "--brain", "b", "-o", f"f.{ending}", "--force")
        yield command(f"`plot {kind}`", *arguments, repeats=1)
    for count in (30, 300):
        arguments = ("homework", "--students", count, "-o", "week", "--force")
        yield command(f"`homework` for {count} students", *arguments, repeats=1)
    paths = fill_folder(1000)
    Path("roster.csv").write_text("brain,table\n" + "".join(f"{path},gates\n" for path in paths))
    yield command("`check --roster`, 1,000 brains", "check", "--roster", "roster.csv", repeats=1)
    alus = alu_class.write_class(100)
    alu_class.write_answers("ALU.cmp")
    yield command(
        "`check` 100 students' ALUs, 13 chips each",
        *("check", *alus, "--against", "ALU.cmp", "--parts", "Nand", "--csv"),
        peer="`circuit` on one",
        against=("-m", "gatebrain", "circuit", alus[0], "--against", "ALU.cmp"),
        goal=1 / 30,
        repeats=3,
    )


def as_bench(circuit):
    """A combinational circuit's two-input gates, in the format that ABC reads."""
    wiring, names = circuit.wiring, {gate.opcode: name for name, gate in GATE_NAMES.items()}
    lines = [f"INPUT(w{2 + n})" for n in range(wiring.inputs)]
    lines += [f"OUTPUT(w{wire})" for wire in wiring.outputs]
    for wire, (opcode, a, b, _) in enumerate(wiring.operations, wiring.first_gate):
        lines.append(f"w{wire} = {names[opcode].upper()}(w{a}, w{b})")
    return "\n".join(lines) + "\n"


def abc_seconds(path):
    script = f"read_bench {path}; strash; time; sim -m -F 1 -W 32768; time"
    printed = subprocess.run(["berkeley-abc", "-q", script], capture_output=True, text=True).stdout
    return float(re.search(r"Time = *([\d.]+)", printed)[1])


def circuits():
    brain, rng = gatebrain.train(recipe="robust"), np.random.default_rng(0)
    brain.save("robust", overwrite=True)
    Path("multiplier-48.bench").write_text(as_bench(gatebrain.read_circuit("multiplier:48")))
    for path in [*([sample("bench/c6288.bench")] if SAMPLES else []), Path("multiplier-48.bench")]:
        circuit = gatebrain.read_circuit(path)
        name = f"`{path.stem}` ({len(circuit.wiring.operations):,} gates)"
        rows = rng.integers(0, 2, (2**20, len(circuit.inputs)), np.uint8)
        row = call(f"Digital {name}, 2^20 vectors", partial(circuit.run, brain, rows))
        if shutil.which("berkeley-abc"):
            row = row._replace(
                peer="ABC `sim`", peer_seconds=median(abc_seconds(path) for _ in range(5)), goal=1
            )
        yield row
        few, torch = rows[:4096], peers.torch_analog(circuit, brain)
        assert np.array_equal(torch(few), circuit.run(brain, few, analog=True))
        yield call(
            f"Analog {name}, 4,096 vectors",
            partial(circuit.run, brain, few, True),
            "PyTorch",
            partial(torch, few),
            2,
            repeats=3,
        )
        yield command(
            f"`circuit --check` {name}", "circuit", path, "--check", "--brain", "robust", repeats=3
        )
