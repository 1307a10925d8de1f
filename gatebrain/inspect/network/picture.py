"""The live view: each hidden neuron's own picture, the output's, and the error."""

from typing import NamedTuple

from gatebrain.brains.brain import Brain
from gatebrain.inspect.network.column_layout import ColumnLayout
from gatebrain.inspect.network.drawing import Drawing
from gatebrain.inspect.network.grid_layout import GridLayout
from gatebrain.inspect.network.small_layout import SmallLayout
from gatebrain.inspect.surfaces.picture_parts import marks_legend
from gatebrain.inspect.surfaces.plane import Plane
from gatebrain.inspect.weights.weight import Weight
from gatebrain.ui.canvas import Canvas
from gatebrain.ui.palette import Palette
from gatebrain.ui.plot import draw_error

LAYOUTS: tuple[type[Drawing], ...] = (SmallLayout, ColumnLayout, GridLayout)


class NetworkPicture(NamedTuple):
    """The picture of a whole network, in the first of the layouts that suits it."""

    brain: Brain
    latest: Brain  # at the end of its run, which is not `brain` when wound back
    plane: Plane
    chosen: Weight
    palette: Palette

    def draw(self, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height)
        if width < 60 or height < 9:
            return canvas
        for layout in LAYOUTS:
            drawing = layout(canvas, self.brain, self.plane, self.chosen, self.palette)
            if drawing.suits():
                break
        output, error = drawing.draw_neurons()
        if drawing.map_layout:
            drawing.draw_map(output)
        else:
            drawing.draw_output(output)
        if error.height:
            draw_error(canvas, error, self.brain, self.latest, self.palette)
        canvas.write_text(1, height - 1, drawing.equation(width - 2))
        if drawing.has_marks:
            key = marks_legend(self.brain, self.palette)
            canvas.write_text(max(1, min(output.x, width - key.cell_len)), height - 2, key)
        return canvas
