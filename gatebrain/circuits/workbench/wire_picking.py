"""The question of which wire the waveform is to show, or to show no longer."""

from gatebrain.circuits.model.netlist import Instance
from gatebrain.circuits.waves.signals import pick_named, port_signals, signal_of, wires_of
from gatebrain.circuits.workbench.design import Terminal
from gatebrain.circuits.workbench.questions import Dialogue, Offer, Question
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.errors import GatebrainError, counted, printable

MOST_OFFERED = 300  # any other can be typed


def watch_wire(bench: Workbench) -> Dialogue:
    """A wire that is already watched is taken away."""
    circuit, path = bench.circuit, bench.view.place.path
    inside = tuple(
        member.name
        for view, part in zip(bench.views, bench.inside)
        if isinstance(member := view.members[part], Instance)
    )
    signals = [(signal_of(circuit, pick), pick) for pick in bench.watched]
    watched = [signal.name for signal, _ in signals if signal]

    def accept(typed: str) -> None:
        if typed.startswith("/"):  # from the outermost chip
            pick = pick_named(circuit, typed[1:])
        else:
            pick = pick_named(circuit, typed, inside)
        signal = signal_of(circuit, pick)
        others = [other for its_signal, other in signals if its_signal != signal]
        if len(others) < len(signals):
            bench.watched = others
        elif signal in port_signals(circuit):
            raise GatebrainError(f"{typed} is a port, so it is always there.")
        else:
            bench.watched = [pick, *others]

    offers = {offer.word: offer for offer in _wires_on_show(bench)}
    for name in watched:
        word = name.removeprefix(path) if name.startswith(path) else f"/{name}"
        offers[word] = offers.get(word, Offer(word))._replace(about="stop watching")
    yield Question("Watch which wire? A[0] is one bit of a bus:", list(offers.values()), accept)


def _wires_on_show(bench: Workbench) -> list[Offer]:
    """Those that the chosen part drives come first, and then those that it reads."""
    view, ports = bench.view, set(port_signals(bench.circuit))
    is_at_part = bench.chosen.kind == "part" and len(view) > 0
    makers: dict[str, tuple[str, Terminal]] = {}
    for part in {*range(min(len(view), MOST_OFFERED)), *[bench.chosen.number] * is_at_part}:
        block = view.block(part)
        for pin in block.outputs:
            maker = f"{block.title} {part + 1}", Terminal(part, pin.name, range(len(pin.nets)))
            makers |= dict.fromkeys(pin.nets, maker)
    driven: set[str] = set()
    read: set[str] = set()
    if is_at_part:
        block = view.block(bench.chosen.number)
        driven = {net for pin in block.outputs for net in pin.nets}
        read = {net for pin in block.inputs for net in pin.nets}
    wires = [
        (name, tuple(map(view.place.flat, nets))) for name, (nets, _) in wires_of(view.chip).items()
    ]
    wires = [wire for wire in wires if (view.place.path + wire[0], wire[1]) not in ports]
    wires.sort(key=lambda wire: (driven.isdisjoint(wire[1]), read.isdisjoint(wire[1])))
    offers = []
    for name, nets in wires[:MOST_OFFERED]:
        title, terminal = makers.get(nets[0], ("", None))
        about = [printable(title), counted(len(nets), "bit") if nets[1:] else ""]
        offers.append(Offer(name, ", ".join(filter(None, about)), terminal))
    return offers
