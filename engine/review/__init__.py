"""Looking back on a game: where the points came from, and which decisions cost most."""
