"""The Ship Board: what is aboard, and where it may go."""
