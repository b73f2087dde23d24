"""Tournaments: the records that an organiser signs, and all that follows from them."""
