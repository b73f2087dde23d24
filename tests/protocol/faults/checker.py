"""Judges a simulated match from outside: by what crossed the wire, what was shown, and what is on disk."""

from collections import defaultdict

import msgpack

from protocol.exchange.frames import Gossip
from protocol.files.verification import verify
from protocol.history.messages import Signed


class Violation(AssertionError):
    pass


def _slot(signed):
    """What a seat may sign only once, read without the production decoder."""
    try:
        tag, _, seat, *fields = msgpack.unpackb(signed.body, use_list=False)
    except (ValueError, TypeError):
        return None
    if tag == "move":
        return seat, fields[0]
    return (seat, *fields[:4]) if tag == "vote" else None


def _substance(body):
    """A vote that is cast again may give other grounds."""
    fields = msgpack.unpackb(body, use_list=False)
    return fields[:8]


def _history(machine):
    return [page.previous for page in machine.replica.match.pages]


def _is_out_of_it(machine):
    """Then it may have taken the others' history in place of its own."""
    return not machine.is_playing or machine.replica.match.is_finished


class Checker:
    def __init__(self, world):
        self._world = world
        self._signed = {}
        self._cheat_signed = defaultdict(set)
        self._shown = {}
        self._heard = defaultdict(list)
        self._said = defaultdict(list)

    def released(self, machine, outbox):
        if not machine.is_honest:
            return
        self._shown[machine] = machine.replica.match.page.position, machine.replica.match.page.previous
        for chat in outbox.chats:
            self._check_line(machine, chat)
        frames = [letter.frame for letter in outbox.letters if isinstance(letter.frame, Gossip)]
        for signed in (signed for frame in frames for signed in frame.messages):
            slot = _slot(signed)
            is_own = slot and slot[0] in machine.replica.seats
            if is_own and _substance(self._signed.setdefault(slot, signed.body)) != _substance(signed.body):
                raise Violation(f"an honest seat signed twice: seat {slot[0]}, position {slot[1]}")

    def cheat_sent(self, items):
        for item in items:
            for signed in [item] if isinstance(item, Signed) else [item.first, item.second]:
                if (slot := _slot(signed)) and slot[0] in self._world.cheating_seats:
                    self._cheat_signed[slot].add(signed.body)

    def _check_clocks(self, machines):
        for machine in machines:
            for seat, spent_ms in machine.spent_ms.items():
                if spent_ms / 1000 > 1.01 * machine.seconds_asked[seat] + 0.1:
                    raise Violation(f"seat {seat} was charged for time in which it was not deciding")
            match = machine.replica.match
            if self._world.is_calm and match.removals:
                raise Violation(f"a player was dropped for being slow: {match.removals}")
            was_asked = machine.daydreams and machine.seconds_asked[machine.runner]
            if self._world.is_calm and was_asked and machine.runner not in match.lockstep.flagged:
                raise Violation(f"seat {machine.runner} never answered, and was not flagged")

    def restarted(self, machine):
        position, head = self._shown.get(machine, (0, machine.match_id))
        if _history(machine)[position : position + 1] != [head] and not _is_out_of_it(machine):
            raise Violation(f"seat {machine.runner} lost a move in a crash, after showing it")
        self._heard[machine] = []

    def forget(self, machine):
        """What only this machine knew has gone with its data folder, and can do no harm."""
        others = [each for each in self._world.machines.values() if each is not machine]
        pages = [page for each in others for page in each.replica.match.pages]
        held = {m.signed.body for page in pages for m in page.moves.values()}
        held |= {vote.body for page in pages for vote in page.votes()}
        self._signed = {slot: body for slot, body in self._signed.items() if body in held}
        heard = {text for each in others for _, text in self._heard[each]}
        self._said[machine.runner] = [text for text in self._said[machine.runner] if text in heard]
        self._shown.pop(machine, None)

    def _check_line(self, machine, chat):
        said, heard = self._said[chat.seat], self._heard[machine]
        if chat.seat == machine.runner and chat.text not in said:
            said.append(chat.text)
        heard.append((chat.seat, chat.text))
        own = [text for seat, text in heard if seat == chat.seat]
        if own != said[: len(own)] and not self._world.cheating_seats:
            raise Violation(f"seat {machine.runner} was shown chat out of order, or twice")

    def _check_chat(self, machines):
        for machine in machines:
            for other in machines:
                heard = [text for seat, text in self._heard[machine] if seat == other.runner]
                if machine.is_linked_to(other.runner) and not set(self._said[other.runner]) <= set(heard):
                    raise Violation(f"seat {machine.runner} never got a line of chat")

    def _check_presence(self, machines):
        for machine in machines:
            for other in (each for each in machines if machine.is_linked_to(each.runner)):
                if (
                    machine.sync.neighbours.presence.peers[other.runner].position
                    < other.replica.match.last_checkpoint
                ):
                    raise Violation(f"seat {other.runner} is not heard by seat {machine.runner}")

    def _check_advice(self, machine, ended):
        """A player who is left waiting has been told why, truly, and has done as advised."""
        machines, page = self._world.machines, machine.replica.match.page
        plight = machine.sync.plight(machine.now)
        if ended:
            raise Violation(f"seat {machine.runner} is left waiting for a match that is over: {plight}")
        if plight and plight.kind == "cut off":
            is_true = all(machines[seat].is_silent or not machine.is_linked_to(seat) for seat in plight.seats)
        elif plight and plight.kind == "passed":
            is_true = all(machines[seat].is_silent or not machines[seat].is_honest for seat in plight.seats)
        elif plight:
            is_true = plight.kind == "miscounted" and set(plight.seats) <= self._world.cheating_seats
        else:
            # Its screen names those whose move or vote is awaited, and one of them must be at fault.
            is_true = bool(page.silent() or page.ballots.live()) and bool(
                self._world.cheating_seats
                or machine.replica.match.removals
                or any(m.is_silent for m in machines.values())
            )
        if not is_true:
            raise Violation(f"seat {machine.runner} is left waiting with no true advice: {plight}")

    @property
    def _cheat_signed_twice(self):
        return any(len(bodies) > 1 for bodies in self._cheat_signed.values())

    def conclude(self):
        """How the match ended, once the faults have healed and it has had time to go on."""
        honest = [m for m in self._world.machines.values() if m.is_honest and not m.is_dead]
        if any(machine.replica is None for machine in honest):
            if any(machine.disk for machine in honest):
                raise Violation("a guest never got the match that it signed for")
            return "no honest player got the match"
        running = [machine for machine in honest if machine.is_running]
        self._check_clocks(honest)
        self._check_chat(running)
        self._check_presence(running)
        has_ended = (
            any(machine.replica.match.is_finished for machine in honest) and not self._cheat_signed_twice
        )
        for machine in (each for each in running if not each.is_done):
            self._check_advice(machine, has_ended)
        for machine in honest:
            verdict = verify(bytes(machine.disk))
            if verdict.status == "invalid" or verdict.head != _history(machine)[-1]:
                raise Violation(f"the file of seat {machine.runner} is not what it played: {verdict.reason}")
            if not set(verdict.cheats) <= self._world.cheating_seats:
                raise Violation(f"an honest seat is named as a cheat: {verdict.incidents}")
        playing = [machine for machine in honest if machine.is_playing]
        if not playing:
            return "no honest player stayed"
        matches = [machine.replica.match for machine in playing]
        if any(match.is_halted for match in matches):
            if not self._cheat_signed_twice:
                raise Violation("the match halted, though nobody signed twice")
            if all(match.is_halted or match.is_finished for match in matches):
                return "halted"
        if self._is_forked(matches):
            if any(
                _won_by_the_resignations_of_its_voters(one, other) for one in matches for other in matches
            ):
                return "split by resignations"
            # The stated limit: only a cheat who votes on both sides of a split can make two results.
            if not any(len(slot) > 2 for slot in self._cheat_signed) or not self._cheat_signed_twice:
                raise Violation("honest players' histories forked")
            return "split by a cheat"
        if all(match.is_finished for match in matches):
            return "finished"
        if not self._lacks_a_majority():
            raise Violation(f"the match stalled at positions {[match.page.position for match in matches]}")
        return "waiting for a majority"

    def _is_forked(self, matches):
        """After the last move a checkpoint may be completed by some and replaced by a drop by others."""
        histories = [
            [p.previous for p in m.pages if not (m.state.over and p.position > _last_move(m))]
            for m in matches
        ]
        longest = max(histories, key=len)
        return any(history != longest[: len(history)] for history in histories)

    def _lacks_a_majority(self):
        """The stated limit: too many are gone, counting those whom open votes are bound to drop."""
        gone = {runner for runner, machine in self._world.machines.items() if machine.is_silent}
        for machine in (m for m in self._world.machines.values() if not m.is_silent and m.is_playing):
            match = machine.replica.match
            players = {match.genesis.seats[seat].runner for seat in match.page.present}
            bound = match.page.ballots.binding(machine.runner)
            staying = players - gone - set(bound.accused if bound else ())
            if not match.is_finished and players & gone and 2 * len(staying) <= len(players):
                return True
        return False


def _won_by_the_resignations_of_its_voters(one, other):
    """The stated limit: all the others resigned at the position at which they dropped the last player."""
    staying = one.state.staying_from(0)
    drop = other.removals.get(staying[0]) if len(staying) == 1 else None
    last = max(one.removals.values(), key=lambda removal: removal.position, default=None)
    return bool(drop) and (drop.cause, last.cause, last.position) == ("dropped", "resigned", drop.position)


def _last_move(match):
    return next(page.position for page in match.pages if page.state_hash == match.page.state_hash)
