"""Brains on disk: the file format, the folder of saved brains, and exports."""
