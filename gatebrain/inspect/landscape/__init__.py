"""The error as a map over the weights."""
