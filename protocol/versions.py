"""The release, and the newest version of each format that it reads.

A reader takes every version from 1 up to its own. A writer uses the lowest that can hold what it has to say,
so that older releases open as much as they can.
"""

RELEASE = "1.1.0"
FIRST_RELEASE = "1.0.0"

FIRST_FORMAT = 1
"""What is written, unless something needs more."""

CLOCK_FORMAT = 2
"""Of a match with clocks, late moves, and votes that state their grounds."""

MATCH_FORMAT = 2
IDENTITY_FORMAT = 1
SECRETS_FORMAT = 2
FRIENDS_FORMAT = 1
EXPORT_FORMAT = 1
ACHIEVEMENTS_FORMAT = 1
CHAT_FORMAT = 1
INVITE_FORMAT = 1
TOURNAMENT_FORMAT = 2
ENTRY_FORMAT = 1
DESK_FORMAT = 1
WIRE_FORMAT = 1
