"""What a column's title says about its role, and how users name a column."""

import re
from collections.abc import Sequence

from gatebrain.errors import GatebrainError, unknown
from gatebrain.tables.reader.kinds import Column
from gatebrain.tables.table import fold

TARGET = re.compile(
    r"(class|label|target|outcome)(es|s|[ _.-]?(type|name|label|variable))?"
    r"|species|variety|kind|diagnosis|survived"
)
REMARK = re.compile(r"(note|remark|comment|description|explanation|meaning)s?")
IDENTIFIER = re.compile(
    r"(.*[ _.-]|row|passenger|customer|user)?id|#|index|row|(s[lr]?\.? ?)?no\.?|unnamed: 0"
)
COUNTER = re.compile(r"(time|step|cycle|tick)s?\b.*|t|dec|decimal|minterm|number|digit|hex")
OPERATOR = re.compile(r"[(\s]*([¬~&∧∨⊕→↔⇒⇔⊃≡]|/\\|\\/|<?->)[(\s]*")  # as in `p | ∨ | ¬ | q`


def is_named(column: Column, pattern: re.Pattern[str]) -> bool:
    return pattern.fullmatch(fold(column.stem)) is not None


def handle(column: Column, columns: Sequence[Column]) -> str:
    """What to type for a column: its title where that will do, else its place."""
    is_unique = sum(other.stem == column.stem for other in columns) == 1
    if is_unique and re.fullmatch(r"(?!-?\d+$)[^,=]+", column.stem):
        return column.stem
    return f"column{column.number}"


def columns_named(typed: str, columns: Sequence[Column]) -> list[Column]:
    """The columns in a list such as "S, Cout" or "column1"."""
    is_one_title = bool(typed) and any(column.title == typed for column in columns)
    names = [typed] if is_one_title else [name for name in typed.split(",") if name.strip()]
    return list(dict.fromkeys(_column_named(name.strip(), columns) for name in names))


def _column_named(name: str, columns: Sequence[Column]) -> Column:
    for spelling in (str, fold):
        found = [c for c in columns if spelling(name) in (spelling(c.title), spelling(c.stem))]
        if len(found) == 1:
            return found[0]
    place = re.fullmatch(r"(?:column|col|c|in|#) ?(\d{1,9})", fold(name))
    for column in columns:
        if place and column.number == int(place[1]):
            return column
    known = [handle(column, columns) for column in columns]
    raise GatebrainError(f"{columns[0].sheet.source}: {unknown('column', name, known)}")
