"""The nand2tetris course's test scripts, and its Hack computer."""
