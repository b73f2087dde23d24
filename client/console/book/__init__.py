"""The rule book, and the tables of cards that go with it."""
