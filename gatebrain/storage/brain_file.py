"""The brain file: one JSON document. docs/file-formats.md describes it."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from gatebrain import files
from gatebrain.brains.brain import MAX_WEIGHT, Brain
from gatebrain.brains.encoding import Encoding
from gatebrain.brains.features import NOT_FOR_GATES, Feature, features_named
from gatebrain.brains.history import MAX_EVENTS, MAX_POINTS, Curve, Ending, Event, History
from gatebrain.brains.layers import blank_network, slopes_of
from gatebrain.errors import GatebrainError, printable, unknown
from gatebrain.feature_spelling import Form
from gatebrain.nn import Activation, Architecture, Network, Part
from gatebrain.parts import part_for
from gatebrain.recipe import HIDDEN_UNITS, MAX_LAYERS, MAX_PARAMETERS, MAX_PENALTY, OUTPUT_UNITS
from gatebrain.storage.checkpoint_file import StoredCheckpoint, restored, stored
from gatebrain.storage.own_parts import GivenParts, Listing, NeedsPart, listing_of, with_names
from gatebrain.tables.gates import is_six_gates
from gatebrain.tables.table import Array, Table, bit_text, is_bit

FORMAT = 3
MAX_BYTES = 512 * files.MEGABYTE
MAX_SCALE = 1e31

_Index = Annotated[int, Meta(ge=0, le=2**53)]


class _Layer(Struct, omit_defaults=True):
    """One layer. `weights` has a list for each of its inputs."""

    activation: str
    weights: list[list[float]]
    biases: list[float]
    slopes: list[float] = []


class _Feature(Struct):
    """A further input. `inputs` are places in `input_names`."""

    form: Form
    inputs: tuple[int, ...]


class _Table(Struct, omit_defaults=True):
    """The brain's table. Rows of bits are strings such as "01-"."""

    name: str
    inputs: list[str | list[float]]
    targets: list[str | list[float]]
    held_out: list[_Index]
    taught_before: list[str | list[float]] = []
    observed: bool = False


class _Curve(Struct):
    """An error for each of some epochs."""

    epochs: Annotated[list[_Index], Meta(max_length=MAX_POINTS)]
    errors: list[float]


class _History(Struct, omit_defaults=True):
    """How training went."""

    error: _Curve
    held_out: _Curve
    events: Annotated[list[Event], Meta(max_length=MAX_EVENTS)]
    failure: Literal["stuck", "diverged"] | None = None


class _BrainFile(Struct, omit_defaults=True):
    """The whole document."""

    format: int
    precision: Literal["float64"]
    input_names: list[str]
    output_names: list[str]
    classes: bool
    input_scale: list[float]
    input_shift: list[float]
    layers: Annotated[list[_Layer], Meta(min_length=1, max_length=MAX_LAYERS + 1)]
    recipe: dict[str, Any]
    table: _Table
    history: _History
    own_parts: Listing = {}
    categories: dict[str, list[str]] = {}
    output_scale: list[float] = []
    output_shift: list[float] = []
    preset_l2: Annotated[float, Meta(ge=0, le=MAX_PENALTY)] = 0.0
    checkpoint: StoredCheckpoint | None = None
    features: list[_Feature] = []


def dumps(brain: Brain) -> bytes:
    table, history = brain.table, brain.history
    _numbers(brain.network.parameters, "a weight", MAX_WEIGHT)
    layers = [
        _Layer(
            layer.activation.name,
            layer.weights.T.tolist(),
            layer.biases.ravel().tolist() or [0.0] * len(layer.weights),
            slopes_of(layer).ravel().tolist(),
        )
        for layer in brain.network.layers
    ]
    rows = _Table(
        table.name,
        _written_rows(table.inputs),
        table.targets.tolist() if table.quantities else list(bit_text(table.targets)),
        brain.held_out.tolist(),
        _written_rows(brain.taught_before),
        table.observed,
    )
    failure: Any = brain.ending if brain.has_failed else None
    error, held_out = (
        _Curve(curve.epochs.tolist(), curve.errors.tolist())
        for curve in (history.error, history.held_out)
    )
    document = _BrainFile(
        FORMAT,
        "float64",
        list(table.input_names),
        list(table.output_names),
        table.classes,
        brain.encoding.scale.ravel().tolist(),
        brain.encoding.shift.ravel().tolist(),
        layers,
        with_names(brain.recipe),
        rows,
        _History(error, held_out, history.events, failure),
        listing_of(brain.recipe),
        {name: list(words) for name, words in table.categories.items()},
        brain.encoding.output_scale.ravel().tolist(),
        brain.encoding.output_shift.ravel().tolist(),
        brain.preset_l2,
        stored(brain),
        [_Feature(*feature) for feature in brain.encoding.features],
    )
    data = _laid_out(msgspec.to_builtins(document), b"\n") + b"\n"
    if len(data) > MAX_BYTES:
        raise GatebrainError(f"This brain is past the limit of {MAX_BYTES // files.MEGABYTE} MB.")
    return data


def _written_rows(inputs: Array) -> list[Any]:
    return bit_text(inputs) if is_bit(inputs).all() else list(inputs.tolist())


def _read_rows(rows: list[Any], width: int, place: str) -> Array:
    if not rows:
        return np.empty((0, width))
    if all(isinstance(row, str) for row in rows):
        return _bits(rows, width, place)
    return _numbers(rows, place, MAX_SCALE, (len(rows), width))


def _laid_out(value: Any, newline: bytes) -> bytes:
    """JSON with each innermost list on one line, so that a matrix looks like one."""
    inner, encode = newline + b"  ", msgspec.json.encode
    if isinstance(value, dict):
        items = [encode(key) + b": " + _laid_out(item, inner) for key, item in value.items()]
        return b"{" + inner + (b"," + inner).join(items) + newline + b"}"
    if isinstance(value, list) and value and isinstance(value[0], dict | list):
        return (
            b"[" + inner + (b"," + inner).join(_laid_out(v, inner) for v in value) + newline + b"]"
        )
    return encode(value)


def read(path: Path, parts: Iterable[Part] = ()) -> Brain:
    data = files.read_bytes(path, MAX_BYTES)
    try:
        document = json.loads(data, parse_float=_number)
        if not isinstance(document, dict) or not {"format", "layers"} & document.keys():
            raise GatebrainError('it has no "format" or "layers".')
        if isinstance(document.get("format"), int) and not 1 <= document["format"] <= FORMAT:
            raise GatebrainError(
                f"its format is {document['format']}, and this gatebrain reads "
                f"formats 1 to {FORMAT}. A newer gatebrain may open it."
            )
        return _brain(msgspec.convert(document, _BrainFile), parts)
    except NeedsPart as error:
        raise GatebrainError(f"Cannot open {path}: {error}") from None
    except json.JSONDecodeError as error:
        cause = f"it is cut short or is not JSON (line {error.lineno}: {error.msg})."
    except RecursionError:
        cause = "it is nested too deeply."
    except (GatebrainError, msgspec.ValidationError, ValueError, OverflowError) as error:
        cause = str(error)
    raise GatebrainError(f"{path} is not a usable brain: {cause}")


def _number(text: str) -> float:
    """Calling back into Python lets other threads run, so a huge file does not freeze the app."""
    return float(text)


def _brain(file: _BrainFile, parts: Iterable[Part]) -> Brain:
    given = GivenParts(file.own_parts, parts)
    recipe = given.recipe(file.recipe)
    inputs, outputs = len(file.input_names), len(file.output_names)
    table = Table(
        file.table.name,
        tuple(file.input_names),
        tuple(file.output_names),
        _read_rows(file.table.inputs, inputs, "table.inputs"),
        _read_rows(file.table.targets, outputs, "table.targets"),
        file.classes,
        quantities=bool(file.output_scale),
        categories={name: tuple(words) for name, words in file.categories.items()},
        observed=file.table.observed,
    )
    held_out = np.array(sorted(set(file.table.held_out)), np.intp)
    if (held_out >= len(table)).any() or table.specified.sum() <= table.specified[held_out].sum():
        raise GatebrainError("table.held_out names rows that are not there, or leaves none.")
    scaled = outputs if table.quantities else 0
    encoding = Encoding(
        _numbers(file.input_scale, "input_scale", MAX_SCALE, (inputs,))[:, None],
        _numbers(file.input_shift, "input_shift", MAX_SCALE, (inputs,))[:, None],
        _numbers(file.output_scale, "output_scale", MAX_SCALE, (scaled,))[:, None],
        _numbers(file.output_shift, "output_shift", MAX_SCALE, (scaled,))[:, None],
        tuple(Feature(feature.form, feature.inputs) for feature in file.features),
    )
    if encoding.features != features_named(recipe.features, table.input_names):
        raise GatebrainError("its features are not those of its recipe.")
    if encoding.features and is_six_gates(table):
        raise GatebrainError(NOT_FOR_GATES)
    if (encoding.output_scale < 1 / MAX_SCALE).any():
        raise GatebrainError("output_scale must be above 0.")
    events = [event._replace(detail=printable(event.detail)) for event in file.history.events]
    history = History(_curve(file.history.error), _curve(file.history.held_out), events)
    network = _network(file.layers, encoding.width, outputs, recipe.bias, given)
    ending = Ending(file.history.failure) if file.history.failure else None
    taught_before = _read_rows(file.table.taught_before, inputs, "table.taught_before")
    checkpoint = restored(file.checkpoint, network.parameters.size) if file.checkpoint else None
    return Brain(
        network,
        encoding,
        table,
        recipe,
        history,
        held_out,
        ending,
        taught_before,
        file.preset_l2,
        checkpoint,
    )


def _network(
    layers: list[_Layer], inputs: int, outputs: int, bias: bool, given: GivenParts
) -> Network:
    sizes, activations = [inputs], []
    for layer in layers:
        unit, known = given.activation(layer.activation), HIDDEN_UNITS
        if layer is layers[-1]:
            known = OUTPUT_UNITS
        if isinstance(unit, str) and unit not in known:
            raise unknown("activation", unit, known)
        activations.append(part_for(Activation, unit))
        sums = len(layer.weights[0]) if layer.weights else 0
        sizes.append(max(1, sums // activations[-1].sums_per_unit))
    sizes[-1] = outputs
    bias = bias or any(any(layer.biases) for layer in layers)
    architecture = Architecture(tuple(sizes), tuple(activations), bias)
    if architecture.parameter_count > MAX_PARAMETERS:
        raise GatebrainError(f"it has more than the limit of {MAX_PARAMETERS:,} parameters.")
    network = blank_network(architecture)
    for index, (saved, built) in enumerate(zip(layers, network.layers)):
        place, (weights, biases, _), slopes = f"layers[{index}]", built, slopes_of(built)
        weights[:] = _numbers(saved.weights, f"{place}.weights", MAX_WEIGHT, weights.T.shape).T
        numbers = _numbers(saved.biases, f"{place}.biases", MAX_WEIGHT, (len(weights),))
        biases[:, 0] = numbers[: len(biases)]
        slopes[:, 0] = _numbers(saved.slopes, f"{place}.slopes", MAX_WEIGHT, (len(slopes),))
    return network


def _numbers(values: Any, place: str, limit: float, shape: tuple[int, ...] | None = None) -> Array:
    try:
        array = np.asarray(values, np.float64)
    except ValueError:
        raise GatebrainError(f"the rows of {place} are not all numbers of one length.") from None
    if shape is not None and array.shape != shape:
        raise GatebrainError(f"{place} has the shape {array.shape}, where {shape} is needed.")
    if not (np.abs(array) <= limit).all():
        raise GatebrainError(f"{place} holds a number that is not finite, or is past ±{limit:g}.")
    return array


def _bits(rows: list[str], width: int, place: str) -> Array:
    text = "".join(rows).encode(errors="replace")
    if set(map(len, rows)) != {width} or text.translate(None, b"01-"):
        raise GatebrainError(f"each row of {place} must be {width} of the characters 0, 1 and -.")
    characters = np.frombuffer(text, np.uint8).reshape(-1, width)
    return np.where(characters == ord("-"), np.float32("nan"), characters == ord("1"))


def _curve(curve: _Curve) -> Curve:
    errors = _numbers(curve.errors, "the history", 1e300, (len(curve.epochs),))
    if (np.diff(curve.epochs) <= 0).any():
        raise GatebrainError("the history's epochs do not count upwards.")
    return Curve(curve.epochs, errors.tolist())
