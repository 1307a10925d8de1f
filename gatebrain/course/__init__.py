"""The course, the experiments that follow it, and the glossary."""
