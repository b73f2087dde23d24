"""Fuzzing the parsers that this project wrote: `python -m tests.fuzz NAME SECONDS`, with the `fuzz` extra."""
