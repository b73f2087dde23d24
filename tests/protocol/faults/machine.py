"""A simulated computer: the production replica, on a disk that can crash in the middle of any write."""

from engine.game import choices
from protocol.catch_up import Standing, difference, standing_of
from protocol.errors import ProtocolError
from protocol.match import Match
from protocol.match_file import pack_opening, read_match_file
from protocol.patience import vote_against_the_silent
from protocol.replica import Objection, Replica


class Crash(Exception):
    pass


class Machine:
    is_honest = True

    def __init__(self, world, runner, credentials):
        self.world = world
        self.runner = runner
        self.credentials = credentials
        self.disk = bytearray(pack_opening(world.genesis))
        self.patience = world.random.choice((2, 4, 8, 16))
        self.is_dead = False
        self.replica = None

    @property
    def is_silent(self):
        """Whether the others will wait for it in vain."""
        return self.is_dead

    @property
    def is_playing(self):
        replica = self.replica
        return not replica.is_voted_out and not replica.seats.keys() <= replica.match.removals.keys()

    @property
    def is_done(self):
        if self.replica is None:
            return self.is_dead
        return self.replica.match.is_finished or self.replica.match.is_halted or not self.is_playing

    def boot(self):
        if self.is_dead or self.replica:
            return
        file = read_match_file(bytes(self.disk))
        del self.disk[file.sound_bytes :]
        self.replica = Replica(Match(file.genesis), self.credentials, self._write)
        self.replica.restore(file.records)
        self._waiting_since = self.world.now
        self._heard_at = dict.fromkeys(self.world.machines, self.world.now)
        self.world.checker.restarted(self)
        self.run(lambda: None)

    def run(self, action):
        """Do something, and then all that follows from it, as the node's task does."""
        if self.replica is None:
            return
        try:
            action()
            self._work()
            output = self.replica.flush()
        except Crash:
            self.crash()
            return
        if output.updates:
            self._waiting_since = self.world.now
        self.world.checker.released(self, output)
        for item, source in output.items:
            for peer in self.world.machines:
                if peer not in (self.runner, source):
                    self.send(peer, [item])

    def send(self, peer, items):
        self.world.carry(self.runner, peer, items)

    def crash(self):
        self.replica = None
        self.world.later(self.world.random.expovariate(1 / 4), self.boot)

    def receive(self, sender, packet):
        self._heard_at[sender] = self.world.now
        if isinstance(packet, Standing):
            if items := difference(self.replica.match, packet).items:
                self.send(sender, items)
            return
        for item in packet:
            try:
                self.replica.hear(item, sender)
            except ProtocolError:
                assert not self.world.machines[sender].is_honest, "an honest peer sent something unsound"
                return
            self._work()

    def beat(self):
        now, replica = self.world.now, self.replica
        for peer in self.world.machines:
            if peer != self.runner:
                self.world.carry(self.runner, peer, standing_of(replica.match))
        patience = self.patience if self.world.is_faulty else 16
        if now - self._waiting_since >= patience:
            offline = {peer for peer, at in self._heard_at.items() if now - at >= patience} - {self.runner}
            if vote_against_the_silent(replica, offline):
                self._waiting_since = now
        if self.world.is_faulty:
            self._indulge_a_whim()

    def think(self):
        """The choice is fresh each time, so a seat that forgot its move would sign another."""
        replica, random = self.replica, self.world.random
        if (seat := replica.deciding_seat()) is not None:
            if not replica.match.lockstep.undo_obstacle() and random.random() < 0.1:
                replica.undo(seat)
            else:
                replica.act(seat, random.choice(choices(replica.view(seat))))

    def _indulge_a_whim(self):
        """People resign, and vote without waiting, for and against whom they like."""
        random, replica = self.world.random, self.replica
        present = replica.match.page.present
        try:
            if random.random() < 0.002:
                replica.seats[self.runner].is_resigning = True
            elif present and random.random() < self.world.whim:
                whom = set(random.sample(present, min(len(present), random.choice((1, 1, 2)))))
                (replica.vote_to_drop if random.random() < 0.9 else replica.vote_to_keep)(whom)
            elif random.random() < 4 * self.world.whim:
                for ballot in replica.match.page.ballots.unanswered(replica.voter)[:1]:
                    replica.vote_to_drop(set(ballot.accused))
        except Objection:
            pass

    def _work(self):
        while self.replica.step():
            pass

    def _write(self, data):
        random = self.world.random
        if not self.world.is_faulty or random.random() >= self.world.crash_chance:
            self.disk += data
            return
        moment = random.choice(("before a write", "torn write", "zeroed write", "after a write"))
        self.world.tally[f"crash: {moment}"] += 1
        cut = random.randrange(len(data))
        if moment == "after a write":
            self.disk += data
        elif moment != "before a write":
            self.disk += data[:cut] + bytes(len(data) - cut if moment == "zeroed write" else 0)
        raise Crash
