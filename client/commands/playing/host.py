from pathlib import Path
from typing import Any, Literal

import click

from client.commands.shared import options
from client.errors import BadInput

_FIXED_BY_A_SEATING = (
    "players",
    "fill",
    "deck",
    "rules",
    "bots",
    "seed",
    "series",
    "clock",
    "sea",
    "captains",
    "difficulty",
)


@click.command("host")
@click.option("--players", type=options.TABLE_SIZE, default=4, show_default=True, help="Seats, with yours.")
@click.option("--fill", type=click.IntRange(0, 4), default=0, help="Seat this many bots.")
@click.option(
    "--deck",
    type=click.Choice(["sealed", "seeded"], case_sensitive=False),
    help="sealed (the default) hides every hand; seeded trusts all players.",
)
@click.option(
    "--seating",
    type=options.PathType(path_type=Path),
    metavar="FILE",
    help="Host your table of a tournament.",
)
@click.option(
    "--series", type=click.IntRange(1, 1000), default=1, metavar="N", help="Play N matches in a row."
)
@options.together(options.clock, options.rules, options.bots, options.seed)
@options.together(options.name, options.save, options.addresses)
@options.together(options.autoplay, options.pace, options.drop_after, options.display)
def command(
    players: int,
    fill: int,
    deck: Literal["sealed", "seeded"] | None,
    rules: str,
    bots: str,
    seed: int | None,
    seating: Path | None,
    series: int,
    clock: tuple[int, int] | None,
    **shared: Any,
) -> None:
    """Open a table. With --internet, friends anywhere join it by a short code."""
    from msgspec import UNSET

    from client.commands.shared.table_options import TableOptions
    from client.tables.host import host_match
    from client.tables.lobbies.host import TablePlan
    from protocol.history.genesis import Clock, Terms

    reservation = None
    if seating:
        from client.tournament.seating_file import own_reservation

        if fixed := options.first_given(_FIXED_BY_A_SEATING):
            raise BadInput(f"A seating fixes the table's players and terms. Leave out --{fixed}.")
        reservation = own_reservation(seating)
        players = len(reservation.players)
    if fill >= players:
        raise BadInput(f"A table of {players} has room for you and at most {players - 1} bots. Lower --fill.")
    if deck == "sealed" and seed is not None:
        raise BadInput("A sealed deck has no seed that anyone knows. Leave out --seed, or use --deck seeded.")
    given = TableOptions(**shared)
    given.ask_for_a_name()
    deck = deck or ("sealed" if seed is None else "seeded")
    terms = (
        reservation.terms
        if reservation
        else Terms(rules, deck, seed, clock=Clock(*clock) if clock else UNSET)
    )
    starts_when_full = given.as_json or given.autoplay is not None
    plan = TablePlan(
        terms,
        players,
        fill,
        bots,
        starts_when_full,
        reservation,
        series,
        seating_file=seating.name if seating else "",
    )
    host_match(
        given.front_end(),
        plan,
        given.addresses.for_host(),
        given.play_options,
        name=given.name,
        save=given.save,
    )
