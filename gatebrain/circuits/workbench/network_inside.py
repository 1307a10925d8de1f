"""The inside of a part that is a brain: its network, lit by the part's present inputs."""

from rich.console import Group, RenderableType
from rich.text import Text

from gatebrain.circuits.live import LiveCircuit
from gatebrain.ui.activity import NeuronActivity
from gatebrain.ui.diagram import diagram
from gatebrain.ui.palette import Palette, ink

SIZE = (60, 14)  # that it would like


def network_inside(
    live: LiveCircuit, path: str, width: int, height: int, palette: Palette
) -> RenderableType:
    """`path` leads to the part. Under the network is each output beside its table's."""
    block = live.circuit.wiring.blocks[path]
    assert block.brain
    answers, brain = block.brain.answers, block.brain.brain
    row = live.values[list(block.address[::-1])].astype(float)
    index, _ = live.reading(live.circuit.netlist.blocks[path].address)
    line = Text(no_wrap=True, overflow="ellipsis", justify="center")
    for place, name in enumerate(brain.table.output_names):
        bit, wanted = int(live.values[block.out[place]] > 0.5), answers.wanted[index] >> place & 1
        line.append(f" {name}={bit} ", ink(palette.text, bold=True))
        if not answers.cared_for[index] >> place & 1:
            line.append("? its table does not say ", ink(palette.unsure))
        elif bit == wanted:
            line.append("✓ ", ink(palette.good))
        else:
            line.append(f"✗ its table wants {wanted} ", ink(palette.bad))
    return Group(diagram(NeuronActivity(brain), row, None, width, height - 1, palette), line)
