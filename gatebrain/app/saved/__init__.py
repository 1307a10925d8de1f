"""The Save and Load screens."""
