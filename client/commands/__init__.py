"""One file a command. Each defines `command`, and imports what is heavy only when it runs."""
