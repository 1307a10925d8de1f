"""How a feature is written: x², x·y or sin(x). The text is only ever matched, and never run."""

import re
from typing import Any, Literal, NamedTuple

from gatebrain.errors import GatebrainError, quoted

MAX_FEATURES = 64

Form = Literal["square", "product", "sine"]

_WRITTEN = {"square": "{}²", "product": "{}·{}", "sine": "sin({})"}
_SQUARE_SIGN = re.compile(r"(?:\^|\*\*) ?2$|²$")
_TIMES_SIGN = re.compile("[*·⋅×]")
_SINE = re.compile(r"sin ?\((.+)\)|sin (.+)", re.IGNORECASE)


class Spelling(NamedTuple):
    """A feature's form, and the names of the inputs that it is worked out from."""

    form: Form
    names: tuple[str, ...]

    def __str__(self) -> str:
        return _WRITTEN[self.form].format(*self.names)


def read_feature(text: str) -> Spelling:
    tidy = " ".join(text.split())
    factors = tuple(name.strip() for name in _TIMES_SIGN.split(tidy))
    if (sign := _SQUARE_SIGN.search(tidy)) and sign.start():
        return Spelling("square", (tidy[: sign.start()].strip(),))
    if len(factors) == 2 and all(factors):
        is_square = factors[0] == factors[1]
        return Spelling("square", factors[:1]) if is_square else Spelling("product", factors)
    if sine := _SINE.fullmatch(tidy):
        return Spelling("sine", ((sine[1] or sine[2]).strip(),))
    raise GatebrainError(
        f"{quoted(text)} is not a feature. A feature is a square, a product or a sine of the "
        "table's inputs, as in x^2, x*y, sin(x)."
    )


def tidy_features(value: Any) -> tuple[str, ...]:
    """Features given as a list, or as one text with commas, each in its usual spelling."""
    texts = value.split(",") if isinstance(value, str) else value
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise ValueError
    if len(texts) > MAX_FEATURES:
        raise GatebrainError(f"{len(texts):,} features are past the limit of {MAX_FEATURES}.")
    return tuple(str(read_feature(text)) for text in texts if text.strip())
