"""One step of backpropagation, with every number."""
