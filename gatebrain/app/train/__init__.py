"""The Train screen, and its options."""
