"""The rules of the game: public state, content, the seeded dealer and bots."""
