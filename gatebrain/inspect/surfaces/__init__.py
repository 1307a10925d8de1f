"""A brain's answers over a square of two inputs."""
