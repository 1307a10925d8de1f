"""The simulators, which run a circuit on a brain's gates. Start with reference.py."""
