"""Verilog and BLIF. A design means the circuit that Yosys builds from it."""

import re
from collections.abc import Sequence
from pathlib import Path

from gatebrain.circuits.formats.handed_in import notes_on_unused, refuse_namesake
from gatebrain.circuits.formats.verilog import exports
from gatebrain.circuits.formats.verilog.design import modules_of
from gatebrain.circuits.formats.verilog.gates import Chips
from gatebrain.circuits.formats.verilog.operators import check_operators
from gatebrain.circuits.formats.verilog.syntax_tree import Node, modules_in
from gatebrain.circuits.formats.verilog.workshop import open_workshop
from gatebrain.circuits.formats.verilog.yosys import MEGABYTES, SECONDS, Yosys, installed_package
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.errors import GatebrainError, quoted, unknown

# Only a name that the design has, and that is as plain as this, is put into a command.
_PLAIN_NAME = re.compile(r"\w[\w.$-]*", re.ASCII)
_TO_CELLS = (
    "attrmap -remove parallel_case",
    "proc -noopt",
)  # of cases that overlap, the first wins
_TO_OPERATORS = (
    "delete t:$print t:$check",
    "opt_expr -keepdc t:$meminit* %m",  # initial values must be plain numbers
    "memory_collect",
    "write_rtlil operators.il",
    "insbuf",  # so that two assignments to one wire stay apart
    "write_json operators.json",
)
# A module that holds only these is written gate by gate, and is kept as its author wrote it.
_GATE_TYPES = "and or xor xnor not pos logic_and logic_or logic_not mux dff adff ff sop"
_TO_GATES = (
    "read_rtlil operators.il",
    "opt_clean",
    "select -set worded t:$* t:$paramod* %d "
    + "".join(f"t:${name} %d " for name in _GATE_TYPES.split())
    + "t:$*dff %ci1:+[CLK] %ci1:+[Y] t:$*dff %d t:* %i %u %m",  # or it has a gate on a clock
    "memory_map",
    "setundef -zero",
    "opt -noff -keepdc @worded",
    "wreduce -keepdc @worded",
    "techmap t:$sop %n",
    "setundef -zero",
    "opt -noff -keepdc -fine @worded",
    "opt_clean",
    "write_json gates.json",
)
_READ = "read_verilog -defer -nosynthesis -noblackbox"
_IDLE = "an idle output (z) reads as 0."
_REMARKS = {
    r"#\s*[0-9]": "delays are ignored: a gate answers at once.",
    r"full_case|\b(unique|priority)\s+case": "a case that is not listed gives 0.",
    r"translate_off": "the lines from translate_off to translate_on are left out.",
}


def read_with_yosys(paths: Sequence[Path], top: str | None) -> Netlist:
    package = installed_package(paths[0])
    with open_workshop() as workshop:
        yosys = Yosys(package, paths, workshop)
        is_blif = paths[0].suffix.lower() == ".blif"
        reading, top, notes = (_open_blif if is_blif else _open_verilog)(yosys, top)
        yosys.run(*reading, *_TO_OPERATORS)
        yosys.refuse_other_files()
        operators = modules_of(yosys.written("operators.json"))
        notes += check_operators(operators, top, yosys)
        enables = {name: exports.open_enables(module) for name, module in operators.items()}
        yosys.run(*_TO_GATES)
        chips = Chips(modules_of(yosys.written("gates.json")), top, enables, yosys)
        chip = chips.whole()
    if is_blif:  # it declares no vectors, so its nets are grouped by their names
        chip.buses = {name: nets for name, nets in chip.buses.items() if nets[1:]}
    chip.notes += dict.fromkeys([*notes, *chips.notes.values()])
    return chip


def _open_verilog(yosys: Yosys, chosen: str | None) -> tuple[list[str], str, list[str]]:
    """The commands that read it, its top module, and notes."""
    reading, modules = _parse(yosys)
    yosys.refuse_other_files()
    uses = {name: list(module.walk("CELLTYPE")) for name, module in modules.items()}
    designs = {  # a test bench has no ports
        name: {use.name for use in uses[name]} for name in modules if modules[name].has_ports
    }
    first = {name for name in designs if modules[name].place.startswith(yosys.names[0])}
    # A bench's clock generator has a port, but no input.
    first = {name for name in first if modules[name].has_inputs} or first
    top = _chosen_top(designs, chosen, first, yosys.paths[0])
    if chosen is None and (inner := exports.inside_shell(modules[top])) in designs:
        top = chosen = str(inner)
    notes, used = [], [top]
    for name in used:
        notes += _notes_on_values(modules[name], yosys)
        _check_ports(modules[name], modules, yosys)
        for use in uses[name]:
            if use.name not in modules and not _is_optional(modules[name], use):
                cause = f"there is no module {quoted(use.name)}. Give its file too."
                raise yosys.error(use.place, cause)
            if use.name in modules and use.name not in used:
                used.append(use.name)
    notes += _ignored_text(yosys, [modules[name] for name in used])
    notes += _unused_verilog(yosys, modules, used, chosen is not None)
    commands = [reading, _keeping(top, yosys), *_TO_CELLS]
    if not any(note.endswith(_IDLE) for note in notes):  # then no inout is a shared bus
        commands.append("deminout")
    return commands, top, notes


def _parse(yosys: Yosys) -> tuple[str, dict[str, Node]]:
    """The command that reads the files, and their modules.

    Many a .v file holds SystemVerilog, and many another has a wire called `bit` or `logic`.
    """
    failures = []
    for language in ("-sv", ""):
        _refuse_calls_to_c(yosys, language)
        options = f"{_READ} {language}"
        names = " ".join(yosys.names)
        listing = f"{options} -dump_ast1 -no_dump_ptr {names}"
        has_failed, printed = yosys.attempt([listing], SECONDS, MEGABYTES)
        if not has_failed:
            return f"{options} {names}", modules_in(printed)
        failures.append(printed)
    raise yosys.failure(max(failures, key=_how_far))


def _how_far(printed: str) -> tuple[int, int]:
    """How many files Yosys began before its error, and that error's line."""
    line = re.search(r":(\d+): ERROR", printed)
    return printed.count("Executing Verilog"), int(line[1]) if line else 0


def _notes_on_values(module: Node, yosys: Yosys) -> list[str]:
    """A wire is only ever 0 or 1. In the label of a casez, z is a wildcard and not a value."""
    labels = {id(label) for case in module.walk("CONDX", "CONDZ") for label in case.children}
    places: dict[str, str] = {}
    for node in module.walk("CONSTANT", "PRIMITIVE"):
        bits = re.search(r"bits='(.*?)'", node.details) if id(node) not in labels else None
        if (bits and "z" in bits[1]) or re.fullmatch("(buf|not)if[01]", node.name):
            places.setdefault(_IDLE, node.place)
        if bits and "x" in bits[1]:
            places.setdefault("x is taken as 0.", node.place)
    return [str(yosys.error(place, text)) for text, place in places.items()]


def _refuse_calls_to_c(yosys: Yosys, language: str) -> None:
    """Yosys would call any function of the C library for a design, even while it parses.

    Macros can hide the words, so look at each file with its macros spelt out. A syntax error is
    put before it, which stops Yosys once it has printed that.
    """
    for index, name in enumerate(yosys.names):
        if re.search("`|DPI", yosys.written(name)):
            yosys.write("spelt.txt", f')\n`include "{name}"')
            commands = [f"{_READ} {language} {earlier}" for earlier in yosys.names[:index]]
            _, text = yosys.attempt(
                [*commands, f"{_READ} {language} -ppdump spelt.txt"], SECONDS, MEGABYTES
            )
            if re.search('"DPI(-C)?"', text):
                cause = "it imports a C function, with DPI. A design may not run other programs."
                raise GatebrainError(f"{yosys.named[index]}: {cause}")


def _unused_verilog(
    yosys: Yosys, modules: dict[str, Node], used: list[str], is_chosen: bool
) -> list[str]:
    """`used` begins with the top module. A header has no module, and a test bench no ports."""
    notes, needed = [], []
    for path, copy in zip(yosys.named, yosys.names):
        own = [module for module in modules.values() if module.place.startswith(copy)]
        is_header = re.search(
            r"`define|`include|\b(package|typedef|parameter|localparam|function|task)\b",
            yosys.written(copy),
        )
        is_included = any(f'"{copy}"' in yosys.written(other) for other in yosys.names)
        if any(module.name in used for module in own):
            needed.append(path)
        elif own and not any(module.has_ports for module in own):
            refuse_namesake(path, yosys.named)
            notes.append(f"{path} is a test bench, and is not run.")
            needed.append(path)
        elif not own and (is_header or is_included):
            if path.suffix.lower() != ".vh":
                refuse_namesake(path, yosys.named)
            needed.append(path)
    return notes + notes_on_unused(yosys.named, needed, used[0], is_chosen)


def _check_ports(module: Node, modules: dict[str, Node], yosys: Yosys) -> None:
    """Yosys would find these too, but could not say on which line."""
    for cell in module.walk("CELL"):
        if inner := modules.get(next(cell.walk("CELLTYPE")).name):
            ports = [wire.name for wire in inner.children if "port=" in wire.details]
            for pin in cell.walk("ARGUMENT"):
                if pin.name and pin.name not in ports:
                    raise yosys.error(
                        pin.place, f"in {inner.name}: {unknown('port', pin.name, ports)}"
                    )


def _is_optional(module: Node, use: Node) -> bool:
    """Whether a parameter decides if the module is needed at all."""
    choices = module.walk("GENIF", "GENCASE", "GENFOR")
    return any(use is other for choice in choices for other in choice.walk("CELLTYPE"))


def _ignored_text(yosys: Yosys, modules: list[Node]) -> list[str]:
    notes: dict[str, str] = {}
    for module in modules:
        if span := re.fullmatch(r"(file(\d+)\.txt):(\d+)\.\d+-(\d+)\.\d+", module.place):
            lines = yosys.texts[int(span[2])].split("\n")[int(span[3]) - 1 : int(span[4])]
            for number, line in enumerate(lines, int(span[3])):
                for pattern, text in _REMARKS.items():
                    if re.search(pattern, line):
                        notes.setdefault(text, f"{span[1]}:{number}")
    return [str(yosys.error(place, text)) for text, place in notes.items()]


def _open_blif(yosys: Yosys, chosen: str | None) -> tuple[list[str], str, list[str]]:
    reading = [f"read_blif -sop -wideports {name}" for name in yosys.names]
    yosys.run(*reading, "write_json models.json")
    models = modules_of(yosys.written("models.json"))
    designs = {name: {cell.type for cell in model.cells.values()} for name, model in models.items()}
    top = _chosen_top(designs, chosen, set(), yosys.paths[0])
    used = [top]
    for name in used:
        used += (designs[name] & designs.keys()) - set(used)
    needed = [
        path
        for path, copy in zip(yosys.named, yosys.names)
        if set(used) & set(re.findall(r"(?m)^\s*\.model[\s\\]+(\S+)", yosys.written(copy)))
    ]
    notes = notes_on_unused(yosys.named, needed, top, chosen is not None) if yosys.names[1:] else []
    if _outermost(designs) == {top}:  # ABC names a model after its file, with any characters
        return [*reading, "hierarchy -check -auto-top"], top, notes
    return [*reading, _keeping(top, yosys)], top, notes


def _keeping(top: str, yosys: Yosys) -> str:
    """The command that keeps only `top` and what it uses."""
    if not _PLAIN_NAME.fullmatch(top):
        raise yosys.error("", f"rename {quoted(top)}, with only letters, digits and _.")
    return f"hierarchy -check -top {top}"


def _outermost(designs: dict[str, set[str]]) -> set[str]:
    inner = {name for user, used in designs.items() for name in used if name != user}
    return set(designs) - inner or set(designs)


def _chosen_top(designs: dict[str, set[str]], top: str | None, first: set[str], path: Path) -> str:
    """`designs` has the modules that each one uses, and `first` those in the first file."""
    if not designs:
        raise GatebrainError(f"{path} has no module with inputs or outputs.")
    if top is None:
        outer = _outermost(designs)
        choices = (outer, outer & first, outer & {path.stem})
        top = next((min(names) for names in choices if len(names) == 1), None)
        if top is None:
            names = ", ".join(sorted(outer & first or outer)[:12])
            raise GatebrainError(f"{path} has several modules. Choose one with --top: {names}.")
    if top not in designs:
        raise unknown("module", top, designs)
    return top
