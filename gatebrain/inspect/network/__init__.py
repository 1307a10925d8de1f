"""Every neuron's picture, joined by the weights."""
