"""Widgets draw the values that they are given, and post messages. They change nothing else."""
