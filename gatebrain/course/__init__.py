"""The course, the experiments that follow it, marking and homework."""
