"""Which ready-made parts a design rests on, by what they are and not by what it calls them."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.judging import judge
from gatebrain.circuits.model.chips import CHIPS, GATES, built_in_chip
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.circuits.targets import CircuitTarget
from gatebrain.errors import GatebrainError, unknown

Parts = frozenset[str]
_NAMES = {kind: name for name, kind in GATES.items()} | {"mux": "Mux"}
BRAIN = "Brain"  # in a list of parts, any brain
_GIVEN = ("Nand", "DFF")  # the course builds all else from these, and these from nothing


def parse_parts(text: str) -> Parts:
    spellings, parts = {name.lower(): name for name in CHIPS}, set()
    for word in text.replace(",", " ").split() or [""]:
        if word.lower() == BRAIN.lower():
            parts.add(BRAIN)
        elif chip := built_in_chip(spellings.get(word.lower(), word)):
            parts.add(chip.name)
        else:
            raise unknown("part", word, [*CHIPS, BRAIN])
    return frozenset(parts)


def not_allowed(top: Netlist, allowed: Parts | None, wanted: str, is_hdl: bool) -> list[str]:
    """Without a list, any part is allowed but one that is the whole answer, such as `wanted`."""
    if not top.source:
        return [f"BUILTIN {top.name}"]
    if allowed is not None:
        return sorted(_ready_made(top, lambda chip: _stands_for(chip, allowed)).keys() - allowed)
    if not is_hdl:  # its operators are the language's own
        return []
    used = _ready_made(top, lambda chip: False)
    answers = (wanted.lower(), top.name.lower())
    return sorted(
        name for name in used if name.lower() in answers or (used.total() == 1 and _fits(name, top))
    )


def _ready_made(top: Netlist, is_accepted: Callable[[Netlist], bool]) -> Counter[str]:
    """How often each gate and built-in chip is used, in the design and in its own chips."""

    @cache
    def inside(chip: Netlist) -> Counter[str]:
        used = Counter(_NAMES[part.kind] for part in chip.parts.values() if part.kind in _NAMES)
        for inner, times in Counter(use.chip for use in chip.instances.values()).items():
            is_whole = not inner.source or is_accepted(inner)
            whole = {BRAIN if inner.brain else inner.name: 1}  # And.json is no And gate
            for name, count in (whole if is_whole else inside(inner)).items():
                used[name] += count * times
        return used

    return inside(top)


def _fits(name: str, top: Netlist) -> bool:
    """Whether a design of this one part only wraps it."""
    chip = built_in_chip(name)
    sizes = len(top.inputs), len(top.outputs)
    return chip is not None and (len(chip.inputs), len(chip.outputs)) == sizes


def _stands_for(own: Netlist, allowed: Parts) -> bool:
    """Last week's And.hdl, made of Nand, is an And, but only if it has its pins and acts as one."""
    return own.name in allowed and own.name not in _GIVEN and acts_as_named(own)


def acts_as_named(own: Netlist) -> bool:
    """Whether a student's chip does what the built-in one of its name does."""
    real = built_in_chip(own.name)
    if real is None or own.buses != real.buses:
        return False
    try:
        circuit = Circuit(own)
        return judge(circuit, CircuitTarget(Circuit(real)).expected(circuit)).passes
    except GatebrainError:
        return False
