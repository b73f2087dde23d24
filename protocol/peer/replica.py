"""One machine's copy of a match, with the seats that it plays: the rules for what to sign and when.

Nothing leaves a replica but through `flush`, which first makes it durable. So whatever a peer has sent
or shown survives a crash, and after a restart it finds its own messages and signs no others.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from msgspec import UNSET, Struct, UnsetType, field

from engine.actions import Action
from engine.game import check
from engine.refusals import Reason, Refusal
from engine.view import View
from protocol.encoding import encode
from protocol.errors import ProtocolError
from protocol.files.match_file import (
    Note,
    Written,
    entry_record,
    pack_records,
    pack_tidily,
    read_match_file,
    replay_records,
    restore_match,
)
from protocol.history.ballots import Ballot
from protocol.history.desync import find_desync, packed_facts
from protocol.history.evidence import Pair
from protocol.history.lockstep import Applied
from protocol.history.match import Match
from protocol.history.messages import Body, Claim, Grounds, Seed, Signed, Testimony, Vote, sign
from protocol.history.page import Page
from protocol.peer.catch_up import Item
from protocol.peer.recollection import Recollection
from protocol.peer.seat import Credentials, Seat


class BallotError(Exception):
    """A vote or a claim that the protocol does not allow now. The text says why."""


class Update(Struct, frozen=True):
    applied: Applied
    views: dict[int, View]
    """Of the seats that are played here."""


class Output(Struct):
    items: list[tuple[Item, object]] = field(default_factory=list)
    """What is new, in order, for the peers. Each has its source, or None if it was made here."""
    updates: list[Update] = field(default_factory=list)


class Replica:
    """A `Match`, and the seats of it that this machine holds the keys to. A spectator's has none.

    Feed it with `hear` and a seat's decisions, call `step` until nothing is left to do, and then `flush`.
    """

    def __init__(
        self,
        match: Match,
        credentials: Sequence[Credentials],
        write: Callable[[bytes], None],
        listens_first: bool = False,
    ) -> None:
        """`write` appends to the match file, and returns only when the bytes are on disk.

        One that `listens_first` signs nothing until `stop_listening`. After a restart, that gives the peers
        time to hand back whatever this machine signed and its file lacks.
        """
        self.match = match
        self.seats = {seat.index: seat for seat in (Seat(match, each) for each in credentials)}
        self.voter = next((match.genesis.seats[index].runner for index in self.seats), None)
        """The seat that votes for all of these: a person's own, which also answers for their bots."""
        self.is_listening_first = listens_first
        self.grounds_against: Callable[[tuple[int, ...]], Grounds | UnsetType] = lambda accused: UNSET
        """For whoever keeps the time to set."""
        self._write = write
        self._unwritten: list[Written] = []
        self._output = Output()
        self._recalled = Recollection()

    def restore(self, records: Iterable[Written]) -> None:
        for applied in replay_records(self.match, records):
            self._show(applied)

    def recall(self, items: Iterable[Item]) -> None:
        """Take messages from another file of this match. Each is heard when its position is reached."""
        self._recalled.add(self.match, items, self.seats.keys())

    def forget_recalled(self) -> None:
        self._recalled = Recollection()

    @property
    def is_behind_itself(self) -> bool:
        """Whether it is known to have signed at a later position, and so must have signed all before."""
        return self._recalled.own_last > self.match.page.position and not self.match.is_finished

    def catch_up_with_recalled(self) -> None:
        """As far as they lead, signing nothing."""
        while self._hear_recalled() or self._apply_entry():
            pass

    def stop_listening(self) -> None:
        self.is_listening_first = False

    def rewind(self) -> bytes:
        """Forget all since the last checkpoint, which only a spectator may do. Returns the new file."""
        assert not self.seats
        data = pack_tidily(self.match, self.match.last_checkpoint + 1)
        self.match = restore_match(read_match_file(data))
        return data

    def view(self, seat: int) -> View:
        state = self.match.state
        return View(state, seat, self.seats[seat].eyes.known(state))

    @property
    def is_voted_out(self) -> bool:
        match = self.match
        if not (match.removals or match.contested):
            return False
        dropped = (seat for seat, removal in match.removals.items() if removal.cause == "dropped")
        return any(seat in self.seats for seat in dropped) or any(map(match.is_voted_out, self.seats))

    @property
    def may_sign(self) -> bool:
        # All that is left to sign in a finished match is the seed, which cannot differ.
        is_unsure = (self.is_listening_first and not self.match.is_finished) or self.is_behind_itself
        return not (is_unsure or self.match.is_halted or self.is_voted_out)

    def deciding_seat(self) -> int | None:
        """The seat, if it is played here, that should now be asked for an action."""
        if self.match.lockstep.kind != "decision":
            return None
        seat = self.seats.get(self.match.page.signers[0])
        return seat.index if seat and seat.is_awaited and self.may_sign else None

    def has_dealing_to_do(self) -> bool:
        """Whether the next `step` may make or check a sealed deck's proofs, which is slow."""
        match = self.match
        if match.genesis.terms.deck != "sealed" or not match.lockstep.stage:
            return False
        return not match.page.silent() or any(seat.is_awaited for seat in self.seats.values())

    def hear(self, item: Item, source: object = None, body: Body | None = None) -> None:
        """Take in what a peer sent, with its `body` if that is decoded already.

        Raises a `ProtocolError`, having changed nothing, if it is unsound.
        """
        if isinstance(item, Pair):
            if self.match.admit_pair(item):
                self._keep_evidence(item)
            return
        body = body or self.match.peek(item)
        # A claim is one player's account, and belongs in that player's file alone.
        admission = "ignored" if isinstance(body, Claim) else self.match.admit(body, item)
        if isinstance(admission, Pair):
            self._keep_evidence(admission)
        elif admission != "ignored":
            if admission == "notable" or body.seat in self.seats:
                self._unwritten.append(Note(item))
            self._output.items.append((item, source))

    def step(self) -> bool:
        """Do one thing that needs no decision, if there is one."""
        return self._hear_recalled() or self._apply_entry() or (self.may_sign and self._sign_something())

    def flush(self) -> Output:
        if self._unwritten:
            self._write(pack_records(self._unwritten))
            self._unwritten = []
        output, self._output = self._output, Output()
        return output

    def act(self, seat: int, action: Action, *, is_late: bool = False) -> None:
        self._require_decision(seat)
        check(self.view(seat), action)
        self._sign(self.seats[seat].move("late" if is_late else "action", encode(action)))

    def undo(self, seat: int) -> None:
        self._require_decision(seat)
        if obstacle := self.match.lockstep.undo_obstacle():
            raise obstacle
        self._sign(self.seats[seat].move("undo"))

    def resign(self, seat: int) -> None:
        """It takes effect when the seat's next message is due."""
        self.seats[seat].resign()

    def vote_to_drop(self, seats: set[int]) -> None:
        """Say yes to dropping these seats, with any that this player has already voted to drop."""
        voter, page = self._require_voice(), self.match.page
        box = page.ballots
        accused = box.widened(voter, seats)
        if not seats <= set(page.present):
            raise BallotError("They have left the match already.")
        if voter not in box.voters(accused):
            raise BallotError("You cannot vote to drop yourself or your own bots. Try: resign")
        if not box.allows_yes(voter, accused):
            raise BallotError("You have voted for that already.")
        if not box.leaves_a_majority(accused):
            raise BallotError(
                "A drop needs a majority of the players to remain. Wait for them, or try: claim"
            )
        ballot = box.ballot_against(accused)
        if ballot not in box.votes:
            if not box.binding(voter) and set(accused).isdisjoint(page.silent()):
                raise BallotError("Only a player for whom the match is waiting can be dropped.")
            if not self.match.may_open_ballot(voter):
                raise BallotError("You have opened as many ballots as one turn allows.")
        self._answer(page, ballot, yes=True)

    def vote_to_keep(self, seats: set[int]) -> None:
        page = self.match.page
        ballots = [
            b for b in page.ballots.unanswered(self._require_voice()) if not seats.isdisjoint(b.accused)
        ]
        if not ballots:
            raise BallotError("No ballot against them is waiting for your answer.")
        for ballot in ballots:
            self._answer(page, ballot, yes=False)

    def claim(self) -> None:
        self._require_voice()
        match, page = self.match, self.match.page
        silent = set(page.silent())
        if bound := page.ballots.binding(self.voter):
            silent |= page.ballots.voters(bound.accused) - page.ballots.ayes(bound)
        if not silent - self.seats.keys():
            raise BallotError("The match is waiting for nobody else, so there is nothing to claim.")
        seat = next(index for index in self.seats if index in page.present)
        body = Claim(match.id, seat, page.position, page.previous, tuple(sorted(silent - self.seats.keys())))
        self._record(body)

    def _require_decision(self, seat: int) -> None:
        if self.deciding_seat() != seat:
            raise Refusal(Reason.GAME_OVER if self.match.state.over else Reason.NOT_YOUR_MOVE)

    def _require_voice(self) -> int:
        is_playing = not self.match.is_finished and self.voter in self.match.page.ballots.voters(())
        if self.voter is None or not is_playing or not self.may_sign:
            raise BallotError("Only a player in a match that is under way can do that.")
        return self.voter

    def _hear_recalled(self) -> bool:
        due = self._recalled.take_due(self.match)
        for item, body in due:
            with suppress(ProtocolError):  # Unlike a peer, a file cannot be cut off.
                self.hear(item, None, body)
        return bool(due)

    def _apply_entry(self) -> bool:
        entry = self.match.page.entry_for(self.voter)
        if entry:
            self._unwritten.append(entry_record(entry))
            self._show(self.match.commit(entry))
        return bool(entry)

    def _show(self, applied: Applied) -> None:
        self._output.updates.append(Update(applied, {seat: self.view(seat) for seat in self.seats}))

    def _sign_something(self) -> bool:
        match = self.match
        if not self.is_listening_first and self._refuse_a_ballot():
            return True
        for index, seat in self.seats.items():
            if seat.is_awaited and (move := seat.routine_move()):
                self._sign(move)
                return True
            if match.is_finished and match.genesis.terms.deck == "sealed" and index not in match.seeds:
                self._sign(Seed(match.id, index, seat.seed))
                return True
        return self._testify()

    def _refuse_a_ballot(self) -> bool:
        """Say no where a yes has become impossible, which frees those whom their own yes binds."""
        if self.voter is not None:
            for page in self.match.contested:
                for ballot in page.ballots.unanswered(self.voter):
                    if page.entry or not page.ballots.allows_yes(self.voter, ballot.accused):
                        self._answer(page, ballot, yes=False)
                        return True
        return False

    def _testify(self) -> bool:
        match = self.match
        desync = find_desync(match)
        seat = next((index for index in self.seats if index in match.page.present), None) if desync else None
        if desync is None or seat is None or seat in match.testimonies or match.is_finished:
            return False
        page = desync.page
        self._sign(Testimony(match.id, seat, page.position, page.previous, packed_facts(page.state)))
        return True

    def _answer(self, page: Page, ballot: Ballot, *, yes: bool) -> None:
        assert self.voter is not None
        place, grounds = (page.position, page.previous), self.grounds_against(ballot.accused)
        self._sign(Vote(self.match.id, self.voter, *place, ballot.accused, ballot.attempt, yes, grounds))

    def _keep_evidence(self, pair: Pair) -> None:
        self._unwritten.append(pair)
        self._output.items.append((pair, None))

    def _sign(self, body: Body) -> None:
        self._output.items.append((self._record(body), None))

    def _record(self, body: Body) -> Signed:
        signed = sign(self.seats[body.seat].identity, body)
        self.match.admit(body, signed, is_authentic=True)
        self._unwritten.append(Note(signed))
        return signed
