"""From the gates that Yosys made of each module to our own chips."""

import re
from collections import Counter

from gatebrain.circuits.formats.verilog.clocks import Clocks, flip_flop
from gatebrain.circuits.formats.verilog.design import Bit, Cell, Module, source_of
from gatebrain.circuits.formats.verilog.yosys import Yosys
from gatebrain.circuits.model.building import Builder
from gatebrain.circuits.model.netlist import Netlist, Primitive
from gatebrain.errors import printable, quoted

_GATES = {  # each with its input pins
    "$_AND_": ("and", "AB"),
    "$_OR_": ("or", "AB"),
    "$_XOR_": ("xor", "AB"),
    "$_XNOR_": ("xnor", "AB"),
    "$_NOT_": ("not", "A"),
    "$_BUF_": ("wire", "A"),
    "$_MUX_": ("mux", "SAB"),
}
_INVERTED = {"and": "nand", "or": "nor", "xor": "xnor"}
_REFUSED = {
    "LATCH|_SR_": "this makes a latch, since some path leaves a value unset. Set it on every path.",
    "ALDFF": "this flip-flop is reset to a value that varies. Only a constant is simulated.",
}


class Chips:
    """Makes each module's chip once."""

    def __init__(self, modules: dict[str, Module], top: str, yosys: Yosys) -> None:
        self.modules, self.yosys = modules, yosys
        self.clocks = Clocks(modules, top, yosys)
        self._made: dict[str, Netlist] = {}

    def chip(self, name: str) -> Netlist:
        if name not in self._made:
            self._made[name] = _ModuleReader(name, self).builder.chip
        return self._made[name]


class _ModuleReader:
    """Nets keep the user's names. The clock is left out, since each row of a run is one clock."""

    def __init__(self, name: str, chips: Chips) -> None:
        self.chips, self.yosys, self.module = chips, chips.yosys, chips.modules[name]
        self.clock_bits = chips.clocks.of(name).clocks
        title = str(self.module.attributes.get("hdlname", name)).removeprefix("\\")
        file = self.yosys.place(source_of(self.module))[0] or str(self.yosys.paths[0])
        self.builder = Builder(printable(title), file)
        self.names: dict[Bit, str] = {}
        self.taken: set[str] = set()
        self.given: set[str] = set()  # the names that are the user's own
        self.first_values = self.module.first_values()
        self._add_ports()
        self._name_wires()
        for cell_name, cell in self.module.cells.items():
            self._go_to(source_of(cell))
            self._add_cell(cell_name, cell)
        self._add_floating()
        self._merge_inverters()

    def _go_to(self, source: str) -> None:
        self.file, line = self.yosys.place(source)
        self.builder.line = line or self.yosys.place(source_of(self.module))[1] or 1

    def _fresh(self, name: str) -> str:
        name = wanted = re.sub(r"[/'#\s]", "_", printable(name))
        while name in self.taken:
            name = self.builder.unused(wanted)
        self.taken.add(name)
        return name

    def _add(self, net: str, kind: str, *sources: str, start: int = 0) -> str:
        return self.builder.add(Primitive(net, kind, sources, self.builder.line, start, self.file))

    def _gate(self, kind: str, *sources: str, start: int = 0) -> str:
        return self._add(self._fresh(kind), kind, *sources, start=start)

    def _net(self, bit: Bit) -> str:
        if isinstance(bit, str):
            return self.builder.constant(bit == "1")
        if bit not in self.names:
            self.names[bit] = self._fresh(f"n{bit}")
        return self.names[bit]

    def _add_ports(self) -> None:
        chip = self.builder.chip
        ports = sorted(self.module.ports.items(), key=lambda item: item[1].direction != "input")
        for name, port in ports:
            self._go_to(source_of(self.module.netnames[name]))
            places = [n for n, bit in enumerate(port.bits) if bit not in self.clock_bits]
            nets = tuple(self._fresh(port.net(name, place)) for place in places)
            if nets:
                side = chip.inputs if port.direction == "input" else chip.outputs
                self.builder.port(side, printable(name), nets)
            for net, bit in zip(nets, (port.bits[place] for place in places)):
                if isinstance(bit, str) or self.names.setdefault(bit, net) != net:
                    self._add(net, "wire", self._net(bit))

    def _name_wires(self) -> None:
        for name, wire in self.module.netnames.items():
            for place, bit in enumerate(wire.bits if not wire.hide_name else ()):
                if isinstance(bit, int) and bit not in self.names:
                    self.names[bit] = self._fresh(wire.net(name, place))
        self.given = set(self.taken)

    def _add_cell(self, name: str, cell: Cell) -> None:
        if cell.type in self.chips.modules:
            self._add_instance(name, cell)
        elif cell.type in _GATES:
            kind, pins = _GATES[cell.type]
            self._add(self._pin(cell, "Y"), kind, *(self._pin(cell, pin) for pin in pins))
        elif cell.type == "$sop":
            self._add_cover(cell)
        elif found := flip_flop(cell):
            self._add_flip_flop(cell, found.resets)
        else:
            causes = (cause for kind, cause in _REFUSED.items() if re.search(kind, cell.type))
            cause = next(causes, f"{quoted(cell.type)} cannot be made from gates.")
            raise self.yosys.error(source_of(cell), cause)

    def _pin(self, cell: Cell, pin: str) -> str:
        return self._net(cell.connections[pin][0])

    def _add_flip_flop(self, cell: Cell, resets: list[tuple[str, int, int]]) -> None:
        """An asynchronous reset acts at once: on what is shown, as well as on what is stored."""
        overrides = []
        for pin, level, value in resets:
            net = self._pin(cell, pin)
            overrides.append(
                ("or" if value else "and", net if level == value else self._gate("not", net))
            )

        def overridden(net: str) -> str:
            for kind, reset in overrides:
                net = self._gate(kind, reset, net)
            return net

        start = int(self.first_values.get(cell.connections["Q"][0], 0))
        stored = self._gate("dff", overridden(self._pin(cell, "D")), start=start)
        self._rename(overridden(stored), self._pin(cell, "Q"))

    def _rename(self, net: str, name: str) -> None:
        """For a part that nothing reads yet."""
        parts = self.builder.chip.parts
        parts[name] = parts.pop(net)._replace(net=name)

    def _add_cover(self, cell: Cell) -> None:
        """BLIF's sum of products. Each term has two bits for an input: "is 0" and "is 1"."""
        inputs, table, terms = cell.connections["A"], cell.number("TABLE"), []
        for _ in range(cell.number("DEPTH")):
            factors = []
            for bit in inputs:
                table, wanted = divmod(table, 4)
                if wanted:
                    net = self._net(bit)
                    factors.append(net if wanted == 2 else self._gate("not", net))
            terms.append(self._joined("and", factors) if factors else self.builder.constant(1))
        total = self._joined("or", terms) if terms else self.builder.constant(0)
        out = self._pin(cell, "Y")
        if total in map(self._net, inputs) or total.startswith("'"):
            self._add(out, "wire", total)
        else:
            self._rename(total, out)

    def _joined(self, kind: str, nets: list[str]) -> str:
        return self._gate(kind, *nets) if nets[1:] else nets[0]

    def _add_instance(self, name: str, cell: Cell) -> None:
        chip, nets = self.chips.chip(cell.type), {}
        clock_bits, name = self.chips.clocks.of(cell.type).clocks, self._fresh(name)
        for pin, port in self.chips.modules[cell.type].ports.items():
            outer = dict(enumerate(cell.connections.get(pin, [])))
            places = [n for n, bit in enumerate(port.bits) if bit not in clock_bits]
            for inner, place in zip(chip.buses.get(printable(pin), ()), places):
                bit = outer.get(place, "z")
                if port.direction == "input" and (bit == "z" or bit in self.clock_bits):
                    nets[inner] = self._add(self._fresh(f"{name}.{inner}"), "floating")
                elif port.direction == "input" or isinstance(bit, int):
                    nets[inner] = self._net(bit)
        self.builder.place(chip, name, nets)

    def _add_floating(self) -> None:
        chip = self.builder.chip
        driven = {*chip.inputs, *chip.parts}
        for _, inner, nets, _, _ in chip.instances.values():
            driven.update(net for port, net in nets.items() if port in inner.outputs)
        for wire in sorted(self.module.netnames.values(), key=lambda wire: wire.hide_name):
            for bit in wire.bits:
                if bit in self.names and self.names[bit] not in driven:
                    self._go_to(source_of(wire))
                    driven.add(self._add(self.names[bit], "floating"))

    def _merge_inverters(self) -> None:
        """Yosys reads a NAND as an AND and a NOT. Make it one gate again, and NOR and XNOR too."""
        chip = self.builder.chip
        reads = Counter(net for part in chip.parts.values() for net in part.sources)
        reads.update(net for instance in chip.instances.values() for net in instance.pins.values())
        for part in [part for part in chip.parts.values() if part.kind == "not"]:
            inner = chip.parts.get(part.sources[0])
            if (
                inner
                and inner.kind in _INVERTED
                and reads[inner.net] == 1
                and inner.net not in self.given
            ):
                chip.parts[part.net] = part._replace(
                    kind=_INVERTED[inner.kind], sources=inner.sources
                )
                del chip.parts[inner.net]
