"""Features: further inputs for the network, worked out from the table's own.

They are worked out from the inputs as those are fed, so numbers have mean 0 and deviation 1.
A feature therefore does the same in any units, and needs no scaling of its own.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gatebrain.errors import GatebrainError, quoted, shortened
from gatebrain.feature_spelling import Form, Spelling, read_feature
from gatebrain.tables.gates import is_six_gates
from gatebrain.tables.table import Array, Table, fold

SINE_FREQUENCY = np.pi  # one whole wave in two standard deviations
MOST_INPUTS_OFFERED = 8  # the products grow as its square

NOT_FOR_GATES = (
    "The six gates take no features, because in a circuit each gate is a network of just A and B."
)


class Feature(NamedTuple):
    """A form, and the columns of the table that go into it."""

    form: Form
    columns: tuple[int, ...]

    def name(self, input_names: Sequence[str]) -> str:
        return str(Spelling(self.form, tuple(input_names[column] for column in self.columns)))

    def of(self, fed: Array) -> Array:
        """Its value for each row, from the scaled (inputs, rows)."""
        first, last = fed[self.columns[0]], fed[self.columns[-1]]
        return np.asarray(np.sin(SINE_FREQUENCY * first) if self.form == "sine" else first * last)


def features_on_offer(table: Table) -> list[str]:
    """The features of a table's first few inputs, as a recipe spells them. Categories get none."""
    if is_six_gates(table):
        return []
    columns = [field.start for field in table.fields if not field.words][:MOST_INPUTS_OFFERED]
    numbers = [column for column in columns if not table.bit_columns[column]]
    features = [
        *(Feature("square", (column,)) for column in numbers),
        *(Feature("product", pair) for pair in combinations(columns, 2)),
        *(Feature("sine", (column,)) for column in numbers),
    ]
    return [f.name(table.input_names) for f in features if _can_be_typed(f, table.input_names)]


def _can_be_typed(feature: Feature, input_names: Sequence[str]) -> bool:
    """An input's name may hold a comma or a times sign of its own."""
    try:
        return features_named(feature.name(input_names).split(","), input_names) == (feature,)
    except GatebrainError:
        return False


def features_for(table: Table, texts: Sequence[str]) -> tuple[Feature, ...]:
    """The features for a new brain. One that could tell it nothing is refused."""
    if texts and is_six_gates(table):
        raise GatebrainError(f"{NOT_FOR_GATES} Try one gate's table, such as xor with A*B.")
    features = features_named(texts, table.input_names)
    for text, feature in zip(texts, features):
        if feature.form != "product" and table.bit_columns[feature.columns[0]]:
            raise GatebrainError(
                f"The feature {quoted(text)} adds nothing, because "
                f"{shortened(table.input_names[feature.columns[0]])} is only ever 0 or 1. "
                "Of bits, only products are features."
            )
    return features


def features_named(texts: Sequence[str], input_names: Sequence[str]) -> tuple[Feature, ...]:
    features: list[Feature] = []
    for text in texts:
        form, names = read_feature(text)
        columns = tuple(sorted({_column(name, input_names, text) for name in names}))
        if len(columns) < len(names):  # as in x*X
            form = "square"
        feature = Feature(form, columns)
        if feature in features:
            raise GatebrainError(f"The feature {quoted(text)} is given twice.")
        if feature.name(input_names) in input_names:
            raise GatebrainError(f"The table already has an input named {quoted(text)}.")
        features.append(feature)
    return tuple(features)


def _column(name: str, input_names: Sequence[str], text: str) -> int:
    if name in input_names:
        return input_names.index(name)
    alike = [column for column, own in enumerate(input_names) if fold(own) == fold(name)]
    if len(alike) != 1:
        raise GatebrainError(
            f"The feature {quoted(text)} is not a square, a product or a sine of this table's "
            f"inputs, which are {shortened(', '.join(input_names), 80)}."
        )
    return alike[0]
