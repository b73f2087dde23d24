"""The co-operative game: a voyage in which the table races the Storm. Start at `storm`."""
