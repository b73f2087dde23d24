"""What to tell a player whose match does not go on: what has happened, and the one thing to do."""

from client.text.nouns import listed
from protocol.history.match import Match
from protocol.sync.plight import Plight

_FOR_A_COPY = "for their match file, and run `saltledger resume FILE` with it"


def advice_on(plight: Plight, match: Match, own_seat: int | None) -> str:
    everyone = match.genesis.names
    names = [everyone[seat] for seat in plight.seats]
    others = [
        entry.name for seat, entry in enumerate(match.genesis.seats) if entry.runner == seat != own_seat
    ]
    all_of, any_of = listed(names), listed(others, "or")
    match plight.kind:
        case "listening":
            return (
                f"Listening for {all_of or 'the others'} before you move, in case your file lacks anything."
            )
        case "behind":
            return f"Your file lacks moves that you made. Wait for {any_of}, or ask {_FOR_A_COPY}."
        case "passed":
            return f"The match has gone on without you. Ask {any_of} {_FOR_A_COPY}."
        case "cut off":
            return f"If the match went on or ended while you were away, ask {any_of} {_FOR_A_COPY}."
        case "adjourned":
            return f"The match was adjourned, and waits for {all_of} to pick Continue too."
        case "miscounted":
            way_on = _way_on(match, plight.seats)
            return f"{all_of} signed a move from a wrong game state, and can sign no other. {way_on}"


def why_stranded(match: Match, seats: tuple[int, ...]) -> str:
    return (
        f"In turn {match.state.turn} your seat signed a move from a wrong game state, and to sign "
        f"another would count as cheating, so it cannot go on. {_way_on(match, seats)}"
    )


def _way_on(match: Match, seats: tuple[int, ...]) -> str:
    box = match.page.ballots
    if box.leaves_a_majority(box.whole_players(set(seats))):
        return "The others can `drop` that seat and finish."
    return "Too few remain to drop that seat, so start a new match."


def send_the_file(match: Match, untold: list[int], file: str) -> str:
    names = listed([match.genesis.names[seat] for seat in untold])
    return f"{names} may not know of this. Send them {file}: `saltledger resume FILE` tells them."
