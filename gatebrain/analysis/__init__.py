"""What a brain does: its neurons, one step of its learning, its margins, and sweeps of seeds."""
