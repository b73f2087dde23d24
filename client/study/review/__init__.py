"""The review of one seat's game: its state, its pages, and its console."""
