"""The lists that the workbench offers: circuits to open, and ways to join the gates."""

from collections.abc import Collection

from gatebrain import files
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.reading import ABOUT
from gatebrain.circuits.workbench.design_files import DesignFiles, designs_folder, recent_files
from gatebrain.errors import GatebrainError, printable

MODES = {"digital": "round every gate's output", "analog": "pass raw outputs on"} | {
    f"{noise}": f"analog, with noise within ±{noise} on every wire" for noise in (0.1, 0.25, 0.4)
}


def circuits_on_offer(store: DesignFiles) -> tuple[dict[str, str], dict[str, str]]:
    """A line about each, by its name, and the files' paths. The user's latest come first."""
    about, paths = {}, {}
    unsaved = store.unsaved[::-1]
    for path in dict.fromkeys([*unsaved, *recent_files(), *store.chips_in(designs_folder())]):
        is_own = path.parent == designs_folder()
        name = printable(path.stem if is_own and path.suffix == ".hdl" else path.name)
        if name in about or name in ABOUT:
            name = printable(f"{path.parent.name}/{path.name}")
        about[name] = "yours" if is_own else printable(f"in {path.parent}")
        about[name] += ", not saved" * (path in unsaved)
        paths[name] = str(path)
    return about | ABOUT, paths


def completed(typed: str, names: Collection[str]) -> str:
    """The name on offer that was typed in any case, or the only one that begins so."""
    begun = [name for name in names if name.lower().startswith(typed.lower())]
    whole = [name for name in begun if name.lower() == typed.lower()]
    if typed in names or files.is_file(files.expand(typed)):
        return typed
    return (whole or begun)[0] if whole or len(begun) == 1 else typed


def parse_mode(typed: str) -> Mode:
    if typed in ("digital", "analog"):
        return Mode(analog=typed == "analog")
    try:
        return Mode.of(True, float(typed), 0)
    except ValueError:
        raise GatebrainError("The noise must be a number from 0 to 1.") from None
