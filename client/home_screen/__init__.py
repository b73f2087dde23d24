"""The home screen: `pages` says what it offers, and `screen` draws that. It only chooses a command to run."""
