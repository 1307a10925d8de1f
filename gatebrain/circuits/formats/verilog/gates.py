"""From the gates that Yosys made of each module to our own chips."""

import re
from collections import Counter
from functools import cached_property

from gatebrain.circuits.formats.verilog import exports
from gatebrain.circuits.formats.verilog.clocks import Clocks, Storage, storage
from gatebrain.circuits.formats.verilog.design import Bit, Cell, Module, source_of
from gatebrain.circuits.formats.verilog.latches import is_always
from gatebrain.circuits.formats.verilog.yosys import Yosys
from gatebrain.circuits.model.building import Builder
from gatebrain.circuits.model.hierarchy import Scope, flatten
from gatebrain.circuits.model.netlist import Netlist, Primitive
from gatebrain.errors import error_at, printable, quoted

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


class Chips:
    """Makes each module's chip once."""

    def __init__(
        self, modules: dict[str, Module], top: str, enables: dict[str, set[str]], yosys: Yosys
    ) -> None:
        """`enables` has each module's pins that are 1 when they are left open."""
        self.modules, self.top, self.enables, self.yosys = modules, top, enables, yosys
        self.resets: dict[Netlist, list[Primitive]] = {}  # the gates at which each chip's act
        self.notes: dict[str, str] = {}  # the first on each subject
        self.clocks = Clocks(modules, top, yosys)
        self._made: dict[str, Netlist] = {}

    def chip(self, name: str) -> Netlist:
        if name not in self._made:
            self._made[name] = _ModuleReader(name, self).builder.chip
        return self._made[name]

    def whole(self) -> Netlist:
        """A reset that ends itself is a pulse between two clocks, which no row can show."""
        top = Scope.top(self.chip(self.top))
        parts = flatten(top).parts if self.resets else {}
        resets: dict[str, dict[str, Primitive]] = {}
        scopes = [top] if self.resets else []
        for scope in scopes:
            scopes += map(scope.enter, scope.chip.instances.values())
            for gate in self.resets.get(scope.chip, ()):
                resets.setdefault(scope.flat(gate.sources[0]), {})[scope.flat(gate.net)] = gate
        for reset, gates in resets.items():
            waiting, seen = [reset], {reset}
            for net in waiting:
                if net in gates:
                    cause = "this asynchronous reset depends on the flip-flop that it resets."
                    raise error_at(
                        gates[net].file, gates[net].line, f"{cause} Make it synchronous."
                    )
                if net in parts and parts[net].kind != "dff":
                    waiting += set(parts[net].sources) - seen
                    seen.update(parts[net].sources)
        return top.chip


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
        self.first_values = exports.first_values(self.module)
        self.ticks = chips.clocks.ticks if name == chips.top else set()
        self._add_ports()
        self._name_wires()
        for cell_name, cell in self.module.cells.items():
            self._go_to(source_of(cell))
            self._add_cell(cell_name, cell)
        self._add_undriven()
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
        if isinstance(bit, str) or bit in self.ticks:
            return self.builder.constant(bit == "1" or bit in self.ticks)
        if bit not in self.names:
            self.names[bit] = self._fresh(f"n{bit}")
        return self.names[bit]

    def _add_ports(self) -> None:
        chip, left_out = self.builder.chip, {*self.clock_bits, *self.ticks}
        ports = sorted(self.module.ports.items(), key=lambda item: item[1].direction != "input")
        for name, port in ports:
            self._go_to(source_of(self.module.netnames[name]))
            places = [n for n, bit in enumerate(port.bits) if bit not in left_out]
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
        elif found := storage(cell):
            start = int(self.first_values.get(cell.connections["Q"][0], 0))
            (self._add_latch if found.is_latch else self._add_flip_flop)(cell, found, start)
        else:
            cause = f"{quoted(cell.type)} cannot be made from gates."
            raise self.yosys.error(source_of(cell), cause)

    def _pin(self, cell: Cell, pin: str, level: str = "P") -> str:
        """A net that is 1 while the pin is at `level`."""
        net = self._net(cell.connections[pin][0])
        return net if level == "P" else self._gate("not", net)

    def _resets(self, cell: Cell, found: Storage) -> list[tuple[str, ...]]:
        """For each reset, a gate that lacks only its last input: the bit that it overrides."""
        gates: list[tuple[str, ...]] = []
        for pin, level, value in found.resets:
            opposite = "N" if level == "P" else "P"
            if value == "1":
                gates.append(("or", self._pin(cell, pin, level)))
            elif value == "0":
                gates.append(("and", self._pin(cell, pin, opposite)))
            else:
                gates.append(("mux", self._pin(cell, pin, opposite), self._net(value)))
        return gates

    def _overridden(self, net: str, resets: list[tuple[str, ...]]) -> str:
        for gate in resets:
            net = self._gate(*gate, net)
        return net

    def _add_flip_flop(self, cell: Cell, found: Storage, start: int) -> None:
        """An asynchronous reset acts at once: on what is shown, as well as on what is stored."""
        resets, out = self._resets(cell, found), self._pin(cell, "Q")
        stored = self._gate("dff", self._overridden(self._pin(cell, "D"), resets), start=start)
        self._rename(self._overridden(stored, resets), out)
        chip = self.builder.chip
        for pin, _, _ in found.resets:
            gate = chip.parts[out]._replace(sources=(self._pin(cell, pin),))
            self.chips.resets.setdefault(chip, []).append(gate)
        if cell.connections["Q"][0] not in self.first_values:
            self._note(
                "start", "a flip-flop with no initial value starts at 0, here and elsewhere."
            )

    def _note(self, subject: str, text: str) -> None:
        note = error_at(self.file or self.builder.chip.source, self.builder.line, text)
        self.chips.notes.setdefault(subject, str(note))

    @cached_property
    def _drivers(self) -> dict[Bit, Cell]:
        return {bit: cell for cell in self.module.cells.values() for bit in cell.bits("output")}

    def _add_latch(self, cell: Cell, found: Storage, start: int) -> None:
        """A multiplexer that feeds itself. A loop starts at 0, so a first 1 is held inverted."""
        value = self._overridden(self._pin(cell, "D"), self._resets(cell, found))
        held = self._pin(cell, "Q")
        if is_always(found.level, cell.connections["E"][0], self._drivers):
            self._add(held, "wire", value)
            return
        enables = [self._pin(cell, pin, level) for pin, level, _ in found.resets]
        enable = self._joined("or", [self._pin(cell, "E", found.level), *enables])
        text = "is a latch: a loop of gates that holds its value when nothing sets it."
        self._note(f"latch {self.file}:{self.builder.line}", f"{quoted(held)} {text}")
        if start:
            out, held, value = held, self._fresh("held"), self._gate("not", value)
            self._add(out, "not", held)
        self._add(held, "mux", enable, held, value)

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
        enables = self.chips.enables[cell.type]
        for pin, port in self.chips.modules[cell.type].ports.items():
            outer = dict(enumerate(cell.connections.get(pin, [])))
            places = [n for n, bit in enumerate(port.bits) if bit not in clock_bits]
            for inner, place in zip(chip.buses.get(printable(pin), ()), places):
                bit = outer.get(place, "z")
                if port.direction == "input" and bit == "z" and pin in enables:
                    nets[inner] = self.builder.constant(1)
                elif port.direction == "input" and (bit == "z" or bit in self.clock_bits):
                    nets[inner] = self.builder.unconnected()
                elif port.direction == "input" or isinstance(bit, int):
                    nets[inner] = self._net(bit)
        self.builder.place(chip, name, nets)

    def _add_undriven(self) -> None:
        """What nothing drives keeps its initial value, or is 0."""
        chip = self.builder.chip
        driven = {*chip.inputs, *chip.parts}
        for instance in chip.instances.values():
            driven.update(instance.pins.get(port, "") for port in instance.chip.outputs)
        self._go_to("")
        for bit, net in self.names.items():
            if net not in driven:
                self._add(net, "vdd" if self.first_values.get(bit) == "1" else "gnd")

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
