"""Brains: making one from a table and a recipe, asking it, keeping it and handing it on."""
