"""Letting a notebook show an object as HTML."""

from importlib import import_module


class ShownAsHtml:
    """Jupyter calls `_repr_html_`. Only then is display/ imported, since it builds on the rest."""

    def _repr_html_(self) -> str:
        html: str = import_module("gatebrain.app.notebook").html_of(self)
        return html
