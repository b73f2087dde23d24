"""Playing on with the same people, over the links that there are."""

from client.errors import Failure
from client.play.company.evening import Sequel
from client.play.own_seat import OwnSeat
from client.play.run_match import STAND_IN, run_match
from client.tables.lobbies.guest import Destination, take_seat
from client.tables.lobbies.host import HostLobby, TablePlan
from client.tables.lobbies.venue import Venue
from engine.content.loading import MAX_PLAYERS
from p2p.lobby.host import Company
from p2p.match.node import Network
from protocol.exchange.invite import pin_of


async def play_match(venue: Venue, seat: OwnSeat, *, is_return: bool = False) -> None:
    network = Network(venue.endpoint, seat.saved.addresses)
    with venue.home.seat_lock(seat.match_id):
        await run_match(
            venue.session, seat, venue.options, network, is_return=is_return, evening=venue.evening
        )


async def play_rematches(venue: Venue, seat: OwnSeat) -> None:
    """After the match of that seat, for as long as the player asks for another."""
    while sequel := venue.evening.turn_page():
        names = {entry.key: entry.name for entry in sequel.before.seats}
        name, host = names[venue.endpoint.key], sequel.before.seats[sequel.host]
        if host.key == venue.endpoint.key:
            seat = await HostLobby(venue, _plan(sequel, names, seat), name).run()
        elif link := venue.endpoint.links.get(host.key):
            table = Destination(seat.saved.addresses.get(sequel.host, ()), pin_of(host.key))
            seat, _ = await take_seat(venue, table, name, link=link)
        else:
            raise Failure(f"{host.name} has left the next table. Host one of your own.")
        await play_match(venue, seat)


def _plan(sequel: Sequel, names: dict[bytes, str], seat: OwnSeat) -> TablePlan:
    bots = seat.saved.bots
    return TablePlan(
        sequel.terms,
        MAX_PLAYERS if sequel.waits else len(names),
        bot_level=next(iter(bots.values()), STAND_IN),
        bots=bots,
        company=Company(sequel.after, names, starts_by_itself=not sequel.waits),
    )
