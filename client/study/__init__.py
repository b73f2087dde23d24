"""Getting better, away from any match: the review, practice games, scenarios and the logbook."""
