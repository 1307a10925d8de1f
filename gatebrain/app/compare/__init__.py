"""The Compare screen: one setting varied over many seeds."""
