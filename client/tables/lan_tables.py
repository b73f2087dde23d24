"""Finding an open table on the LAN, for `join` with no invite."""

import json
from collections.abc import Callable, Collection

import click
import trio

from client.errors import BadInput, Failure
from client.frontends.choose import is_terminal
from client.tables.asking import STILL_WAITING, say_aside
from client.tables.lobbies.guest import Destination
from p2p.local.addresses import addresses_of, is_loopback
from p2p.local.lan import Lan, Sighting
from p2p.local.permissions import permission_advice
from protocol.address import Address
from protocol.exchange.invite import pin_of
from protocol.text import name_key

LOOK_SECONDS = 2.5
PATIENT_SECONDS = 8.0
GLANCE_SECONDS = 0.1
_NONE_YET = "None yet. A table elsewhere needs its code: saltledger join CODE."


async def look_around(
    listen_host: str, is_wanted: Callable[[Sighting], object], seconds: float, none_yet: str
) -> list[Sighting]:
    if all(is_loopback(address.host) for address in addresses_of(Address(listen_host, 0))):
        raise Failure("This computer is not on any network, or --listen keeps it off. Connect to the Wi-Fi.")
    lan = Lan(listen_host)
    found: list[Sighting] = []
    try:
        if not await lan.start():
            raise Failure("There is no LAN to search from this address. Join with an invite instead.")
        started, has_explained = trio.current_time(), seconds <= PATIENT_SECONDS
        with trio.move_on_after(max(seconds, PATIENT_SECONDS)):
            while not found or trio.current_time() - started < LOOK_SECONDS:
                if not has_explained and trio.current_time() - started > 2 * LOOK_SECONDS:
                    has_explained = True
                    say_aside(f"{none_yet}{permission_advice()}\n{STILL_WAITING}")
                await trio.sleep(GLANCE_SECONDS)
                found = list(filter(is_wanted, lan.sightings))
    finally:
        await lan.aclose()
    return sorted(found, key=lambda table: (table.beacon.host, table.pin))


def choose_lan_table(
    listen_host: str,
    host_name: str | None,
    *,
    as_json: bool,
    wait: float = 0.0,
    hosts: Collection[bytes] = (),
) -> Destination | None:
    """With nobody to ask, and no host named, the tables are only listed.

    `hosts` are the keys of a tournament's table, if only that will do.
    """

    def is_wanted(table: Sighting) -> bool:
        is_named = host_name is None or name_key(table.beacon.host) == name_key(host_name)
        return bool(table.beacon.host) and is_named and (not hosts or table.pin in map(pin_of, hosts))

    if not as_json:
        click.echo("Looking for tables on this network...", err=True)
    tables = trio.run(look_around, listen_host, is_wanted, wait, _NONE_YET)
    if not tables:
        if host_name is not None:
            whose = f"no table of {host_name}'s"
        else:
            whose = "no table of your seating" if hosts else "no table"
        raise Failure(
            f"There is {whose} open on this network. Ask the host for a code, and join with that."
            + permission_advice()
        )
    if (host_name is not None or hosts) and len(tables) == 1:
        return Destination(tables[0].addresses, tables[0].pin)
    for number, table in enumerate(tables, 1):
        beacon = table.beacon
        line = {"event": "lan_table", "host": beacon.host, "rules": beacon.rules}
        click.echo(json.dumps(line) if as_json else f"  {number}  {beacon.host}'s table ({beacon.rules})")
    if as_json or not is_terminal():
        if host_name is not None:
            raise BadInput(f"Several hosts here are named {host_name}. Join with an invite instead.")
        return None
    chosen = tables[
        click.prompt(
            "Which table? Type its number, or just press Enter for",
            type=click.IntRange(1, len(tables)),
            default=1,
        )
        - 1
    ]
    return Destination(chosen.addresses, chosen.pin)
