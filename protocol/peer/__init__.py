"""One machine's part in a match: its seats, what it signs, and what it sends to a peer who is behind.

Start at `replica`. `recovery` makes one from whatever files are left.
"""
