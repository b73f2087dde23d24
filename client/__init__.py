"""The command line, the screens and the wording."""
