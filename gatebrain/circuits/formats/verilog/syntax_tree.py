"""What Yosys parsed, before it makes gates of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_LINE = re.compile(
    r"^( +)(?:AST_(\w+) <([^>]*)>(?: str='(.*?)'(?= |$))?(.*)|ATTR .*)$", re.MULTILINE
)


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
    def has_inputs(self) -> bool:
        return any(" input" in child.details for child in self.children)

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
