"""The built-in experiments: a short text and one or more recipes each, kept in experiments.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gatebrain.recipe import Recipe, TableSource
from gatebrain.recipe_file import from_document


class Variant(NamedTuple):
    """One of the recipes that a experiment compares."""

    label: str
    recipe: Recipe
    table: TableSource


class Experiment(NamedTuple):
    """A short text, and the recipes that show what it says."""

    name: str
    title: str
    watch: str
    why: str
    change: str
    seeds: int  # how many the text's figures are over
    variants: tuple[Variant, ...]

    @property
    def sections(self) -> dict[str, str]:
        return {"What to watch": self.watch, "Why": self.why, "What to change next": self.change}


@cache
def experiments() -> dict[str, Experiment]:
    folder = Path(__file__).parent
    found = {}
    for name, experiment in tomllib.loads((folder / "experiments.toml").read_text("utf-8")).items():
        variants = []
        for label, changes in experiment["variants"].items():
            recipe, table = from_document(experiment.get("recipe", {}) | changes, folder)
            variants.append(Variant(label, recipe, table or TableSource("gates")))
        texts = (" ".join(experiment[key].split()) for key in ("title", "watch", "why", "change"))
        title, watch, why, change = texts
        found[name] = Experiment(
            name, title, watch, why, change, experiment["seeds"], tuple(variants)
        )
    return found
