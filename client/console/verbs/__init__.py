"""Every word that can be typed at the prompt. `verb` says what one is, and the grammar lists them."""
