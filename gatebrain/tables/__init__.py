"""What is learned: tables, and the ways to name, read and write them."""
