"""`np` is NumPy. It loads on first use, so that `--help` can list the parts here without it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["Array", "np"]

Array = Any  # a NumPy array or, where the equation allows it, a plain number

if TYPE_CHECKING:
    import numpy as np
else:

    class _NumPy:
        """Fetches each of NumPy's names the first time that it is used."""

        def __getattr__(self, name):
            setattr(self, name, getattr(import_module("numpy"), name))
            return getattr(self, name)

    np = _NumPy()
