"""The questions through which the workbench is edited, and the answering of one."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple

from gatebrain.circuits.workbench.design import Terminal
from gatebrain.errors import GatebrainError


class Offer(NamedTuple):
    """An answer that can be typed, or chosen from those on offer."""

    word: str
    about: str = ""
    pin: Terminal | None = None  # what it stands for in the picture


class Question(NamedTuple):
    """One question. It stays until `accept` takes an answer without an error."""

    text: str
    offers: Sequence[Offer]
    accept: Callable[[str], Any] = str
    pin: Terminal | None = None  # what it is about in the picture
    is_open: bool = False  # what is typed is a new name, and not the start of an offer


# It yields each question, and is sent what that question's `accept` made of the answer.
Dialogue = Generator[Question, Any, None]


class Conversation:
    """A dialogue that is under way. `question` is None once it is over."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self.problem = ""
        self._go_on(None)

    def _go_on(self, result: Any) -> None:
        self.typed, self.cursor = "", 0
        try:
            self.question: Question | None = self._dialogue.send(result)
        except StopIteration:
            self.question = None
        except GatebrainError as error:
            self.question, self.problem = None, str(error)

    @property
    def offers(self) -> list[Offer]:
        """Those that begin as the typing does, with an exact match first."""
        if self.question is None or (self.question.is_open and self.typed):
            return []
        typed = self.typed.strip()
        found = [o for o in self.question.offers if o.word.lower().startswith(typed.lower())]
        return sorted(found, key=lambda o: (o.word != typed, o.word.lower() != typed.lower()))

    @property
    def offer(self) -> Offer | None:
        """What Enter would choose."""
        return self.offers[self.cursor] if self.offers else None

    def type(self, typed: str) -> None:
        self.typed, self.cursor, self.problem = typed, 0, ""

    def move(self, by: int) -> None:
        self.cursor = (self.cursor + by) % max(1, len(self.offers))

    def answer(self, word: str | None = None) -> None:
        word = word or (self.offer.word if self.offer else self.typed.strip())
        if self.question and word:
            try:
                result = self.question.accept(word)
            except GatebrainError as error:
                self.type(self.typed if self.question.is_open else "")  # a name can be mended
                self.problem = str(error)
            else:
                self.problem = ""
                self._go_on(result)
