"""One match as anyone can know it: the ledger, what is pending, and the evidence. It holds no secret.

The ledger is a chain of positions, each with a `Page`. A page is closed by an *entry*: either one move from
every seat that `Lockstep` awaits there, or a complete ballot to drop somebody. Each move names the hash of
the entry before it and of the state, so peers that have parted cannot go on together unnoticed.

After each turn every seat signs a *checkpoint*. Nothing before a complete one can be undone, so most limits
count from there. A seat that signs two messages for one place has given a `Pair` of evidence against itself.
That halts the match, unless a later checkpoint shows that everyone went the same way.
"""

from collections.abc import Sequence
from typing import Literal, cast

from engine.content.catalogue import Content
from engine.state import State
from protocol.dealers.interface import Context, Dealer
from protocol.dealers.sealed.dealer import SealedDealer
from protocol.dealers.seeded import OpenDeckDealer
from protocol.errors import Malformed
from protocol.history.ballots import ballot_of
from protocol.history.evidence import DoubleSigning, Pair, open_pair
from protocol.history.genesis import Genesis, SignedGenesis, match_id_of, open_genesis
from protocol.history.lockstep import Applied, Lockstep, Removal
from protocol.history.messages import (
    Body,
    Claim,
    Message,
    Move,
    Seed,
    Signed,
    Testimony,
    Vote,
    authenticate,
    peek,
)
from protocol.history.page import Entry, Page, Round

MAX_BALLOTS_A_TURN = 64
"""How many ballots one player may open between two checkpoints, or in all once it has left."""
MAX_DISSENT_BYTES = 1024
"""Of a move that nobody awaited, kept only because it shows that its signer's state differs."""

Admission = Literal["ignored", "pending", "notable"] | Pair
"""A `pending` move matters only as part of an entry. A `notable` message or a `Pair` must be recorded."""


def _dealer_for(genesis: Genesis, match_id: bytes, content: Content) -> Dealer:
    players = len(genesis.seats)
    if genesis.terms.deck == "seeded":
        return OpenDeckDealer(match_id, content, players, genesis.terms.seed, genesis.is_committed)
    return SealedDealer(match_id, content, players)


class Match:
    """The ledger of one match, and the judge of which messages count.

    `admit` files a message on its page. Once a page holds a whole entry, `commit` applies it and opens the
    next. Messages for later positions are not kept: peers send them again when asked.
    """

    def __init__(self, signed_genesis: SignedGenesis) -> None:
        self.signed_genesis = signed_genesis
        self.genesis = genesis = open_genesis(signed_genesis)
        self.id = match_id_of(signed_genesis.body)
        state = genesis.new_game()
        self.lockstep = Lockstep(
            state, _dealer_for(genesis, self.id, state.content), bool(genesis.terms.clock)
        )
        self.pages: list[Page] = []
        self.last_checkpoint = -1
        """Everyone still playing has applied all that comes before this position."""
        self.agreed: tuple[int, bytes] | None = None
        self.contested: list[Page] = []
        """The pages on which a ballot has been opened since the last checkpoint, or at it."""
        self.removals: dict[int, Removal] = {}
        self.double_signings: dict[int, DoubleSigning] = {}
        self.claims: dict[int, Message[Claim]] = {}
        self.seeds: dict[int, Message[Seed]] = {}
        # One of each for a seat between two checkpoints, so that nobody can fill the others' files with them.
        self.dissents: dict[int, int] = {}
        """The position at which a seat signed a move with another state hash."""
        self.testimonies: dict[int, Message[Testimony]] = {}
        self._ballots_opened: dict[int, int] = {}
        self._runners: dict[int, int] = {}
        """Of the seats that are present. Pages share it until one leaves."""
        self._open_page(self.id)

    @property
    def state(self) -> State:
        return self.lockstep.state

    @property
    def page(self) -> Page:
        """The one position that is still open."""
        return self.pages[-1]

    @property
    def context(self) -> Context:
        return Context(self.id, self.page.position, self.page.previous)

    @property
    def is_finished(self) -> bool:
        return self.lockstep.kind == "finished"

    @property
    def is_halted(self) -> bool:
        return bool(self.double_signings) and any(map(self._halts, self.double_signings.values()))

    @property
    def seeds_owed(self) -> list[int]:
        """Who has yet to reveal the seed of a finished sealed match."""
        if not self.is_finished or self.genesis.terms.deck != "sealed":
            return []
        return [seat for seat in self.lockstep.present if seat not in self.seeds]

    def is_voted_out(self, seat: int) -> bool:
        """Whether a complete ballot accuses this seat, even at a position that it has already passed."""
        return bool(self.contested) and any(
            seat in ballot.accused for page in self.contested for ballot in page.ballots.complete()
        )

    def may_open_ballot(self, voter: int) -> bool:
        return self._ballots_opened.get(voter, 0) < MAX_BALLOTS_A_TURN

    def peek(self, signed: Signed) -> Body:
        return peek(self.genesis, self.id, signed)

    def admit(self, body: Body, signed: Signed, *, is_authentic: bool = False) -> Admission:
        """Keep a message if it is new and of use. Only then is its signature checked."""
        if not self._wants(body):
            return "ignored"
        held = self._held_in_place_of(body)
        if held and (held.body == signed.body or not isinstance(body, Move | Vote)):
            return "ignored"
        if held and isinstance(body, Vote) and cast(Vote, self.peek(held)).yes == body.yes:
            return "ignored"  # The same answer on other grounds, from a voter who lost its file.
        if held:
            pair = Pair(held, signed)
            return pair if self.admit_pair(pair) else "ignored"
        if not is_authentic:
            authenticate(self.genesis, body, signed)
        return self._keep(body, signed)

    def admit_pair(self, pair: Pair) -> bool:
        """One pair a seat is enough, unless a newer one halts the match and the old one no longer does."""
        found = open_pair(self.genesis, self.id, pair)
        known = self.double_signings.get(found.seat)
        if known and (self._halts(known) or not self._halts(found)):
            return False
        self.double_signings[found.seat] = found
        return True

    def commit(self, entry: Entry) -> Applied:
        """Close the open page with an entry that is known to fit it."""
        page = self.page
        first = entry[0].body
        if isinstance(first, Vote):
            applied = self.lockstep.drop(first.accused, page.position)
        else:
            applied = self.lockstep.play_round(
                {m.body.seat: m.body for m in cast(Round, entry)}, self.context
            )
        page.entry = entry
        for removal in applied.removals:
            self.removals[removal.seat] = removal
        if applied.agreed:
            self.agreed, self.last_checkpoint = applied.agreed, page.position
            self.contested = [page] if page in self.contested else []
            self.dissents, self.testimonies = {}, {}
            voters = page.ballots.voters(())
            self._ballots_opened = {seat: n for seat, n in self._ballots_opened.items() if seat not in voters}
        self.claims = {}
        self._open_page(page.entry_hash())
        return applied

    def replay_entry(self, messages: Sequence[Signed]) -> Applied:
        """Check an entry from a file, and commit it."""
        if self.is_finished:
            raise Malformed("an entry comes after the final checkpoint")
        opened = [Message(self.peek(signed), signed) for signed in messages]
        entry = cast(Entry, tuple(opened))
        for message in opened:
            authenticate(self.genesis, message.body, message.signed)
        self.page.check(entry)
        for message in opened:
            self.admit(message.body, message.signed, is_authentic=True)
        return self.commit(entry)

    def _open_page(self, previous: bytes) -> None:
        if len(self._runners) != len(self.lockstep.present):
            self._runners = {seat: self.genesis.seats[seat].runner for seat in self.lockstep.present}
        self.pages.append(Page(len(self.pages), previous, self.lockstep, self._runners))

    def _halts(self, found: DoubleSigning) -> bool:
        removal = self.removals.get(found.seat)
        had_left = removal is not None and removal.position < found.position
        return not (self.is_finished or had_left or self.last_checkpoint > found.position)

    def _wants(self, body: Body) -> bool:
        if isinstance(body, Move):
            return body.position < len(self.pages) and self._wants_move(body)
        if isinstance(body, Seed):
            return self.is_finished and self.genesis.is_committed(body.seat, body.seed)
        if not isinstance(body, Vote | Testimony | Claim) or body.position >= len(self.pages):
            return False
        page = self.pages[body.position]
        if isinstance(body, Vote):
            # However old the position: a seat that was dropped since may still be bound there.
            may_open = body.yes and self.may_open_ballot(body.seat)
            return page.takes(body) and (may_open or ballot_of(body) in page.ballots.votes)
        is_current = (
            body.position > self.last_checkpoint if isinstance(body, Testimony) else page is self.page
        )
        return (
            is_current
            and body.previous == page.previous
            and body.seat in page.present
            and not self.is_finished
        )

    def _wants_move(self, move: Move) -> bool:
        page = self.pages[move.position]
        if move.seat in page.signers:
            return True
        is_first_dissent = page is self.page and page.disagrees(move) and move.seat not in self.dissents
        return is_first_dissent and len(move.payload) <= MAX_DISSENT_BYTES

    def _held_in_place_of(self, body: Body) -> Signed | None:
        held: Message[Body] | None = None
        match body:
            case Move():
                held = self.pages[body.position].moves.get(body.seat)
            case Vote():
                held = self.pages[body.position].ballots.votes.get(ballot_of(body), {}).get(body.seat)
            case Testimony():
                held = self.testimonies.get(body.seat)
            case Claim():
                held = self.claims.get(body.seat)
            case Seed():
                held = self.seeds.get(body.seat)
        return held.signed if held else None

    def _keep(self, body: Body, signed: Signed) -> Admission:
        match body:
            case Move():
                page = self.pages[body.position]
                page.moves[body.seat] = Message(body, signed)
                if page is not self.page or not page.disagrees(body):
                    return "pending"
                self.dissents.setdefault(body.seat, body.position)
            case Vote():
                page = self.pages[body.position]
                if ballot_of(body) not in page.ballots.votes:
                    self._ballots_opened[body.seat] = self._ballots_opened.get(body.seat, 0) + 1
                    if page not in self.contested:
                        self.contested.append(page)
                page.ballots.votes.setdefault(ballot_of(body), {})[body.seat] = Message(body, signed)
            case Testimony():
                self.testimonies[body.seat] = Message(body, signed)
            case Claim():
                self.claims[body.seat] = Message(body, signed)
            case Seed():
                self.seeds[body.seat] = Message(body, signed)
        return "notable"
