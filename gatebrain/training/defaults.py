"""Choosing whatever a recipe leaves open, to suit the table."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from gatebrain.errors import GatebrainError
from gatebrain.nn import Activation, Architecture, Loss, Optimizer
from gatebrain.parts import Missing, part_for
from gatebrain.recipe import MAX_PARAMETERS, Recipe
from gatebrain.tables.gates import is_six_gates
from gatebrain.tables.table import Array, Table
from gatebrain.training.holding_out import rows_to_hold_out
from gatebrain.training.levenberg_marquardt import LevenbergMarquardt
from gatebrain.training.survey import Survey, survey

MAX_BATCH_NUMBERS = 2**27  # a batch's rows times the network's units
MAX_JACOBIAN = 2**22

GATES_WIDTH = 10
FEW_INPUTS = 3  # with more, a few hundred rows are too far apart to show a shape
CURVE_NOISE = 0.1  # a quantity with less noise than this is a curve, to be followed closely
TIGHT_NOISE = 0.03  # with more, even the nearest rows disagree, and the fit must be exact
TIGHT_LAYERS, TIGHT_BATCH_ROWS = (64, 64, 64, 64, 64), 50
FULL_BATCH_ROWS = 1024  # up to here, a step looks at the whole table
BATCH_ROWS = 256

Method = Optimizer | LevenbergMarquardt


class FullRecipe(NamedTuple):
    """A recipe with every blank filled in."""

    given: Recipe
    architecture: Architecture
    loss: Loss
    optimizer: Method
    rate: float
    usual_rate: float  # what the rate would be if the recipe left it open
    batch_size: int
    epochs: int
    patience: int  # the epochs within which the error should fall by a fifth
    converges: bool  # it may end without having learned every row
    may_redraw: bool
    may_slow: bool
    may_widen: bool
    spreads_bends: bool  # the first biases are fitted to the rows
    # The share of the targets' variance that is not worth fitting. A stack has one for each seed.
    noise: float | Array


def fill_in(
    table: Table,
    recipe: Recipe,
    rows: int,
    built: Architecture | None = None,
    held_out: Array | None = None,
) -> FullRecipe:
    """The settings for training on `rows` examples, from new weights or a `built` network."""
    gates, solves = is_six_gates(table), recipe.optimizer == "lm"
    if held_out is None:
        held_out = rows_to_hold_out(table, recipe)
    found = survey(table, table.taught(held_out))
    deep_layers = _deep_layers(table, found)
    architecture = built or _architecture(table, recipe, gates, () if solves else deep_layers)
    optimizer = LevenbergMarquardt() if solves else part_for(Optimizer, recipe.optimizer)
    loss = recipe.loss_for(architecture.activations[-1])
    for part in (loss, optimizer):
        if isinstance(part, Missing):
            part.refuse()
    if architecture.activations[-1].name == "softmax":
        _require_classes(table)

    batch_size = recipe.batch_size
    if batch_size is None and rows > FULL_BATCH_ROWS and not solves:
        batch_size = BATCH_ROWS
    # Small batches jostle the boundary, until it lies well clear of the points on both sides.
    is_tight = deep_layers == TIGHT_LAYERS and architecture.sizes[1:-1] == TIGHT_LAYERS
    jostles = is_tight and batch_size is None and not solves
    if jostles:
        batch_size = TIGHT_BATCH_ROWS
    batch_size = min(batch_size or rows, rows)
    if problem := too_large(architecture, batch_size, recipe):
        raise GatebrainError(problem)

    usual = usual_rate(optimizer, architecture, batched=batch_size < rows)
    if optimizer.adapts and not (table.is_logic or solves or jostles):
        usual /= 3 if deep_layers else 4  # measurements overlap, and long steps fit their noise
    rate = recipe.learning_rate or usual
    patience = optimizer.patience
    if rate < usual and not solves:  # a user's gentler rate is slow, not stalled
        patience = round(patience * min(usual / rate, 1e6))
    epochs = 5000 if optimizer.adapts else 20_000
    if rows > 4 * FULL_BATCH_ROWS:
        epochs = max(100, epochs * 4 * FULL_BATCH_ROWS // rows)
    if rows > FULL_BATCH_ROWS and batch_size < rows:  # an epoch is then many steps
        patience = max(3, round(patience * sqrt(4 * batch_size / rows)))
    if jostles:
        patience //= 2  # here too an epoch is several steps

    rescue = recipe.rescue and table.is_logic
    may_grow = recipe.hidden is None and not recipe.penalty
    # Whoever picks the shape or the epochs may want to watch it overfit.
    avoids_noise = recipe.hidden is None and recipe.epochs is None and rows <= FULL_BATCH_ROWS
    depth = len(architecture.sizes) - 2
    return FullRecipe(
        recipe,
        architecture,
        loss,
        optimizer,
        rate,
        usual,
        batch_size,
        epochs if recipe.epochs is None else recipe.epochs,
        patience,
        converges=not table.is_logic,
        may_redraw=rescue and depth > 0,
        may_slow=rescue and not gates and recipe.learning_rate is None and not solves,
        may_widen=rescue and not gates and may_grow and depth == 1,
        spreads_bends=bool(deep_layers) and recipe.bias and recipe.init != "zeros",
        noise=found.noise if found and avoids_noise else 0.0,
    )


def too_large(architecture: Architecture, batch_size: int, recipe: Recipe) -> str | None:
    """The limit that training would pass, if any."""
    parameters = architecture.parameter_count
    if parameters > MAX_PARAMETERS:
        return f"This network has {parameters:,} parameters, past the limit of {MAX_PARAMETERS:,}."
    jacobian = batch_size * architecture.sizes[-1] * parameters
    if recipe.optimizer == "lm" and jacobian > MAX_JACOBIAN:
        return (
            f"lm is for small tables: rows × outputs × parameters is {jacobian:,} here, "
            f"past the limit of {MAX_JACOBIAN:,}. Use the adam optimizer."
        )
    if batch_size * sum(architecture.sizes) > MAX_BATCH_NUMBERS:
        most = MAX_BATCH_NUMBERS // sum(architecture.sizes)
        return f"A batch of {batch_size:,} rows is past the limit of {most:,} for this network."
    return None


def _require_classes(table: Table) -> None:
    if len(table.output_names) == 1 or not (table.targets.sum(axis=1) == 1).all():
        raise GatebrainError(
            f"A softmax output picks one of several classes, and the outputs of {table.name} are "
            "not classes. Use a sigmoid output."
        )


def _deep_layers(table: Table, found: Survey | None) -> tuple[int, ...]:
    """Hidden layers for points that bend too often for one layer. Other tables get none."""
    if found is None or len(table.input_names) > FEW_INPUTS:
        return ()
    if found.has_fine_detail:
        is_tight = found.noise > TIGHT_NOISE and not table.quantities
        return TIGHT_LAYERS if is_tight else (32, 32, 32)
    return (16, 16) if table.quantities and found.noise < CURVE_NOISE else ()


def _architecture(
    table: Table, recipe: Recipe, gates: bool, deep_layers: tuple[int, ...]
) -> Architecture:
    hidden = recipe.hidden
    if hidden is None:
        hidden = deep_layers or (GATES_WIDTH if gates else _width(table, recipe),)
    output = recipe.output_activation or ("softmax" if table.classes else "sigmoid")
    if table.quantities:
        if recipe.output_activation in ("sigmoid", "softmax") or recipe.loss == "cross-entropy":
            raise GatebrainError(
                f"The outputs of {table.name} are quantities, not numbers from 0 to 1. They need "
                "a linear output, and the squared or the absolute loss."
            )
        output = recipe.output_activation or "linear"
    units = recipe.activation * len(hidden) if len(recipe.activation) == 1 else recipe.activation
    sizes = (len(table.input_names), *hidden, len(table.output_names))
    activations = tuple(part_for(Activation, unit) for unit in (*units, output))
    return Architecture(sizes, activations, recipe.bias)


def _width(table: Table, recipe: Recipe) -> int:
    """Wide enough to learn quickly; tiny tables get a network that can be drawn whole."""
    if not table.is_logic:
        return 16
    taught = np.count_nonzero(~np.isnan(table.targets))
    for most, width in ((16, 8), (64, 16), (128, 32), (8192, 64)):
        if taught <= most:
            return min(width, 16) if recipe.optimizer == "lm" else width
    return 128


def usual_rate(optimizer: Method, architecture: Architecture, batched: bool) -> float:
    """Deeper and wider networks, unbounded outputs and noisy batches all want shorter steps."""
    rate = optimizer.usual_rate
    if isinstance(optimizer, LevenbergMarquardt):
        return rate
    depth, widest = len(architecture.sizes) - 2, max(architecture.sizes[1:-1], default=1)
    rate /= max(1, depth) * max(1, widest / 64)
    if architecture.activations[-1].name == "linear":
        rate /= 10 * max(1, widest / 16)
    if batched:
        rate /= 10 if optimizer.remembers else 5
    return float(f"{rate:.2g}")
