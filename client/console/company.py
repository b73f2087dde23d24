"""What stays in sight about the others: their clocks, their postings, the tally, and who would play on."""

import math
import time

from client.console.verbs.evening import encore_of
from client.console.verbs.market import line_to_answer
from client.frontend import Night
from client.situation import Situation
from client.text import nouns, storm
from client.text.markup import bold, dim, even, mark, typed
from client.text.things import spot


def _countdown_text(seconds: float) -> str:
    return nouns.minutes_and_seconds(max(0, math.ceil(seconds)))


def is_counting(situation: Situation) -> bool:
    """Whether something on the screen changes every second."""
    match = situation.match
    if not match or match.ending:
        return False
    return bool(match.countdown) or any(face.running_since is not None for face in match.clocks)


def clocks(situation: Situation) -> list[str]:
    """A title, and each player's time. Bots have no need of any."""
    match, shown = situation.match, []
    if not match or not situation.has_begun or match.ending:
        return []
    for seat, face in enumerate(match.clocks):
        if not match.people[seat].is_bot and not situation.state.players[seat].left:
            left, is_running = face.left_at(time.monotonic()), face.running_since is not None
            style = "danger bold" if face.is_low_at(time.monotonic()) else "bold" if is_running else "dim"
            who = situation.who(seat, "You") if seat == match.seat else situation.name(seat, 10)
            # After a restart here, the time of one who is offline is not known.
            face_text = (
                dim("-:--") if match.people[seat].link == "offline" else mark(style, _countdown_text(left))
            )
            shown.append(f"{'►' if is_running else ''}{who} {face_text}")
    return [dim("Clocks"), *shown] if shown else []


def market(situation: Situation) -> list[str]:
    """A title, and each posting, which can be pointed at to meet it."""
    shown, is_any_to_take = [], situation.postings.keys() - {situation.scene.seat}
    for seat, posting in situation.postings.items():
        who = (
            f"{situation.who(seat, 'You')} give"
            if seat == situation.scene.seat
            else f"{situation.name(seat, 10)} gives"
        )
        text = f"[{who} {nouns.posting(posting)}]"
        shown.append(spot("line", line_to_answer(situation, seat), text) if situation.is_playing else text)
    title = (
        "Market (pick one to trade at once)" if situation.question == "trade" and is_any_to_take else "Market"
    )
    return [dim(title), *shown] if shown else []


def boards(situation: Situation) -> list[list[str]]:
    """All that stays in sight above the question, each as a row of phrases."""
    is_stormy = situation.has_begun and situation.state.storm and not situation.state.over
    race = (
        [storm.standing(situation.state), storm.threats(situation.state, situation.view.seat)]
        if is_stormy
        else []
    )
    return [parts for parts in (*race, clocks(situation), market(situation)) if parts]


def notices(situation: Situation) -> list[str]:
    match, lines = situation.match, []
    if not match or match.ending:
        return []
    if match.caption:
        lines.append(mark("gold", even(match.caption)))
    if match.countdown:
        seats, at = match.countdown
        whom, left = (
            nouns.listed([situation.who(seat) for seat in seats]),
            _countdown_text(at - time.monotonic()),
        )
        lines.append(f"{mark('danger bold', f'With no move in {left},')} a vote to drop {whom} begins.")
    if match.adjourning:
        names = nouns.listed([situation.who(seat, "You") for seat in match.adjourning])
        step = (
            "The others have yet to agree."
            if match.seat in match.adjourning
            else f"To agree, {typed('adjourn')}."
        )
        proposal = f"{names} would stop now, and finish another time."
        lines.append(f"{proposal} {step}" if situation.is_playing else proposal)
    return lines


def tally(night: Night) -> str:
    """Nothing for a match that stands alone."""
    if not night.to_follow and (night.number == 1 or not night.wins):
        return ""
    of = f" of {night.number + night.to_follow}" if night.to_follow else ""
    wins = ", ".join(f"{even(name)} {bold(number)}" for name, number in night.wins)
    return f"Match {night.number}{of}." + (f" Wins tonight: {wins}." if wins else "")


def remarks(situation: Situation) -> list[str]:
    ending = situation.match.ending if situation.match else None
    return [mark("gold", even(remark)) for remark in ending.remarks] if ending else []


def encore_line(situation: Situation) -> str:
    encore = encore_of(situation)
    if not encore:
        return ""
    if encore.has_asked and encore.host is not None:
        return f"Waiting for {situation.name(encore.host, 16)} to open the next table."
    willing = [situation.name(seat, 16) for seat in encore.willing if seat != situation.scene.seat]
    return f"{nouns.listed(willing)} would like another game." if willing else ""
