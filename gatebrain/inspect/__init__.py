"""What a brain does, as numbers: its neurons, its surfaces, one step of learning, its margins."""
