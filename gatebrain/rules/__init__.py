"""The rule behind a truth table or a brain: its shortest expression, and its Karnaugh map."""
