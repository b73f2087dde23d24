"""The postings of the seats that are played here: putting them up, honouring them, and the bots' answers."""

from collections import Counter
from collections.abc import Collection, Sequence

from client.errors import CommandError
from engine.actions import Action, Offer
from engine.bots.haggling import ANSWERS_A_TURN, answer_posting
from engine.events import Traded, TurnBegan
from engine.game import check, question
from engine.refusals import Refusal
from engine.trading.postings import Posting, acceptance, can_honour, looks_possible, offer_for
from protocol.peer.noticeboard import Answer, Change
from protocol.peer.replica import Update
from protocol.sync.synchronizer import Synchronizer


class Market:
    """Only a seat's own placard, as this machine wrote it, ever makes that seat accept anything."""

    def __init__(self, sync: Synchronizer, hagglers: Collection[int]) -> None:
        """`hagglers` are the bots here that answer postings."""
        self._sync, self._replica, self._board = sync, sync.replica, sync.board
        self._hagglers = hagglers
        self._answers_given: Counter[int] = Counter()
        self._asked: set[int | None] = set()
        """The posters to whom the active bot has made an offer in this turn."""

    def postings(self) -> tuple[tuple[int, Posting], ...]:
        """Of seats that are there to accept, and as far as they look possible."""
        match, neighbours = self._replica.match, self._sync.neighbours
        peers = neighbours.presence.peers if neighbours else {}
        return tuple(
            (seat, posting)
            for seat, entry in enumerate(match.genesis.seats)
            if (posting := self._board[seat].posting)
            and looks_possible(match.state, seat, posting)
            and (entry.runner not in peers or peers[entry.runner].is_online)
        )

    def post(self, seat: int, posting: Posting | None) -> None:
        if posting and not can_honour(self._replica.view(seat), posting):
            raise CommandError("You no longer hold what that posting gives.")
        self._board.write(seat, posting=posting)

    def tend(self, updates: Sequence[Update], changes: Sequence[Change]) -> None:
        """Take down what has been traded or can no longer be met, and let the bots answer what is new."""
        fresh = [c.seat for c in changes if c.now.posting != (c.before.posting if c.before else None)]
        for event in (event for update in updates for event in update.applied.events):
            if isinstance(event, Traded):
                self._take_down({event.seat, event.partner})
            elif isinstance(event, TurnBegan):
                # A price is for the hands of one turn, and is named again when its poster can take it.
                self._take_down(self._hagglers)
                self._answers_given, self._asked, fresh = Counter(), set(), [*fresh, event.seat]
        self._take_down([seat for seat in self._replica.seats if self._has_lapsed(seat)])
        for poster, posting in self._postings_of_people():
            if poster in fresh:
                for bot in self._hagglers:
                    self._answer(bot, poster, posting)

    def move_for(self, seat: int) -> Action | None:
        """The decision that postings make for a seat: accepting what it asked for, or a bot's taking one."""
        own = self._board[seat].posting
        if own and (accept := acceptance(self._replica.view(seat), own)):
            return accept
        if seat in self._hagglers and question(self._replica.match.state) == "trade":
            offers = (self._taking(seat, *each) for each in self._postings_of_people())
            return next(filter(None, offers), None)
        return None

    def make_move(self, seat: int, action: Action) -> None:
        """The one that `move_for` has just given."""
        self._replica.act(seat, action)
        if isinstance(action, Offer):
            self._asked.add(action.to)
        else:
            self._take_down([seat])

    def _postings_of_people(self) -> list[tuple[int, Posting]]:
        seats = self._replica.match.genesis.seats
        return [(seat, posting) for seat, posting in self.postings() if seats[seat].runner == seat]

    def _has_lapsed(self, seat: int) -> bool:
        placard = self._board[seat]
        if placard.answer and self._board[placard.answer.poster].posting != placard.answer.posting:
            return True
        return placard.posting is not None and not can_honour(self._replica.view(seat), placard.posting)

    def _take_down(self, seats: Collection[int]) -> None:
        for seat in self._replica.seats.keys() & seats:
            self._board.write(seat, posting=None, answer=None)

    def _answer(self, bot: int, poster: int, posting: Posting) -> None:
        view = self._replica.view(bot)
        if not view.me.left:
            self._answers_given[bot] += 1
            is_spent = self._answers_given[bot] > ANSWERS_A_TURN
            reply = "enough" if is_spent else answer_posting(view, poster, posting)
            price, excuse = (reply, None) if isinstance(reply, Posting) else (None, reply)
            self._board.write(bot, posting=price, answer=Answer(poster, posting, excuse))

    def _taking(self, bot: int, poster: int, posting: Posting) -> Offer | None:
        view = self._replica.view(bot)
        if poster in self._asked or self._answers_given[bot] > ANSWERS_A_TURN:
            return None
        price = answer_posting(view, poster, posting)
        if not isinstance(price, Posting) or price.ducati != -posting.ducati:
            return None
        offer = offer_for(view, poster, price.mirrored())
        try:
            if offer:
                check(view, offer)
        except Refusal:
            return None
        return offer
