"""What a change at the table calls for, beyond telling it: offers to repeat, and word of a vote."""

from msgspec.structs import replace

from client.console.news.narration import LogEntry, message
from client.situation import Situation
from client.text import nouns
from engine import events as e
from engine.actions import Offer


class Unasked:
    """A counter ends an offer to the table (T5). This keeps that offer for those who never heard it."""

    def __init__(self) -> None:
        self.offers: tuple[Offer, ...] = ()
        self._to_come: tuple[Offer, ...] = ()

    def hear(self, event: e.Event, situation: Situation) -> LogEntry | None:
        me = situation.scene.seat
        match event:
            case e.Offered(seat, to, gives, wants, ducati, counter=False) if seat == me:
                made = Offer(to, gives, wants, ducati)
                rivals = situation.state.staying_from(seat)[1:] if to is None else []
                self._to_come = tuple(replace(made, to=rival) for rival in rivals)
                self.offers = tuple(each for each in self.offers if each != made and made in self.offers)
            case e.Declined(seat):
                self._to_come = tuple(each for each in self._to_come if each.to != seat)
            case e.Offered(seat, counter=True) if self._to_come:
                self.offers, self._to_come = self._to_come[1:], ()
                names = [situation.name(each.to, 16) for each in self.offers if each.to is not None]
                if names:
                    ended = f"{situation.whose(seat)} counter ends your offer to the table"
                    return message("event", f"{ended}, before {nouns.listed(names, 'or')} was asked.")
            case e.Traded() | e.Played() | e.TurnEnded() | e.Left():
                self.offers = self._to_come = ()
        return None


def vote_news(before: Situation, now: Situation) -> list[LogEntry]:
    """A vote that opens, or that ends with nobody dropped. A drop has a notice of its own."""
    if not before.match or not now.match:
        return []
    was, is_open = ({ballot.accused for ballot in match.ballots} for match in (before.match, now.match))

    def names(seats: tuple[int, ...]) -> str:
        return nouns.listed([now.who(seat) for seat in seats])

    def stay(seats: tuple[int, ...]) -> bool:
        return not now.has_ended and not (now.has_begun and any(now.state.players[s].left for s in seats))

    opened = [f"A vote has begun on dropping {names(seats)}." for seats in sorted(is_open - was)]
    failed = [
        f"The vote on dropping {names(seats)} is over: nobody is dropped."
        for seats in sorted(was - is_open)
        if stay(seats)
    ]
    return [message("notice", text) for text in opened + failed]
