"""Between a line and the game's answer: what has been sent, and the lines that wait behind it."""
