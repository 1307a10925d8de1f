"""What can be done to a design, each as a dialogue: adding, changing, renaming and removing."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from string import ascii_lowercase

from gatebrain import files
from gatebrain.circuits.formats.hdl_syntax import Port
from gatebrain.circuits.model.chips import BUS_CHIPS, CHIPS, GATES
from gatebrain.circuits.model.ports import MAX_BUS, parse_settings
from gatebrain.circuits.workbench import family
from gatebrain.circuits.workbench.brain_offers import PRESENT, brains_on_offer, bring_in
from gatebrain.circuits.workbench.browsing import Spot
from gatebrain.circuits.workbench.design import Design, Terminal, checked_name
from gatebrain.circuits.workbench.design_files import designs_folder
from gatebrain.circuits.workbench.questions import Conversation, Dialogue, Offer, Question
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.circuits.workbench.wiring_questions import (
    OUTPUT_NAMES,
    bits_of,
    free_names,
    part_name,
    port_typed,
    rewire,
    width_typed,
    wire_from,
    wire_to,
)
from gatebrain.errors import GatebrainError, counted, unknown
from gatebrain.storage import folder

PINS = ("input", "output")
SIZED = ("Register", "Add", "Inc")  # they have no one-bit form, so their width is always asked
SWAP = "swap"
WIDTHS = [Offer(str(width)) for width in (2, 3, 4, 5, 8, 16, 32)]
_ABOUT = {"DFF": "flip-flop", "Bit": "remembers", "Mux": "selector", "bus": "many bits"}


def new_design(bench: Workbench) -> Dialogue:
    home = bench.folder if bench.document.is_hdl else designs_folder()

    def accept(typed: str) -> None:
        path = file_named(typed, home, ".hdl")
        checked_name(path.stem)
        if bench.files.has(path):
            raise GatebrainError(
                f"There is already a {path.stem}. To open it, press Esc and then c."
            )
        bench.new(path)

    names = (f"Design{number}" for number in range(1, 1000))
    unused = (name for name in names if not bench.files.has(home / f"{name}.hdl"))
    yield Question(
        "Name the new design:", list(map(Offer, islice(unused, 1))), accept, is_open=True
    )


def file_named(typed: str, home: Path, ending: str) -> Path:
    """A bare name is a file in `home`. Anything else is a path."""
    if not (folder.is_path(typed) or typed.lower().endswith(ending)):
        return home / f"{folder.checked_name(typed)}{ending}"
    path = files.destination(typed, ending).with_suffix(ending).absolute()
    files.check_writable(path, overwrite=True)
    return path


def add(bench: Workbench) -> Dialogue:
    bench.require_readable()
    kind = yield Question("Add:", _on_offer(bench, PINS), partial(_kind_named, bench, PINS))
    width = 1
    if kind == "bus":
        kinds = [*PINS, *BUS_CHIPS]
        kind = yield Question("Add, for many bits at once:", list(map(Offer, kinds)), one_of(kinds))
        width = yield Question("How many bits?", WIDTHS, _bus_width, is_open=True)
    elif kind in SIZED and kind not in (*family.own_chips(bench), *brains_on_offer(bench)):
        width = yield Question("How many bits?", WIDTHS, _bus_width, is_open=True)
    if kind in PINS:
        yield from _add_ports(bench, kind == "input", width)
        return
    with bench.editing() as design:
        part = design.add_part(kind if width == 1 else f"{kind}{width}")
    bench.choose(Spot("part", part))
    for sink in design.sinks_of(part):
        yield from wire_from(bench, sink)
    for source in design.sources_of(part):
        yield from wire_to(bench, source, only_open=True)


def _on_offer(bench: Workbench, pins: Sequence[str] = ()) -> list[Offer]:
    own = family.own_chips(bench)
    sized = [*SIZED, "bus"] if pins else []
    brains = {name: offer.about for name, offer in brains_on_offer(bench).items()}
    # Whoever has just trained a brain on a table of their own has likely come to wire it in.
    present = bench.files.brains.present
    is_wanted = present and not present.brain.knows_gates
    first = [name for name, about in brains.items() if is_wanted and about == PRESENT]
    words = dict.fromkeys([*pins, *GATES, *own, *first, *sized, *CHIPS, *brains])
    about = _ABOUT | brains | dict.fromkeys(own, "yours")
    return [Offer(word, about.get(word, "")) for word in words]


def _kind_named(bench: Workbench, pins: Sequence[str], typed: str) -> str:
    """One of those on offer, or a built-in chip with a width, as in mux8."""
    if brain := brains_on_offer(bench).get(typed):
        bring_in(bench, typed, brain)
    if typed in (offer.word for offer in _on_offer(bench, pins)):
        return typed
    name, width = re.split(r"(?=\d*$)", typed, maxsplit=1)
    chip = next((known + width for known in BUS_CHIPS if known.lower() == name.lower()), typed)
    bench.design().chip_named(chip)
    return chip


def _add_ports(bench: Workbench, is_input: bool, width: int = 1) -> Dialogue:
    def accept(typed: str) -> None:
        with bench.editing() as design:
            first = len(design.inputs if is_input else design.outputs)
            for word in re.findall(r"[^\s,;]+", re.sub(r"\s+\[", "[", typed)):
                design.add_port(port_typed(word, width), is_input)
        bench.choose(Spot("input" if is_input else "output", first))

    side = "input" if is_input else "output"
    hint = " (or several, as in a b c; n[4] has 4 bits)" if width == 1 else ""
    offers = free_names(bench.design(), ascii_lowercase if is_input else OUTPUT_NAMES)
    yield Question(f"Name the {side}{hint}:", offers, accept, is_open=True)


def _bus_width(typed: str) -> int:
    if not 2 <= width_typed(typed) <= MAX_BUS:
        raise GatebrainError(f"A bus has 2 to {MAX_BUS:,} bits.")
    return width_typed(typed)


def one_of(words: list[str]) -> Callable[[str], str]:
    def accept(typed: str) -> str:
        if typed not in words:
            raise unknown("choice", typed, words)
        return typed

    return accept


def _chosen_pin(bench: Workbench, design: Design) -> Terminal:
    kind, number = bench.chosen
    pins = design.sources_of(None) if kind == "input" else design.sinks_of(None)
    if number >= len(pins):
        raise GatebrainError("There is nothing here yet. Press a to add something.")
    return pins[number]


def change(bench: Workbench) -> Dialogue:
    """Wire the chosen output, or one of the chosen part's pins."""
    design, (kind, part) = bench.design(), bench.chosen
    if kind != "part":
        pin = _chosen_pin(bench, design)
        yield from wire_to(bench, pin) if kind == "input" else rewire(bench, pin)
        return
    fed = design.feeders()
    sinks = sorted(design.sinks_of(part), key=lambda pin: (*pin[:2], pin.bits[-1]) in fed)
    pins = {pin.pin: pin for pin in (*sinks, *design.sources_of(part))}
    offers = [Offer(name, "", pin) for name, pin in pins.items()]
    offers.append(Offer(SWAP, "for another part"))

    def accept(typed: str) -> tuple[str, Terminal | None]:
        name, bracket, bits = typed.partition("[")
        name = one_of([*pins, SWAP])(name)
        return name, bits_of(pins[name], bits) if bracket and pins.get(name) in sinks else None

    name, some = yield Question(f"Wire which pin of {part_name(design, part)}?", offers, accept)
    if some:
        yield from wire_from(bench, some)
    elif name in pins:
        yield from wire_pin(bench, part, name)
    else:
        chip = yield Question("Swap it for:", _on_offer(bench), partial(_kind_named, bench, ()))
        with bench.editing() as design:
            design.swap_part(part, chip)


def wire_pin(bench: Workbench, part: int, name: str) -> Dialogue:
    design = bench.design()
    for pin in design.sinks_of(part):
        if pin.pin == name:
            yield from rewire(bench, pin)
    for pin in design.sources_of(part):
        if pin.pin == name:
            yield from wire_to(bench, pin)


def rename(bench: Workbench) -> Dialogue:
    """A pin, or the wire that a part's output drives."""
    design, (kind, part) = bench.design(), bench.chosen
    if kind != "part":
        pin = _chosen_pin(bench, design)
        old = Port(pin.pin, len(pin.bits))
        text = f"Rename {old} to (n[4] would have 4 bits):"
        offers = free_names(design, OUTPUT_NAMES if kind == "output" else ())
        offers += [
            Offer(f"{old.name}[{width}]") for width in (1, 2, 4, 8, 16) if width != old.width
        ]
        yield Question(
            text, offers, lambda t: change_port(bench, old, port_typed(t, old.width)), pin, True
        )
        return
    sources = {pin.pin: pin for pin in design.sources_of(part)}
    name = next(iter(sources), None)
    if len(sources) > 1:
        offers = [Offer(name, "", pin) for name, pin in sources.items()]
        name = yield Question("Name the wire from which pin?", offers, one_of(list(sources)))
    if name is None:
        raise GatebrainError("This part has no output, and so no wire to name.")

    def accept(typed: str) -> None:
        with bench.editing() as design:
            design.name_wire(sources[name], typed)

    text = f"Name the wire from {part_name(design, part)}:"
    yield Question(text, free_names(design, "pqrst"), accept, sources[name], is_open=True)


def remove(bench: Workbench) -> None:
    design, (kind, number) = bench.design(), bench.chosen
    if kind == "part":
        with bench.editing() as design:
            design.remove_part(number)
    else:
        pin = _chosen_pin(bench, design)
        change_port(bench, Port(pin.pin, len(pin.bits)), None)


def change_port(bench: Workbench, old: Port, new: Port | None) -> None:
    with bench.editing(family.users_after_pin_change(bench, old, new)) as design:
        design.change_port(old.name, new)


def set_inputs(bench: Workbench, bus: str = "") -> Dialogue:
    """Any of them, or just one bus."""
    groups = bench.circuit.input_groups
    offers: list[Offer] = []
    example = ", ".join(f"{name}=1" for name in list(groups)[:2])
    text = f"Set inputs, as in {example}:"
    if bus:
        now, values = bench.live.reading(groups[bus])[1], 2 ** len(groups[bus])
        words = [(now + 1) % values, (now - 1) % values, 0, values - 1, *range(min(values, 16))]
        offers = [Offer(str(value)) for value in dict.fromkeys(words)]
        text = f"Set {bus}, which has {counted(len(groups[bus]), 'bit')}, to:"

    def accept(typed: str) -> None:
        bench.live.set(
            parse_settings([typed if "=" in typed or not bus else f"{bus}={typed}"], groups)
        )

    yield Question(text, offers, accept, is_open=True)


def offer_at(bench: Workbench, talk: Conversation, spot: Spot, pin: str) -> str | None:
    """The answer that a click on the picture stands for, if any."""
    part = spot.number if spot.kind == "part" else None
    if part is None:
        pin = bench.view.ports[spot.kind == "output"][spot.number].name
    offers = talk.question.offers if talk.question else ()
    there = [offer for offer in offers if offer.pin and offer.pin.part == part]
    exact = [offer for offer in there if offer.pin and offer.pin.pin == pin]
    found = exact or (there if part is not None else [])
    return found[0].word if found else None
