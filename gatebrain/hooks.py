"""What the core offers but cannot do itself. gatebrain/__init__.py says who does each."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

html_of: Callable[[object], str]
save: Callable[..., Path]
table_of_circuit: Callable[[Path], Any]


class ShownAsHtml:
    """An object that a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        return html_of(self)  # noqa: F821
