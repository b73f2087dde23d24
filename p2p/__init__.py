"""Sockets and disks: all that carries the protocol out on a real machine.

From the top layer down:

- `match`, `lobby`: each runs on an endpoint for a while, and returns.
- `desk`: the two ends of a link to a tournament's desk.
- `links`: this peer's endpoint, and its authenticated links to others.
- `rendezvous`: trading a short code for an invite.
- `transport`: ways to get a byte stream between two machines.
- `local`: this machine's addresses, LAN and router.
- `disk`: writes that survive a crash.
"""

from engine.compat.forwarding import forward_old_names

forward_old_names()
