"""The two ends of a link to a tournament's desk."""
