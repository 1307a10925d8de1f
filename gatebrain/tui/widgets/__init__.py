"""Widgets take values and post messages. They never train or touch files."""
