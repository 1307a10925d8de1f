"""Writing any circuit as one Verilog module, gate by gate."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from gatebrain.circuits.model.netlist import CONSTANTS, WORD_BITS, MemoryBlock, Netlist, Primitive
from gatebrain.circuits.model.ports import Groups
from gatebrain.errors import GatebrainError, quoted

GATES = ("and", "or", "nand", "nor", "xor", "xnor", "not", "buf")
# Those of Verilog, SystemVerilog and Icarus.
_KEYWORDS = """accept_on alias always always_comb always_ff always_latch and assert assign assume
automatic before begin bind bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell
chandle checker class clocking cmos config const constraint context continue cover covergroup
coverpoint cross deassign default defparam design disable dist do edge else end endcase endchecker
endclass endclocking endconfig endfunction endgenerate endgroup endinterface endmodule endpackage
endprimitive endprogram endproperty endsequence endspecify endtable endtask enum event eventually
expect export extends extern final first_match for force foreach forever fork forkjoin function
generate genvar global highz0 highz1 if iff ifnone ignore_bins illegal_bins implements implies
import incdir include initial inout input inside instance int integer interconnect interface
intersect join join_any join_none large let liblist library local localparam logic longint
macromodule matches medium modport module nand negedge nettype new nexttime nmos nor noshowcancelled
not notif0 notif1 null or output package packed parameter pmos posedge primitive priority program
property protected pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand
randc randcase randsequence rcmos real realtime ref reg reject_on release repeat restrict return
rnmos rpmos rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared
sequence shortint shortreal showcancelled signed small soft solve specify specparam static string
strong strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table tagged task
this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg
type typedef union unique unique0 unsigned until until_with untyped use uwire var vectored virtual
void wait wait_order wand weak weak0 weak1 while wildcard wire with within wone wor wreal xnor
xor"""
KEYWORDS = frozenset(_KEYWORDS.split())


class _Names:
    """Names that Verilog allows, no two of them alike."""

    def __init__(self) -> None:
        self.taken = set(KEYWORDS)

    def like(self, name: str) -> str:
        stem = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")[-200:]
        stem = stem if stem[:1].isalpha() else f"n{stem}"
        names = (stem if n == 0 else f"{stem}_{n}" for n in count())
        free = next(name for name in names if name not in self.taken)
        self.taken.add(free)
        return free


def verilog_text(flat: Netlist, inputs: Groups, outputs: Groups, name: str) -> str:
    """`inputs` and `outputs` gather the flat netlist's ports into buses."""
    return _Module(flat).text(inputs, outputs, name)


class _Module:
    """The writer of one module."""

    def __init__(self, flat: Netlist) -> None:
        self.flat, self.names = flat, _Names()
        self.wires: dict[str, str] = {}  # what each net is called in Verilog
        self.clock = ""

    def text(self, inputs: Groups, outputs: Groups, name: str) -> str:
        parts, blocks = self.flat.parts.values(), self.flat.blocks.values()
        ports: dict[str, str] = {}  # and how each is declared
        ends: list[tuple[str, str]] = []  # each bit of an output, with its net
        for side, groups in (("input", inputs), ("output", outputs)):
            for group, nets in groups.items():
                port = self.names.like(group if nets[1:] else nets[0])
                ports[port] = f"{side} [{len(nets) - 1}:0]" if nets[1:] else side
                bits = [f"{port}[{place}]" for place in range(len(nets))] if nets[1:] else [port]
                if side == "input":
                    self.wires |= zip(nets, bits)
                else:
                    ends += zip(bits, nets)
        if any(part.kind == "dff" for part in parts) or any(block.load for block in blocks):
            self.clock = self.names.like("clk")
            ports = {self.clock: "input"} | ports
        for bit, net in ends:  # a gate can drive a port itself, but a flip-flop must be a reg
            if net in self.flat.parts and self.flat.parts[net].kind != "dff":
                self.wires.setdefault(net, bit)
        lines = [f"{declaration} {port};" for port, declaration in ports.items()]
        lines += [self._declaration(part) for part in parts if part.net not in self.wires]
        lines += [self._statement(part) for part in parts if part.kind != "read"]
        lines += [line for block in blocks for line in self._memory(block)]
        lines += [f"assign {b} = {self.wires[net]};" for b, net in ends if self.wires[net] != b]
        head = f"module {_Names().like(name)} ({', '.join(ports)});\n"
        return head + "".join(f"  {line}\n" for line in lines) + "endmodule\n"

    def _declaration(self, part: Primitive) -> str:
        name = self.wires[part.net] = self.names.like(part.net)
        return f"reg {name} = 1'b{part.start};" if part.kind == "dff" else f"wire {name};"

    def _statement(self, part: Primitive) -> str:
        net, sources = self.wires[part.net], [self.wires[source] for source in part.sources]
        if part.kind in GATES:
            return f"{part.kind} ({', '.join([net, *sources])});"
        if part.kind in CONSTANTS:
            return f"assign {net} = 1'b{int(part.kind == 'vdd')};"
        if part.kind == "wire":
            return f"assign {net} = {sources[0]};"
        if part.kind == "mux":
            return f"assign {net} = {sources[0]} ? {sources[2]} : {sources[1]};"
        if part.kind == "dff":
            return f"always @(posedge {self.clock}) {net} <= {sources[0]};"
        raise GatebrainError(f"{quoted(part.net)} is not made of gates, so Verilog cannot say it.")

    def _memory(self, block: MemoryBlock) -> Iterator[str]:
        name = self.names.like(block.kind)
        index = self.names.like(f"{name}_index")
        word = f"{name}[{self._joined(block.address) if block.address else 0}]"
        yield f"reg [{WORD_BITS - 1}:0] {name} [0:{block.words - 1}];"
        yield f"integer {index};"
        yield f"initial for ({index} = 0; {index} < {block.words}; {index} = {index} + 1)"
        yield f"  {name}[{index}] = 0;"
        yield f"assign {self._joined(block.out)} = {word};"
        if block.load:
            yield f"always @(posedge {self.clock}) if ({self.wires[block.load]})"
            yield f"  {word} <= {self._joined(block.data)};"

    def _joined(self, nets: Sequence[str]) -> str:
        return "{" + ", ".join(self.wires[net] for net in reversed(nets)) + "}"
