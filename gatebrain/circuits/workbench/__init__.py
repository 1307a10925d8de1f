"""The Circuits screen."""
