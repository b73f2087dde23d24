"""What goes on around a match: the market, sharing a keyboard, word from the others, and playing again."""
