"""Netlists, and running them on a brain's gates."""
