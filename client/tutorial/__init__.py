"""Learning the game: short `chapters` on a `stage` with a `tutor`, and then a voyage with a `coach`."""
