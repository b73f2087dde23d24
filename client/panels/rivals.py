"""The players, at a glance and in full, and the captains that they can pick."""

from functools import lru_cache

from client.panels.bars import route_text
from client.panels.hand import cargo_line
from client.panels.ship import ship_panel
from client.panels.theme import button, change, rule, term
from client.situation import Situation
from client.text import nouns
from client.text.markup import bold, dim, mark, table, wrap_all
from client.text.things import spot
from client.text.words import keyword
from engine.outcome import scores
from engine.trading.scoring import runs

_FULL_TABLE_WIDTH = 78
_EXPLAINED = ("Score", "Purse", "Prestige", "Cargo")


@lru_cache(maxsize=8)
def players_table(situation: Situation, cells: int, scores_seen: tuple[int, ...] = ()) -> list[str]:
    """The score is as if the game ended now, with its change since `scores_seen`. An arrow marks the turn."""
    state = situation.state
    is_full = cells >= _FULL_TABLE_WIDTH
    heading = [
        "Clues" if state.storm else "Score",  # On one side, all have one score.
        "   ",
        "Purse",
        *(["Hand", "Pirates", "Prestige", "Markers"] if is_full else []),
        "Cargo",
    ]
    # The name has what the numbers and the longest run leave.
    room = cells - sum(len(title) + 1 for title in heading[:-1]) - len("►  timber ×2") - (9 if is_full else 0)
    rows = [
        [
            mark("title", "Captains"),
            *(term(title, dim(title)) if title in _EXPLAINED else dim(title) for title in heading),
        ]
    ]
    for seat, (player, score) in enumerate(zip(state.players, scores(state), strict=True)):
        good, length = runs(state.content, player.cargo)[-1]
        numbers = [bold(score), change(score, scores_seen[seat]) if scores_seen else "", player.ducati]
        numbers[:2] = [bold(player.board.clues), ""] if state.storm else numbers[:2]
        numbers += (
            [len(player.hand), len(player.pirates), player.prestige, len(player.markers)] if is_full else []
        )
        active = f" {mark('marker', nouns.MARKER_TAGS[player.active_marker])}" if player.active_marker else ""
        turn = "►" if seat == state.active and not state.over else " "
        rows.append(
            [
                spot("seat", seat, f"{turn}{situation.name(seat, max(4, room))}"),
                *("-" if player.left else str(number) for number in numbers),
                dim("left") if player.left else f"{nouns.good(good)} ×{length}{active if is_full else ''}",
            ]
        )
    return table(rows, cells, right=(1, *range(3, len(heading))), gap=1)


def _summary(situation: Situation, seat: int, cells: int) -> list[str]:
    content, player = situation.content, situation.state.players[seat]
    top, board = situation.state.top_card(seat), player.board
    lines = [cargo_line(situation, seat)]
    if captain := content.captains.get(player.captain):
        lines.append(f"{bold(captain.name)}: {nouns.power_text(captain)}")
    if kind := player.active_marker:
        lines.append(f"{mark('marker', content.markers[kind].name)}: {nouns.marker_text(content, kind)}")
    if board.crew:
        aboard = [
            nouns.count(len(board.crew), "sailor"),
            nouns.count(board.clues, "Clue"),
            nouns.count(len(board.hold), "Treasure"),
            *(gun for gun in board.guns if gun),
            *(f"⚑ {content.passengers[name].harbor}" for name, _ in board.passengers),
        ]
        lines.append(f"{dim('Aboard:')} {', '.join(aboard)}")
    if (person := situation.scene.people[seat]).path:
        lines.append(f"{dim('Link:')} {route_text(person)}")
    heading = f", heading {player.heading}" if board.crew else ""
    title = rule(
        f"{situation.name(seat, 24)} {dim(f'@{seat + 1}')}",
        cells,
        f"{player.place}{heading} · Power {top.power}, Load {top.load}",
    )
    return [
        spot("line", f"show @{seat + 1}", title) if seat != situation.scene.seat else title,
        *wrap_all(lines, cells, 2),
    ]


def rivals_panel(situation: Situation, cells: int, seat: int | None) -> list[str]:
    """Everyone, or one captain with their ship."""
    state = situation.state
    if seat is not None:
        ship = ship_panel(situation, cells, seat) if state.rules.has_ship_board else []
        return _summary(situation, seat, cells) + ship
    summaries = [line for seat in state.staying_from(0) for line in _summary(situation, seat, cells)]
    return players_table(situation, cells) + summaries


def captain_choice(situation: Situation, cells: int) -> list[str]:
    size = max(map(len, situation.content.captains))
    holders = {player.captain: seat for seat, player in enumerate(situation.state.players)}
    rows = [
        (
            dim(f" {name} ")
            if name in holders
            else button("line", f"captain {keyword(name)}", name.ljust(size)),
            f"taken by {situation.name(holders[name], 16)}" if name in holders else nouns.power_text(captain),
        )
        for name, captain in situation.content.captains.items()
    ]
    return [rule("The captains", cells), *table(rows, cells)]
