"""Time every feature beside its peer, and print the rows that docs/performance.md chooses from.

pip install -e ".[dev,peers]"
python benchmarks/run.py [SECTION ...]
"""

import compileall
import os
import sys
import tempfile
from pathlib import Path

# One thread for everyone. This must come before the numerical libraries load.
os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"

import clocking
import handling
import learning
import rules
import screens
from measuring import HEADER

import gatebrain

SECTIONS = {
    "training": [learning.training, learning.tables],
    "sweeps": [learning.sweeps],
    "answers": [learning.predictions, handling.analysis],
    "files": [handling.reading, handling.saved_brains],
    "rules": [rules.shortest],
    "classroom": [handling.classroom],
    "circuits": [handling.circuits, clocking.digital, clocking.hack, clocking.analog],
    "app": [screens.first_frame, screens.training, screens.settings, screens.other_screens],
    "workbench": [screens.workbench],
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        compileall.compile_dir(Path(gatebrain.__file__).parent, quiet=1)  # as an install does
        os.chdir(folder)
        os.environ["GATEBRAIN_DIR"] = f"{folder}/brains"
        for name in sys.argv[1:] or SECTIONS:
            print(f"\n### {name.capitalize()}\n\n{HEADER}")
            for benchmark in SECTIONS[name]:
                for row in benchmark():
                    print(row, flush=True)
