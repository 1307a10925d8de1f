"""What a circuit is made of: chips, parts, ports and wires."""
