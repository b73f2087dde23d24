"""Getting to a networked match: hosting, joining, watching and returning."""
