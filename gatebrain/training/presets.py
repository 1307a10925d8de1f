"""The presets: for each kind of table, the settings that a recipe gets if it leaves them open."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from gatebrain.tables.gates import is_six_gates
from gatebrain.tables.table import Table
from gatebrain.training.survey import Survey

FEW_INPUTS = 3  # with more, a few hundred rows are too far apart to show a shape
NOISY = 0.2  # the share of the targets' variance that the nearest rows do not explain
MOST_L2 = 0.03  # with more, a small table's weights all fall to 0


class Preset(NamedTuple):
    """Settings that suit one kind of table."""

    name: str
    hidden: tuple[int, ...]
    rate_divisor: float = 1  # for Adam, whose long steps would fit the noise in measurements
    is_penalised: bool = False
    spreads_bends: bool = False  # each first bias puts its unit's bend at a taught row


GATES = Preset("six gates", (10,))
TRUTH_TABLES = {  # by the most targets that each takes
    16: Preset("tiny truth table", (8,)),
    64: Preset("small truth table", (16,)),
    128: Preset("medium truth table", (32,)),
    8192: Preset("large truth table", (64,)),
    np.inf: Preset("huge truth table", (128,)),
}
CURVES = Preset("curves", (32, 32, 32), rate_divisor=3, spreads_bends=True)
NOISY_DATA = Preset("noisy data", (16,), rate_divisor=4, is_penalised=True)
CLEAN_DATA = Preset("clean data", (16,), rate_divisor=4)


def preset_for(table: Table, survey: Survey) -> Preset:
    if is_six_gates(table):
        return GATES
    if table.is_logic:
        targets = np.count_nonzero(~np.isnan(table.targets))
        return next(preset for most, preset in TRUTH_TABLES.items() if targets <= most)
    is_noisy = survey.noise > NOISY
    is_curved = survey.has_fine_detail or (table.quantities and not is_noisy)
    if is_curved and len(table.input_names) <= FEW_INPUTS:
        return CURVES
    return NOISY_DATA if is_noisy else CLEAN_DATA


def l2_for(survey: Survey, inputs: int, rows: int) -> float:
    """As in ridge regression, noise and inputs call for a larger penalty, and rows a smaller."""
    l2 = 2 * survey.noise * sqrt(inputs) / rows
    return float(f"{min(l2, MOST_L2):.1g}")
