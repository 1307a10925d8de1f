"""What each neuron computes."""
