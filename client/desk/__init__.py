"""A tournament's desk: running one, visiting one, and the hall that both are shown."""
