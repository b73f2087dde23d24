"""The rules by which peers agree on a match, with no socket, disk or clock of their own.

From the top layer down:

- `desk`: a tournament's desk, as its organiser and its visitors follow it.
- `tournament`, `lobby`: who plays whom, and on what terms.
- `sync`: keeping one peer in step with its neighbours over time.
- `exchange`: what peers hand to each other, frames and invites.
- `peer`: one machine's copy of a match, and what it signs.
- `files`: match files, and verdicts on them.
- `history`: the signed ledger, as anyone can know it.
- `dealers`: shuffling and dealing, from a public seed or sealed.

The loose files are what all of these use: the encoding, keys, names, errors and versions.
"""

from engine.compat.forwarding import forward_old_names

forward_old_names()
