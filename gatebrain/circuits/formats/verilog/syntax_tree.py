"""What Yosys parsed, before it makes gates of it.

Yosys builds the hardware that some Verilog was probably meant to be, where a simulator does what
it says. These checks find the places at which the two would differ.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gatebrain.circuits.formats.verilog.yosys import Yosys
from gatebrain.errors import quoted

_LINE = re.compile(
    r"^( +)(?:AST_(\w+) <([^>]*)>(?: str='(.*?)'(?= |$))?(.*)|ATTR .*)$", re.MULTILINE
)
_ASSIGNMENTS = ("ASSIGN_EQ", "ASSIGN_LE")  # = and <=
TRI_STATE = "this is a tri-state, which learned gates cannot be: each of their wires is 0 or 1."


@dataclass
class Node:
    """A module, a statement or a piece of an expression."""

    kind: str
    place: str
    name: str
    details: str
    children: list["Node"] = field(default_factory=list)

    def walk(self, *kinds: str) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            waiting += reversed(node.children)
            if node.kind in kinds:
                yield node

    @property
    def has_ports(self) -> bool:
        return any("port=" in child.details for child in self.children)


def modules_in(dump: str) -> dict[str, Node]:
    """From Yosys's listing, in which each node is indented below its parent."""
    root = Node("", "", "", "")
    parents = [(0, root)]
    for indent, kind, place, name, details in _LINE.findall(dump):
        while parents[-1][0] >= len(indent):
            parents.pop()
        node = Node(kind, place, name.removeprefix("$abstract").removeprefix("\\"), details)
        if kind:  # an attribute is left out, with all that it holds
            parents[-1][1].children.append(node)
        parents.append((len(indent), node))
    return {node.name: node for node in root.children if node.kind == "MODULE"}


def _targets(node: Node) -> Iterator[Node]:
    """The variables that the left side of an assignment sets."""
    if node.kind == "IDENTIFIER":
        yield node
    elif node.kind == "CONCAT":
        for child in node.children:
            yield from _targets(child)


def _accesses(block: Node) -> Iterator[tuple[str, Node]]:
    """In the order in which they happen: "read" or the kind of assignment, and the variable."""
    if block.kind in _ASSIGNMENTS:
        targets = list(_targets(block.children[0]))
        for node in [*block.children[1:], *(index for t in targets for index in t.children)]:
            yield from _accesses(node)
        yield from ((block.kind, target) for target in targets)
    elif any(block.walk(*_ASSIGNMENTS)):
        for child in block.children:
            yield from _accesses(child)
    else:
        yield from (("read", node) for node in block.walk("IDENTIFIER"))


class ModuleCheck:
    """It refuses what is sure to differ, and gathers `notes` on what may."""

    def __init__(self, module: Node, is_top: bool, yosys: Yosys) -> None:
        self.module, self.is_top, self.yosys = module, is_top, yosys
        self.notes: list[str] = []
        self.signals = {node.name for node in module.walk("WIRE", "MEMORY")}
        self._check_values()
        blocks = list(module.walk("ALWAYS"))
        clocked = [block for block in blocks if any(block.walk("POSEDGE", "NEGEDGE"))]
        for block in blocks:
            if any(block is other for other in clocked):
                self._check_clocked(block, clocked)
            else:
                self._check_combinational(block)

    def _note(self, node: Node, text: str) -> None:
        self.notes.append(str(self.yosys.error(node.place, text)))

    def _check_values(self) -> None:
        for node in self.module.walk("WIRE", "PRIMITIVE"):
            is_switch = node.kind == "PRIMITIVE" and re.search("if[01]|tran|mos", node.name)
            if is_switch or " input output" in node.details:
                raise self.yosys.error(node.place, TRI_STATE)
        patterns = {
            id(label) for case in self.module.walk("CONDX", "CONDZ") for label in case.children
        }
        unknowns = []
        for node in self.module.walk("CONSTANT"):
            bits = re.search(r"bits='(.*?)'", node.details)
            if bits and "z" in bits[1] and id(node) not in patterns:
                raise self.yosys.error(node.place, TRI_STATE)
            if bits and "x" in bits[1] and id(node) not in patterns:
                unknowns.append(node)
        if unknowns:
            self._note(unknowns[0], "x is taken as 0, here and wherever else it is written.")

    def _check_combinational(self, block: Node) -> None:
        accesses = list(_accesses(block.children[-1]))
        written = {node.name for kind, node in accesses if kind == "ASSIGN_EQ"}
        listed = [edge.children[0] for edge in block.walk("EDGE")]
        ready: set[str] = set()
        for kind, node in accesses:
            if kind == "ASSIGN_EQ":
                ready.add(node.name)
            if kind != "read" or node.name in ready or node.name not in self.signals:
                continue
            if node.name in written:
                cause = f"{quoted(node.name)} is read before this block sets it. Set it first."
                raise self.yosys.error(node.place, cause)
            if listed and not any(_covers(item, node) for item in listed):
                cause = f"{quoted(node.name)} is missing from this block's list. Write always @*."
                raise self.yosys.error(block.place, cause)

    def _check_clocked(self, block: Node, clocked: list[Node]) -> None:
        """With =, another block may see the new value at the same clock, or the old one."""
        set_at_once = {n.name: n for kind, n in _accesses(block) if kind == "ASSIGN_EQ"}
        if not set_at_once:
            return
        for other in clocked:
            own: set[str] = set()  # such as a loop's counter, which two blocks may share
            for kind, node in _accesses(other) if other is not block else ():
                if kind != "read":
                    own.add(node.name)
                elif node.name in set_at_once and node.name not in own:
                    cause = f"{quoted(node.name)} is set with = and read at the same clock. Use <=."
                    raise self.yosys.error(set_at_once[node.name].place, cause)
        inside = {id(node) for other in clocked for node in other.walk("IDENTIFIER")}
        shared = {node.name for node in self.module.walk("IDENTIFIER") if id(node) not in inside}
        if not self.is_top:
            shared |= {node.name for node in self.module.walk("WIRE") if " output" in node.details}
        for name in [name for name in set_at_once if name in shared][:1]:
            text = "is set with = at a clock. Other flip-flops get its old value, as with <=."
            self._note(set_at_once[name], f"{quoted(name)} {text}")


def _covers(listed: Node, read: Node) -> bool:
    """Whether an item of a sensitivity list wakes its block when `read` changes."""

    def shape(node: Node) -> list[object]:
        return [node.kind, node.name, node.details.split()[:1], *map(shape, node.children)]

    return listed.name == read.name and (
        not listed.children or shape(listed)[3:] == shape(read)[3:]
    )
