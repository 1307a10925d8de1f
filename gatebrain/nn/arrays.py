"""The type of the numbers that a network works on."""

from typing import Any

Array = Any  # a NumPy array or, where the equation allows it, a plain number
