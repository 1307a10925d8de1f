"""A chip that is too large to draw, as a list with a line for each input, part and output."""

from collections.abc import Sequence

from rich.text import Text

from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.model.building import OPEN
from gatebrain.circuits.workbench.browsing import ChipView, Pin, Spot
from gatebrain.circuits.workbench.design import Terminal
from gatebrain.circuits.workbench.schematic import CHOSEN, MARKED, colour_of, is_marked
from gatebrain.circuits.workbench.symbols import given_name, label, number_text
from gatebrain.ui.palette import Palette, ink

MOST_PINS = 16  # on each side of a line's arrow


class Listing:
    """A line is made only when it is asked for."""

    def __init__(self, view: ChipView) -> None:
        self.view = view
        inputs, outputs = map(len, view.ports)
        self._starts = {"input": 0, "part": inputs, "output": inputs + len(view)}
        self.count = inputs + len(view) + outputs

    def row_of(self, spot: Spot) -> int:
        return self._starts[spot.kind] + spot.number

    def spot_at(self, row: int) -> Spot:
        """The first or the last, for a row past either end."""
        row = max(0, min(row, self.count - 1))
        kind = [kind for kind, start in self._starts.items() if start <= row][-1]
        return Spot(kind, row - self._starts[kind])  # type: ignore[arg-type]

    def line(
        self,
        row: int,
        live: LiveCircuit,
        palette: Palette,
        chosen: Spot,
        marked: Sequence[Terminal],
        faulty: Spot | None,
    ) -> Text:
        spot, view = self.spot_at(row), self.view
        muted = ink(palette.muted)
        heading = palette.selected if spot == chosen else ink(palette.text, bold=True)
        sign, digits = CHOSEN if spot == chosen else " ", max(3, len(str(len(view))))

        def add(pin: Pin, is_named: bool = True) -> None:
            got, ideal = live.reading(pin.nets)
            is_asked = is_marked(marked, spot, pin)
            name = f" {MARKED * is_asked}{label(pin.name)}"
            text.append(name, ink(palette.unsure, bold=True) if is_asked else ink(palette.text))
            if is_named and (wire := given_name(pin)) not in ("", pin.name):
                text.append(f"({wire})", muted)
            if OPEN in map(view.origin, pin.local):
                text.append("=?", ink(palette.unsure, bold=True))
            else:
                value = f"={number_text(got, len(pin.nets))}{'✗' * (got != ideal)}"
                text.append(value, ink(colour_of(got, ideal, palette)))

        text = Text()
        if spot.kind != "part":
            text.append(f"{sign}{spot.kind.removesuffix('put'):>{digits}}", heading)
            add(view.ports[spot.kind == "output"][spot.number], is_named=False)
            return text
        block = view.block(spot.number)
        text.append(f"{sign}{spot.number + 1:>{digits}} {label(block.title):<4}", heading)
        if spot == faulty:
            text.append(" ✗✗", ink(palette.bad, bold=True))
        for pins in (block.inputs, block.outputs):
            if pins is block.outputs:
                text.append(" →", muted)
            for pin in pins[:MOST_PINS]:
                add(pin)
            if pins[MOST_PINS:]:
                text.append(" …", muted)
        return text
