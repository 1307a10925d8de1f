"""Ports and buses: bus A is the nets A0, A1, ..., least significant first."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from gatebrain.errors import GatebrainError, counted, quoted, unknown

Groups = dict[str, tuple[str, ...]]  # a bus's name, or a lone net's, to its nets
MAX_BUS = 4096


def group_ports(nets: Sequence[str], named: Mapping[str, tuple[str, ...]]) -> Groups:
    """`nets` in order, gathered into buses: those `named`, and those that their names spell out."""
    own = set(nets)
    buses = {name: bits for name, bits in named.items() if own.issuperset(bits)}
    claimed = {net for bits in buses.values() for net in bits}
    numbered: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for net in nets:
        match = re.fullmatch(r"(.*[^\d\[])(?:(\d{1,4})|\[(\d{1,4})\])", net)
        if match and net not in claimed:
            numbered[match[1]].append((int(match[2] or match[3]), net))
    for name, members in numbered.items():
        indices, bits = zip(*sorted(members))
        if (
            name not in own
            and name not in buses
            and indices == tuple(range(min(len(bits), MAX_BUS)))
        ):
            buses[name] = bits
    bus_of = {net: name for name, bits in buses.items() for net in bits}
    return {bus_of.get(net, net): buses[bus_of[net]] if net in bus_of else (net,) for net in nets}


def parse_bus(text: str, ports: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """A bus from "P=N1..N9,N12", where a range runs through the ports in the file's order."""
    name, equals, members = text.partition("=")
    if not equals or not name.strip() or name.strip() in ports:
        raise GatebrainError(f"Write a bus like A=N1..N8, with a new name, not {quoted(text)}.")
    nets: list[str] = []
    for item in members.split(","):
        ends = [end.strip() for end in item.split("..", 1)]
        for end in ends:
            if end not in ports:
                raise unknown("port", end, ports)
        first, last = ports.index(ends[0]), ports.index(ends[-1])
        nets += ports[first : last + 1] if first <= last else ports[last : first + 1][::-1]
    if len(nets) > MAX_BUS:
        raise GatebrainError(f"A bus is limited to {MAX_BUS} nets.")
    return name.strip(), tuple(nets)


def parse_settings(texts: Iterable[str], groups: Groups) -> dict[str, int]:
    """A bit for each net that texts such as "A=13, Cin=1" set."""
    targets = {net: (net,) for nets in groups.values() for net in nets} | groups
    bits: dict[str, int] = {}
    for item in re.findall(r"[^\s,;]+", re.sub(r"\s*=\s*", "=", " ".join(texts))):
        name, equals, value = item.partition("=")
        if not equals:
            raise GatebrainError(
                f"Write an input like {next(iter(groups), 'A')}=1, not {quoted(item)}."
            )
        matches = [name] if name in targets else [t for t in targets if t.lower() == name.lower()]
        if len(matches) != 1:
            raise unknown("input", name, groups)
        nets = targets[matches[0]]
        try:
            number = int(value, 0 if value[1:2].isalpha() else 10)
        except ValueError:
            number = -1
        if not 0 <= number < 2 ** len(nets):
            raise GatebrainError(
                f"{matches[0]} has {counted(len(nets), 'bit')}, so it takes 0 to "
                f"{2 ** len(nets) - 1}, not {quoted(value)}."
            )
        bits |= {net: number >> place & 1 for place, net in enumerate(nets)}
    return bits


def numbers(groups: Groups, bits: Mapping[str, int]) -> dict[str, int]:
    return {
        name: sum(int(bits[net]) << place for place, net in enumerate(nets))
        for name, nets in groups.items()
    }
