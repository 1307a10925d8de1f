"""For teachers: rosters, marking many brains, and homework."""
