"""A circuit as it is written down: ISCAS .bench text, or Boolean expressions."""

import re
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from gatebrain.errors import GatebrainError, counted, error_at, printable, quoted, unknown

MAX_GATES = 1_000_000

KINDS = ("and", "or", "nand", "nor", "xor", "xnor", "not", "buf", "dff", "vdd", "gnd")
_OTHER_KINDS = {"buff": "buf", "nxor": "xnor", "inv": "not"}
_FIXED_INPUTS = {"not": 1, "buf": 1, "dff": 1, "vdd": 0, "gnd": 0}

_NET = r"[^\s(),=#]+"
_PORT = re.compile(rf"(input|output)\s*\(\s*({_NET})\s*\)", re.IGNORECASE)
# `output(a, b) = ...` is an expression that declares its inputs.
_BENCH_LINE = re.compile(
    r"^[ \t]*(input|output)\s*\((?![^()\n]*\)[ \t]*:?=)", re.IGNORECASE | re.MULTILINE
)
_PART = re.compile(rf"({_NET})\s*=\s*(\w+)\s*(?:\(\s*((?:{_NET}(?:\s*,\s*{_NET})*)?)\s*\))?")


class Part(NamedTuple):
    """One gate or flip-flop, as the file gives it."""

    net: str  # the net that it drives
    kind: str
    sources: tuple[str, ...]
    line: int


class Netlist(NamedTuple):
    """A circuit as it is written: ports and parts, by name."""

    source: str
    inputs: dict[str, int]  # each port's line
    outputs: dict[str, int]
    parts: dict[str, Part]


def parse_netlist(text: str, source: str) -> Netlist:
    if _BENCH_LINE.search(text):
        return _checked(_parse_bench(text, source))
    return _from_expressions(text, source)


def too_many_gates(source: str) -> GatebrainError:
    return GatebrainError(f"{source} is past the limit of {MAX_GATES:,} two-input gates.")


def _parse_bench(text: str, source: str) -> Netlist:
    text = re.sub("#.*|```.*", "", text)
    if text.count("=") > MAX_GATES:
        raise too_many_gates(source)
    netlist = Netlist(source, {}, {}, {})
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip()):
            continue
        line = line if line.isprintable() else printable(" ".join(line.split()))
        if match := _PART.fullmatch(line):
            _claim(netlist, match[1], number)
            netlist.parts[match[1]] = _part(match, source, number)
        elif (match := _PORT.fullmatch(line)) is None:
            cause = f"{quoted(line)} is not INPUT(a), OUTPUT(y) or y = GATE(a, b)."
            raise error_at(source, number, cause)
        elif match[1].lower() == "input":
            _claim(netlist, match[2], number)
            netlist.inputs[match[2]] = number
        elif netlist.outputs.setdefault(match[2], number) != number:
            raise error_at(source, number, f"{quoted(match[2])} is already an output.")
    return netlist


def _claim(netlist: Netlist, net: str, line: int) -> None:
    if net in netlist.parts or net in netlist.inputs:
        first = netlist.inputs.get(net) or netlist.parts[net].line
        raise error_at(
            netlist.source, line, f"{quoted(net)} is driven twice: also on line {first}."
        )


def _part(match: re.Match[str], source: str, line: int) -> Part:
    kind = match[2].lower()
    kind = _OTHER_KINDS.get(kind, kind)
    if kind not in KINDS:
        raise error_at(source, line, str(unknown("gate", match[2], map(str.upper, KINDS))))
    sources = tuple((match[3] or "").replace(",", " ").split())
    needed = _FIXED_INPUTS.get(kind)
    if len(sources) < 2 if needed is None else len(sources) != needed:
        wanted = "at least 2 inputs" if needed is None else counted(needed, "input")
        raise error_at(source, line, f"{kind.upper()} needs {wanted}, but has {len(sources)}.")
    return Part(match[1], kind, sources, line)


def _checked(netlist: Netlist) -> Netlist:
    uses: list[tuple[Sequence[str], int]] = [(p.sources, p.line) for p in netlist.parts.values()]
    for nets, line in uses + [([net], line) for net, line in netlist.outputs.items()]:
        for net in nets:
            if net not in netlist.parts and net not in netlist.inputs:
                cause = f"{quoted(net)} is not driven: it is no INPUT, and no gate makes it."
                raise error_at(netlist.source, line, cause)
    if not netlist.outputs:
        raise GatebrainError(f"{netlist.source} has no OUTPUT line.")
    return netlist


def _from_expressions(text: str, source: str) -> Netlist:
    from gatebrain.tables.expressions import parse

    expressions = parse(text, source)
    taken = {*expressions.inputs, *expressions.outputs}
    fresh = (name for number in count(1) if (name := f"n{number}") not in taken)
    made: list[tuple[str, str, tuple[str, ...]]] = []

    def gate(kind: str, *sources: str) -> str:
        made.append((next(fresh), kind, sources))
        return made[-1][0]

    renamed: dict[str, str] = {}
    ports = {name: name for name in expressions.inputs}
    for name, net in expressions.evaluate(ports, lambda bit: gate("vdd" if bit else "gnd"), gate):
        renamed[gate("buf", net) if net in ports or net in renamed else net] = name
    parts = [
        Part(renamed.get(net, net), kind, tuple(renamed.get(s, s) for s in sources), 1)
        for net, kind, sources in made
    ]
    inputs, outputs = dict.fromkeys(expressions.inputs, 1), dict.fromkeys(expressions.outputs, 1)
    return Netlist(source, inputs, outputs, {part.net: part for part in parts})
