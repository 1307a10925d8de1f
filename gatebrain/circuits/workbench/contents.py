"""The inside of a memory block: its words, around the one that is addressed."""

from rich.text import Text

from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.model.netlist import WORD_BITS
from gatebrain.errors import counted
from gatebrain.ui.palette import Palette, ink

SIZE = (46, 14)  # that it would like
HEADING = "address  value  bits"


def contents(live: LiveCircuit, path: str, offset: int, height: int, palette: Palette) -> Text:
    """`path` leads to the block. The middle line is `offset` words past the addressed one."""
    block = live.circuit.netlist.blocks[path]
    words = live.words_in(live.circuit.wiring.blocks[path])
    address, _ = live.reading(block.address)
    count = min(block.words, max(1, height - 2))
    middle = (address + offset) % block.words
    first = max(0, min(middle - count // 2, block.words - count))
    about = f"{counted(block.words, 'word')} in an array, ideal like flip-flops"
    lines = [Text(about, ink(palette.text)), Text(f" {HEADING}", ink(palette.muted))]
    for index in range(first, first + count):
        word, ideal = words[:, index].tolist()
        sign = "▸" if index == address else " "
        style = ink(palette.text if word else palette.muted, bold=index == address)
        line = Text(f"{sign}{index:7}  {word:5}  {word:0{WORD_BITS}b}", style)
        if word != ideal:
            line.append(f" ✗ not {ideal}", ink(palette.bad))
        lines.append(line)
    return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)
