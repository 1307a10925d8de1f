"""What the workbench says when it has no question to ask, and what the header says."""

from rich.text import Text

from gatebrain.brains.brain import Brain
from gatebrain.circuits import reports
from gatebrain.circuits.computer.machine import LiveComputer
from gatebrain.circuits.faults import PartFault
from gatebrain.circuits.judging import GUESSES, Judgement
from gatebrain.circuits.model.brain_part import why_no_part
from gatebrain.circuits.model.building import OPEN
from gatebrain.circuits.model.netlist import Instance
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.errors import counted, shortened
from gatebrain.ui.palette import Palette, ink


def without_folder(text: str, bench: Workbench) -> str:
    """A file in the circuit's own folder needs only its name."""
    return text.replace(str(bench.folder / "x")[:-1], "")


def notice(
    bench: Workbench, palette: Palette, judgement: Judgement | None, is_guided: bool
) -> Text:
    """The one thing that most needs saying: a fault, the next step, or how the brain does."""
    live, view = bench.live, bench.view
    if bench.loaded.problem:
        return Text(without_folder(bench.loaded.problem, bench), ink(palette.bad))
    if clashes := [path.name for path in bench.files.clashes]:
        clash = (
            f"Another program has changed {clashes[0]}. When you save (w), you choose what stays."
        )
        return Text(clash, ink(palette.unsure))
    if live.oscillation:
        return Text(live.oscillation, ink(palette.bad))
    text = Text()
    if view.chip.blocks:
        text.append(_diagnosis(bench), ink(palette.muted if live.is_right else palette.bad))
        return text.append(_unfinished_part(bench), ink(palette.unsure))
    if bench.document.is_hdl and not any(view.ports):
        return Text("Press a to add its inputs and outputs, or W to say what it should do.")
    if bench.document.is_hdl and not len(view):
        return Text("Press a to add a gate or a part, and wire it in.")
    if count := _open_pins(bench):
        text.append(f"{counted(count, 'pin')} open, marked ?. ", ink(palette.unsure))
    if loops := live.circuit.wiring.loops:
        text.append(f"A loop feeds back through {loops[0]}. ", ink(palette.unsure))
    wrong_rows = len(judgement.wrong_rows) if judgement else 0
    if judgement and judgement.passes:
        rows = "every row of the sample" if judgement.expected.is_sampled else "every row"
        text.append(f"The design is right in {rows}. ", ink(palette.good, bold=True))
    elif bench.document.is_hdl and not (judgement or count):
        text.append("To test the design, press W. ", ink(palette.text))
    elif wrong_rows and not count:
        doubts = dict(judgement.doubts if judgement else ())
        advice = doubts.get(GUESSES, "Go to one (Tab, Enter), and follow the wires.")
        text.append(
            f"The design is wrong in {counted(wrong_rows, 'row')}. {advice} ", ink(palette.bad)
        )
    # Where something else is amiss, that the brain agrees would pass for praise.
    is_amiss = (bench.document.is_hdl and (count or wrong_rows)) or _unfinished_part(bench)
    if not (is_amiss and live.is_right):
        text.append(_diagnosis(bench), ink(palette.muted if live.is_right else palette.bad))
    text.append(_unfinished_part(bench), ink(palette.unsure))
    if gates_matter(bench) and not bench.gates.learned:
        hint = "" if is_guided else ": space trains it"
        text.append(f" The brain is {bench.gates.state.split()[0]}{hint}.", ink(palette.unsure))
    return text


def gates_matter(bench: Workbench) -> bool:
    """They do not in a circuit that is made of nothing but brains."""
    return bool(bench.circuit.gates or not bench.circuit.brain_parts)


def _unfinished_part(bench: Workbench) -> str:
    for part in bench.circuit.brain_parts:
        if wrong := part.answers.wrong_rows:
            misses = f" {part.name} gets {wrong:,} of its {counted(part.answers.rows, 'row')} wrong"
            if not bench.files.brains.is_present(part.brain):
                return f"{misses}."
            if part.brain.learned:
                return f"{misses}, which were held out of its training."
            return f"{misses}: space trains it."
    return ""


def about_present(bench: Workbench, brain: Brain) -> str:
    """What a brain that was not trained on the six gates can do here."""
    name, text = shortened(brain.table.name, 20), ""
    source = f"the six-gate brain of seed {bench.gates.recipe.seed}"
    if why_no_part(brain.table):
        return f" {name} has no gates, so these are from {source}."
    if not any(bench.files.brains.is_present(part.brain) for part in bench.circuit.brain_parts):
        text = f" To wire in your {name} brain, press a and choose it."
    return text + f" The gates are from {source}." * bool(bench.circuit.gates)


def _diagnosis(bench: Workbench) -> str:
    """It names the part as the picture does."""
    live, fault = bench.live, bench.live.fault
    part = bench.view.index_of(live.circuit.netlist.parts[fault.net]) if fault else None
    if live.is_right or fault is None or part is None or isinstance(live, LiveComputer):
        return reports.diagnosis(live)
    if isinstance(fault, PartFault):
        name = fault.brain.rpartition(".")[0]
        return f"The brain {name} erred in part {part + 1} (✗✗): {fault.mistake}."
    gave = f"its {fault.gate} of {fault.a:.2g} and {fault.b:.2g} gave {fault.gave:.2g}"
    return f"The brain erred in part {part + 1} (✗✗): {gave}."


def _open_pins(bench: Workbench) -> int:
    chip = bench.view.chip
    if OPEN not in chip.parts:
        return 0
    count = 0
    for member in bench.view.members:
        if isinstance(member, Instance):
            pins = member.chip.pins(member.chip.inputs).values()
            count += sum(any(member.pins[net] == OPEN for net in nets) for nets in pins)
        else:
            count += member.sources.count(OPEN)
    grounded = {
        part.net for part in chip.parts.values() if part.kind == "wire" and OPEN in part.sources
    }
    return count + sum(not grounded.isdisjoint(nets) for nets in chip.pins(chip.outputs).values())


def parts_verdict(bench: Workbench, is_training: bool, palette: Palette) -> Text:
    """How many rows of their own tables the parts that are brains get right."""
    if not (parts := bench.circuit.brain_parts):
        return Text()
    rows = sum(part.answers.rows for part in parts)
    wrong = sum(part.answers.wrong_rows for part in parts)
    is_trained = is_training and any(bench.files.brains.is_present(part.brain) for part in parts)
    label = "parts" if parts[1:] else "part"
    words = f"{label} {rows - wrong:,}/{rows:,}" + " training" * is_trained
    return Text.assemble((words, ink(palette.unsure if wrong else palette.good, bold=True)))


def brain_verdict(bench: Workbench, is_training: bool, palette: Palette) -> Text:
    gates = bench.gates
    word = "" if gates.learned else " training" if is_training else f" {gates.state.split()[0]}"
    colour = palette.good if gates.learned else palette.unsure
    return Text.assemble((f"brain {gates.score}{word}", ink(colour, bold=True)))
