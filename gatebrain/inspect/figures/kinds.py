"""The kinds of figure and their files' endings, which are known without matplotlib."""

from importlib.util import find_spec
from pathlib import Path

from gatebrain.errors import GatebrainError, quoted, unknown
from gatebrain.inspect.views import VIEWS

KINDS = {
    "error": "the error after each epoch",
    "surface": "its answers over two inputs, or on a Karnaugh map",
    **{view.name: view.figure for view in VIEWS if view.figure},
    "training": "an animation of the whole run",
}
STILL_ENDINGS = (".png", ".svg", ".pdf")
NOT_IN_PAIRS = {
    "landscape": "each lies in the plane of its own run, so two cannot share axes",
    "training": "an animation follows one run",
}


def endings_of(kind: str) -> tuple[str, ...]:
    return (".gif",) if kind == "training" else STILL_ENDINGS


def kind_named(name: str) -> str:
    kind = str(name).lower().replace("_", "-").replace(" ", "-")
    if kind not in KINDS:
        raise unknown("figure", name, KINDS)
    return kind


def check_pair(kind: str, brains: int) -> None:
    if brains != 2:
        raise GatebrainError(f"A figure holds one brain, or two side by side, not {brains}.")
    if kind in NOT_IN_PAIRS:
        raise GatebrainError(f"The {kind} figure takes one brain: {NOT_IN_PAIRS[kind]}.")


def require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise GatebrainError(
            "Figures need matplotlib, which is gatebrain's extra [plot]: pip install matplotlib"
        )


def check_ending(path: Path, kind: str) -> None:
    """The ending chooses the format, so a figure's name must have one."""
    if path.suffix.lower() not in endings_of(kind):
        endings = " or ".join(endings_of(kind))
        raise GatebrainError(f"Cannot write {quoted(path.name)}: end its name in {endings}.")
