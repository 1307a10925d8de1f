"""The built-in 8-bit computer."""
