"""Waveforms: what a circuit's wires did at each clock, as a picture or as a file."""
