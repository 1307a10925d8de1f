"""Every neuron's value on one row."""
