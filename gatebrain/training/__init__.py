"""Table + recipe → brain: one run, or a sweep of many seeds."""
