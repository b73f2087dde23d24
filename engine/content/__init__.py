"""The cards, maps and prices, as data."""
