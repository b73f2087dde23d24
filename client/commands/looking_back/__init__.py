"""The commands about games that have been played."""
