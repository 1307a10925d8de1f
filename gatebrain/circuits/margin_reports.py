"""Noise margins in words and bars."""

from rich.text import Text

from gatebrain.circuits.margins import Margin, Tolerance
from gatebrain.ui.answers import bar
from gatebrain.ui.palette import Palette, ink


def margins_text(margins: dict[str, Margin], palette: Palette) -> Text:
    text = Text("Proven: A and B may stray this far from 0 and 1, and the answer stays right.\n")
    for name, margin in margins.items():
        filled, rest = bar(2 * margin.proven, 30)
        text.append(f"\n{name.upper():5} {margin.proven:.3f}  ", ink(palette.text, bold=True))
        text.append(filled, ink(palette.good)).append(rest, ink(palette.muted))
        if not margin.refuted:
            text.append(" already wrong at a corner", ink(palette.bad))
        elif not margin.is_tight:
            text.append(
                f" too large to prove more; at most {margin.refuted:.2f}", ink(palette.unsure)
            )
    return text


def tolerance_sentence(tolerance: Tolerance | None) -> str:
    if tolerance is None:
        return (
            "No proof that this brain agrees with ideal gates in analog. See the robust experiment."
        )
    return (
        "Analog circuits of any depth provably agree with ideal gates under wire noise up to "
        f"{tolerance.noise:.3f}: inputs within {tolerance.radius:g} "
        f"give outputs within {tolerance.error:g}."
    )
