"""The outputs that a file marks itself: by an Inputs/Outputs row, or by a dividing column."""

from gatebrain.tables.reader.kinds import Column
from gatebrain.tables.reader.naming import COUNTER, IDENTIFIER, REMARK, is_named
from gatebrain.tables.reader.words import sides_named


def marked_outputs(everything: list[Column], data: list[Column]) -> list[list[Column]]:
    """Each reading that the marks allow, as the outputs among the `data` columns."""
    if not data:
        return []
    sheet = data[0].sheet
    if outputs := _under_outputs(sheet.groups or [], data):
        return [outputs]
    if readings := _after("bar", everything, data) or _after("gap", everything, data):
        return readings
    outputs = _under_outputs(sheet.header or [], data)
    return [outputs] if outputs else []


def _after(kind: str, everything: list[Column], data: list[Column]) -> list[list[Column]]:
    dividers = [c.number for c in everything if c.is_divider and c.kind == kind]
    inside = [number for number in dividers if data[0].number < number < data[-1].number]
    return [[column for column in data if column.number > number] for number in inside]


def _under_outputs(row: list[str], data: list[Column]) -> list[Column]:
    """The columns under Outputs, if every one that could be learned is under Inputs or Outputs."""
    sides = sides_named(row)
    if not sides:
        return []
    under = {column: sides[min(column.number, len(sides)) - 1] for column in data}
    if any(side is None and not _is_aside(column) for column, side in under.items()):
        return []
    return [column for column, side in under.items() if side == "out"]


def _is_aside(column: Column) -> bool:
    return any(is_named(column, title) for title in (IDENTIFIER, COUNTER, REMARK))
