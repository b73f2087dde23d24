"""What is fixed before the first round."""

from collections.abc import Sequence

from engine.content.loading import MAX_PLAYERS, MIN_PLAYERS
from protocol.identity import check_key
from protocol.lobby import widest_content
from protocol.text import check_stored_name, stored_name_key
from protocol.tournament.records import Charter, Entrant, TieBreak, TournamentError

TABLE_SIZES = range(MIN_PLAYERS, MAX_PLAYERS + 1)

# A place earns its share of the opponents beaten, so a win and the average are the same at every size.
# 24 is the least that keeps every place and every tie a whole number.
POINTS = ((24, 0), (24, 12, 0), (24, 16, 8, 0), (24, 18, 12, 6, 0))
BYE_POINTS = 24
TIE_BREAKS: tuple[TieBreak, ...] = ("opposition", "wins", "margin")


def new_charter(
    title: str, roster: Sequence[Entrant], rounds: int, rules: str, *, allows_assistance: bool
) -> Charter:
    return Charter(
        title=title,
        rounds=rounds,
        rules=rules,
        content=widest_content(rules).hex(),
        deck="sealed",
        allows_assistance=allows_assistance,
        points=POINTS,
        bye_points=BYE_POINTS,
        tie_breaks=TIE_BREAKS,
        roster=tuple(roster),
        leavers="score nothing",
    )


def check_charter(charter: Charter) -> None:
    if [len(places) for places in charter.points] != list(TABLE_SIZES):
        raise TournamentError("it does not give points for every place at every size of table")
    check_players(charter.roster)


def check_players(roster: Sequence[Entrant]) -> None:
    for entrant in roster:
        check_key(bytes.fromhex(entrant.key))
        check_stored_name(entrant.name)
    if len({entrant.key for entrant in roster}) < len(roster):
        raise TournamentError("two players have one key")
    if len({stored_name_key(entrant.name) for entrant in roster}) < len(roster):
        raise TournamentError("two players have one name")
