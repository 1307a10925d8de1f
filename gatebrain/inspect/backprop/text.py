"""One section of an explained step, in colour."""

from rich.text import Text

from gatebrain.inspect.backprop.explanation import DIGITS, Section, number
from gatebrain.ui.palette import Palette, ink


def section_text(
    section: Section, palette: Palette, digits: int = DIGITS, gap: bool = True
) -> Text:
    text = Text(section.rule + "\n" * gap, ink(palette.text))
    for name, working, value, remark, _ in section.lines():
        text.append(f"\n{name}", ink(palette.accent))
        text.append(f" = {working} = " if working else " = ")
        text.append(number(value, digits), ink(palette.high, bold=True))
        if remark:
            text.append(f"   {remark}", ink(palette.muted))
    return text
