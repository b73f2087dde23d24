"""Telling a person which servers are about to be contacted for them, and what those can see."""

from collections.abc import Sequence

from client.text.nouns import listed
from p2p.local.addresses import parse_url
from p2p.local.public_servers import operator_of, public_relays
from protocol.address import Address


def disclosure(mailboxes: Sequence[str], relays: Sequence[Address]) -> str | None:
    """None if there is no mailbox and no public relay. A relay of one's own needs no introduction."""
    servers = [*(parse_url(url)[0] for url in mailboxes), *(r for r in relays if r in public_relays())]
    if not servers:
        return None
    operators = listed(list(dict.fromkeys(map(operator_of, servers))))
    return (
        f"This uses servers of {operators}. They see your IP address, the code's number, and when and how "
        "much you send, but no name, card or chat."
    )
