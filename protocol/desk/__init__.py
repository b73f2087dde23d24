"""What a tournament's desk decides, and what its visitors check. The time is always passed in."""
