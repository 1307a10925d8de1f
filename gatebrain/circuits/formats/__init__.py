"""The languages that circuits are written in."""
