"""The lines under the picture: a notice, or a question with the answers that are on offer."""

from collections.abc import Callable

from rich.text import Text
from textual import events

from gatebrain.circuits.workbench.questions import Conversation, Offer
from gatebrain.errors import printable, shortened
from gatebrain.ui.palette import Palette, ink, pickable
from gatebrain.ui.themes import palette_of
from gatebrain.ui.widgets.picture import Picture

OFFER_LINES = 2
MOST_TYPED = 1000
_MOVES = {"tab": 1, "right": 1, "down": 1, "shift+tab": -1, "left": -1, "up": -1}
_MORE = "  more…"


class PromptLine(Picture):
    """A notice or a question. While it has a `conversation`, the screen gives it every key."""

    def __init__(self, notice: Callable[[], Text]) -> None:
        super().__init__(self._draw, "notice")
        self.notice = notice
        self.conversation: Conversation | None = None

    def take_key(self, event: events.Key, conversation: Conversation) -> bool:
        """Says whether the key was for the question."""
        if event.key == "enter":
            conversation.answer()
        elif event.key in _MOVES:
            conversation.move(_MOVES[event.key])
        elif event.key == "backspace":
            conversation.type(conversation.typed[:-1])
        elif event.is_printable and event.character:
            self.take_text(event.character, conversation)
        else:
            return False
        return True

    def take_text(self, text: str, conversation: Conversation) -> None:
        conversation.type((conversation.typed + printable(text))[:MOST_TYPED])

    def _draw(self, width: int, height: int) -> Text:
        talk, palette = self.conversation, palette_of(self.app)
        if talk is None or talk.question is None:
            return self.notice()
        text = Text.assemble(
            (f"{talk.question.text} ", ink(palette.accent, bold=True)),
            (talk.typed[-width:], ink(palette.text, bold=True)),
            ("▏", ink(palette.high)),
        )
        if talk.problem:
            text.append(f"\n✗ {shortened(talk.problem, 2 * width - 8)}", ink(palette.bad))
        lines = _offer_lines(talk, width - len(_MORE), 1 if talk.problem else OFFER_LINES, palette)
        return Text("\n").join([text, *lines])


def _offer_lines(talk: Conversation, width: int, most: int, palette: Palette) -> list[Text]:
    """The page of offers that has the cursor."""
    offers, lines, rows = talk.offers, [Text()], [0]
    for index, offer in enumerate(offers):
        label = _label(offer, index == talk.cursor, palette)
        if lines[-1] and lines[-1].cell_len + label.cell_len > width:
            lines.append(Text())
            rows.append(index)
        lines[-1].append_text(label)
    first = (sum(start <= talk.cursor for start in rows) - 1) // most * most
    shown = lines[first : first + most]
    if len(lines) > most:
        following = rows[first + most] if first + most < len(rows) else 0
        shown[-1].append(_MORE, pickable(ink(palette.high), "more", following))
    return shown + [Text()] * (most - len(shown))


def _label(offer: Offer, is_chosen: bool, palette: Palette) -> Text:
    word = (
        ink(palette.background, palette.high, True) if is_chosen else ink(palette.text, bold=True)
    )
    label = Text()
    label.append(
        f"{'▸' if is_chosen else ' '}{shortened(offer.word, 24)} ",
        pickable(word, "offer", offer.word),
    )
    if offer.about:
        label.append(f"({offer.about}) ", pickable(ink(palette.muted), "offer", offer.word))
    return label
