"""Writing a circuit to files for other tools: nand2tetris HDL, or Verilog."""

from pathlib import Path

from gatebrain import files
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.formats.hdl_writing import chip_name, hdl_texts
from gatebrain.circuits.formats.verilog_writing import verilog_text
from gatebrain.circuits.targets import chips_in, origin
from gatebrain.errors import GatebrainError, quoted

ENDINGS = {"hdl": (".hdl",), "verilog": (".v", ".sv")}


def texts_of(circuit: Circuit, language: str, name: str) -> dict[str, str]:
    """Each file's text, by its name without the ending. The circuit's own comes first."""
    if parts := circuit.brain_parts:
        raise GatebrainError(
            f"{circuit.name} uses the brain {parts[0].path.name}, which other tools cannot run. "
            "Write that as gates first, with --brain and --to hdl, and use those in its place."
        )
    if language == "hdl":
        return hdl_texts(circuit.top.chip, name, for_course=True)
    return {name: verilog_text(circuit.netlist, circuit.input_groups, circuit.output_groups, name)}


def only_text(circuit: Circuit, language: str) -> str:
    text, *parts = texts_of(circuit, language, chip_name(circuit.name)).values()
    if parts:
        raise GatebrainError(f"{circuit.name}'s parts need files of their own. Add -o FILE.")
    return text


def write_circuit(circuit: Circuit, language: str, path: Path, overwrite: bool) -> list[Path]:
    """A design's own parts go beside it. If one file cannot be written, none is."""
    if language == "hdl" and (path.suffix != ".hdl" or chip_name(path.stem) != path.stem):
        raise GatebrainError(
            f"Cannot write {quoted(path.name)}: a chip's file has the chip's name, which is one "
            f"word, as in {chip_name(path.stem)}.hdl."
        )
    texts = {path.with_stem(n): text for n, text in texts_of(circuit, language, path.stem).items()}
    own_files = set(map(origin, chips_in(circuit.top.chip)))
    for each in texts:
        if each.resolve() in own_files:
            raise GatebrainError(f"{each} is one of the circuit's own files. Write it elsewhere.")
        files.check_writable(each, overwrite)
    return [files.write(each, text, overwrite) for each, text in texts.items()]
