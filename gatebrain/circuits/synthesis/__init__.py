"""Synthesis: from the rows that are wanted to a small circuit of the six gates."""
