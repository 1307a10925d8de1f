"""Recipes as small JSON files."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import Any

import msgspec

from gatebrain import files
from gatebrain.errors import GatebrainError, error_at, quoted, unknown
from gatebrain.recipe import READING_CHOICES, SETTINGS, Recipe, TableSource

FORMAT = 3
_OWN_KEYS = ("format", "table", *READING_CHOICES, "layers")
_TABLE_KEYS: dict[str, tuple[Any, str]] = {
    "table": (str, 'one name in quotes, such as "xor"'),
    "outputs": (int | str | list[str | int], "a number of columns, or their names"),
    "unlisted": (str, '"zero" or "skip"'),
    "ignore": (int | str | list[str | int], "the names of columns"),
    "kinds": (str | list[str] | dict[str, str], 'text such as "age=numbers"'),
    "pick": (int | str, "the number of a table"),
}


def read_recipe(path: Path) -> tuple[Recipe, TableSource | None]:
    text = files.read_text(path, limit=files.MEGABYTE)
    try:
        return from_document(json.loads(text, object_pairs_hook=_tidy_keys), path.parent)
    except json.JSONDecodeError as error:
        raise error_at(str(path), error.lineno, f"not valid JSON: {error.msg}.") from None
    except (GatebrainError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise GatebrainError(f"{path}: {error}") from None


def from_document(document: Any, folder: Path) -> tuple[Recipe, TableSource | None]:
    """The recipe in parsed JSON, and its table, which if a file is relative to `folder`."""
    if not isinstance(document, Mapping):
        raise GatebrainError('A recipe is a JSON object, such as {"learning_rate": 0.05}.')
    if document.get("format", FORMAT) not in (1, 2, 3, "1", "2", "3"):
        raise GatebrainError(
            f"This recipe has format {quoted(document['format'])}, and this gatebrain reads "
            f"formats 1 to {FORMAT}. A newer gatebrain may open it."
        )
    for key in document:
        if key not in _OWN_KEYS and key not in SETTINGS:
            raise unknown("key", key, [*_OWN_KEYS, *SETTINGS])
    for key, (kind, wanted) in _TABLE_KEYS.items():
        try:
            msgspec.convert(document.get(key), kind | None)
        except msgspec.ValidationError:
            raise GatebrainError(f"{key} must be {wanted}, not {quoted(document[key])}.") from None
    options = {key: value for key, value in document.items() if key in SETTINGS}
    if "layers" in document:
        if options.keys() & {"hidden", "activation"}:
            raise GatebrainError('Give "layers", or "hidden" and "activation", but not both.')
        options |= _layer_options(document["layers"])
    recipe = Recipe(**options)
    if document.get("table") is None:
        return recipe, None
    name = document["table"]
    # A namesake in the working folder must not stand in for a file that is missing here.
    if files.is_file(folder / name) or (Path(name).suffix and files.is_file(name)):
        name = str((folder / name).absolute())
    return recipe, TableSource(name, *map(document.get, READING_CHOICES))


def _tidy_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    tidy: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower().replace("-", "_")
        if name in tidy:
            raise GatebrainError(f"The key {quoted(key)} is given twice.")
        tidy[name] = value
    return tidy


def _layer_options(layers: Any) -> dict[str, Any]:
    if not isinstance(layers, list) or not all(isinstance(layer, dict) for layer in layers):
        raise GatebrainError('"layers" is a list such as [{"size": 10, "activation": "relu"}].')
    for layer in layers:
        for key in layer.keys() - {"size", "activation"}:
            raise unknown("layer key", key, ("size", "activation"))
        if "size" not in layer:
            raise GatebrainError('Every layer needs a "size".')
    return {
        "hidden": [layer["size"] for layer in layers],
        "activation": [layer.get("activation", "relu") for layer in layers],
    }


def recipe_text(recipe: Recipe, table: TableSource, path: Path) -> str:
    """The contents of a recipe file that is to be kept at `path`."""
    name = table.name
    if files.is_file(name):
        with suppress(ValueError):  # on another Windows drive, only the full path will do
            name = Path(os.path.relpath(name, path.parent)).as_posix()
    document: dict[str, Any] = {"format": FORMAT, "table": name} | table.choices
    settings = recipe.changes()
    if recipe.hidden is not None:
        layers = zip(recipe.hidden, cycle(recipe.activation))
        document["layers"] = [{"size": size, "activation": unit} for size, unit in layers]
        settings.pop("hidden")
        settings.pop("activation", None)
    return json.dumps(document | settings, indent=2) + "\n"
