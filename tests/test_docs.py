"""Runs the examples of each page in order, in one folder.

A block tagged `sh` holds commands, which must exit 0 unless a comment says otherwise. A block with
a file's name after its language is written to that file.
"""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import HAS_YOSYS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, run):
    text, names = page.read_text(encoding="utf-8"), {}
    if samples := os.environ.get("GATEBRAIN_SAMPLES"):
        shutil.copy(Path(samples, "bench", "c6288.bench"), ".")
    for command in re.findall(r"\| `gatebrain ([^`]+)` \|", text):
        run(*shlex.split(command))
    for language, file, code in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.M | re.S):
        if file:
            Path(file).parent.mkdir(exist_ok=True)
            Path(file).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, names)
        elif "count.v" in code and not HAS_YOSYS:
            continue
        elif language == "sh" and (samples or "c6288" not in code):
            for line in code.replace("\\\n", "").splitlines():
                status = re.search(r"# exits (\d)", line)
                run(*shlex.split(line, comments=True)[1:], status=int(status[1]) if status else 0)
    for target, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert heading in [title.lower().replace(" ", "-") for title in titles]
