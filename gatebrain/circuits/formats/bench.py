"""Circuits typed as text: ISCAS .bench, or Boolean expressions."""

import re
from collections.abc import Sequence
from itertools import count

from gatebrain.circuits.model.netlist import MAX_GATES, Netlist, Primitive, too_many_gates
from gatebrain.errors import GatebrainError, counted, error_at, printable, quoted, unknown

MAX_LUT_INPUTS = 16

KINDS = ("and", "or", "nand", "nor", "xor", "xnor", "not", "buf", "mux", "dff", "vdd", "gnd")
_OTHER_KINDS = {"buff": "buf", "nxor": "xnor", "inv": "not"}
_FIXED_INPUTS = {"not": 1, "buf": 1, "mux": 3, "dff": 1, "vdd": 0, "gnd": 0}

_NET = r"[^\s(),=#]+"
_PORT = re.compile(rf"(input|output)\s*\(\s*({_NET})\s*\)", re.IGNORECASE)
# `output(a, b) = ...` is an expression that declares its inputs.
_BENCH_LINE = re.compile(
    r"^[ \t]*(input|output)\s*\((?![^()\n]*\)[ \t]*:?=)", re.IGNORECASE | re.MULTILINE
)
_PART = re.compile(
    rf"(?P<net>{_NET})\s*=\s*(?:(?i:lut)\s+0[xX](?P<table>[0-9a-fA-F]+)|(?P<kind>\w+))\s*"
    rf"(?:\(\s*(?P<sources>(?:{_NET}(?:\s*,\s*{_NET})*)?)\s*\))?"
)


def is_bench(text: str) -> bool:
    return _BENCH_LINE.search(text) is not None


def parse_netlist(text: str, source: str) -> Netlist:
    if is_bench(text):
        return _checked(_parse_bench(text, source))
    return _from_expressions(text, source)


def _parse_bench(text: str, source: str) -> Netlist:
    text = re.sub("#.*|```.*", "", text)
    if text.count("=") > MAX_GATES:
        raise too_many_gates(source)
    netlist = Netlist(source)
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip()):
            continue
        line = line if line.isprintable() else printable(" ".join(line.split()))
        if match := _PART.fullmatch(line):
            net, sources = match["net"], tuple((match["sources"] or "").replace(",", " ").split())
            _claim(netlist, net, number)
            if match["table"]:
                _LookUp(netlist, net, sources, number).build(int(match["table"], 16))
            else:
                netlist.parts[net] = _part(net, match["kind"], sources, source, number)
        elif (match := _PORT.fullmatch(line)) is None:
            cause = f"{quoted(line)} is not INPUT(a), OUTPUT(y) or y = GATE(a, b)."
            raise error_at(source, number, cause)
        elif match[1].lower() == "input":
            _claim(netlist, match[2], number)
            netlist.inputs[match[2]] = number
        else:
            netlist.outputs.setdefault(match[2], number)  # ITC-99's files name some outputs twice
    return netlist


def _claim(netlist: Netlist, net: str, line: int) -> None:
    if net in netlist.parts or net in netlist.inputs:
        first = netlist.inputs.get(net) or netlist.parts[net].line
        raise error_at(
            netlist.source, line, f"{quoted(net)} is driven twice: also on line {first}."
        )


def _part(net: str, word: str, sources: tuple[str, ...], source: str, line: int) -> Primitive:
    kind = _OTHER_KINDS.get(word.lower(), word.lower())
    if kind == "dffrse":  # ABC's flip-flop, with four more pins that it always ties to gnd
        if sources[1:] != ("gnd",) * 4:
            raise error_at(source, line, "a DFFRSE must have gnd on its last four pins.")
        return Primitive(net, "dff", sources[:1], line)
    if kind not in KINDS:
        raise error_at(source, line, str(unknown("gate", word, map(str.upper, KINDS))))
    needed = _FIXED_INPUTS.get(kind)
    if not sources if needed is None else len(sources) != needed:
        wanted = "at least 1 input" if needed is None else counted(needed, "input")
        raise error_at(source, line, f"{kind.upper()} needs {wanted}, but has {len(sources)}.")
    if needed is None and len(sources) == 1:
        kind = "not" if kind in ("nand", "nor", "xnor") else "buf"
    if kind == "mux":  # ABC takes the second input when the first is 1
        sources = sources[0], sources[2], sources[1]
    return Primitive(net, kind, sources, line)


class _LookUp:
    """Gates for ABC's LUT. Bit r of its table is the output for row r, whose lowest bit is the
    first input."""

    GATES = {0x8: "and", 0xE: "or", 0x7: "nand", 0x1: "nor", 0x6: "xor", 0x9: "xnor"}

    def __init__(self, netlist: Netlist, net: str, sources: tuple[str, ...], line: int) -> None:
        self.netlist, self.net, self.sources, self.line = netlist, net, sources, line
        self.made: dict[tuple[int, int], str] = {}

    def build(self, table: int) -> None:
        inputs = len(self.sources)
        if inputs > MAX_LUT_INPUTS or table >> 2**inputs:
            cause = f"a LUT needs 2^n bits for its n inputs, and at most {MAX_LUT_INPUTS} inputs."
            raise error_at(self.netlist.source, self.line, cause)
        self.netlist.parts[self.net] = Primitive(self.net, *self._gate(table, inputs), self.line)
        if len(self.netlist.parts) > MAX_GATES:
            raise too_many_gates(self.netlist.source)

    def _gate(self, table: int, inputs: int) -> tuple[str, tuple[str, ...]]:
        """Split on the last input: one half of the table is for 0, and the other for 1."""
        rows = 2**inputs
        if table in (0, 2**rows - 1):
            return "vdd" if table else "gnd", ()
        if inputs == 1:
            return "not" if table == 1 else "buf", self.sources[:1]
        if inputs == 2 and table in self.GATES:
            return self.GATES[table], self.sources[:2]
        last, every_row = self.sources[inputs - 1], 2 ** (rows // 2) - 1
        high, low = divmod(table, every_row + 1)
        if low == high:
            return self._gate(low, inputs - 1)
        if low == 0:
            return "and", (last, self._net(high, inputs - 1))
        if high == every_row:
            return "or", (last, self._net(low, inputs - 1))
        if high == 0:
            return "nor", (last, self._net(low ^ every_row, inputs - 1))
        if low == every_row:
            return "nand", (last, self._net(high ^ every_row, inputs - 1))
        return "mux", (last, self._net(low, inputs - 1), self._net(high, inputs - 1))

    def _net(self, table: int, inputs: int) -> str:
        if (table, inputs) not in self.made:
            kind, sources = self._gate(table, inputs)
            if kind == "buf":
                return sources[0]
            net = f"{self.net}#{len(self.made) + 1}"  # no net in the file can hold a #
            self.made[table, inputs] = net
            self.netlist.parts[net] = Primitive(net, kind, sources, self.line)
        return self.made[table, inputs]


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
    from gatebrain.circuits.synthesis.row_lists import small_row_lists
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
    listed = small_row_lists(expressions, gate)
    written = {name: tree for name, tree in expressions.outputs.items() if name not in listed}
    others = expressions._replace(outputs=written).evaluate(
        ports | listed, lambda bit: gate("vdd" if bit else "gnd"), gate
    )
    for name, net in [*listed.items(), *others]:
        renamed[gate("buf", net) if net in ports or net in renamed else net] = name
    parts = [
        Primitive(renamed.get(net, net), kind, tuple(renamed.get(s, s) for s in sources), 1)
        for net, kind, sources in made
    ]
    inputs, outputs = dict.fromkeys(expressions.inputs, 1), dict.fromkeys(expressions.outputs, 1)
    return Netlist(source, "", inputs, outputs, {part.net: part for part in parts})
