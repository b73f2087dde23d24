"""A simulated computer: the production recovery and synchronizer, on a disk and a clock that misbehave."""

from collections import Counter

from engine.game import choices
from p2p.links.link import SILENCE_SECONDS
from protocol.exchange.frames import Begin, Ping, Watch
from protocol.files.match_file import pack_opening
from protocol.history.genesis import match_id_of
from protocol.peer.chat import first_serial_of
from protocol.peer.recovery import recover
from protocol.peer.replica import BallotError
from protocol.sync.neighbours import Whereabouts
from protocol.sync.synchronizer import Synchronizer

HEALED_PATIENCE = 16


class Crash(Exception):
    pass


class Machine:
    is_honest = True

    def __init__(self, world, runner, credentials):
        self.world = world
        self.runner = runner
        self.credentials = credentials
        self.patience = world.random.choice((2, 4, 8, 16))
        self.can_be_dialed = True
        self.is_dead = self.daydreams = False
        self.replica = self.sync = None
        self.has_gone = False
        """Its player saw the match end, and quit."""
        # The data folder.
        self.match_id, self.runs = None, 0
        self.disk, self.spare, self.chat = bytearray(), bytearray(), b""
        self.life = self.forgotten_lives = 0
        self.spent_ms = {}
        self.seconds_asked = Counter()
        """For how long each seat has in truth been awake and deciding."""
        self._asked = None, 0.0
        self._jumped = 0.0

    @property
    def now(self):
        return self.world.now + self._jumped

    @property
    def is_silent(self):
        """Whether the others will wait for it in vain."""
        return self.is_dead or self.has_gone

    @property
    def is_running(self):
        return self.replica is not None and not self.has_gone

    @property
    def is_playing(self):
        replica = self.replica
        return not replica.is_voted_out and not replica.seats.keys() <= replica.match.removals.keys()

    @property
    def is_done(self):
        if self.replica is None:
            return self.is_dead
        return self.replica.match.is_finished or self.replica.match.is_halted or not self.is_playing

    def pledge(self, match_id):
        self.match_id = match_id

    def store(self, genesis):
        self.match_id = match_id_of(genesis.body)
        self.disk = bytearray(pack_opening(genesis))

    def boot(self, copies=()):
        """As `resume` does. With no genesis anywhere it stays down, and asks for one as it ticks."""
        if self.is_dead or self.replica:
            return
        own, sources = bytes(self.disk), [bytes(self.spare), *copies]
        found = recover(
            self.match_id,
            own,
            sources,
            lambda genesis: self.credentials,
            self._write,
            listens_first=self.runs > 0,
        )
        if found is None:
            return
        if not found.keeps_own:
            self.spare += own
        self.disk = bytearray(found.contents)
        if not self.spare.endswith(self.disk):
            self.spare += self.disk
        self.replica = found.replica
        whereabouts = Whereabouts({}, tuple, first_serial_of(self.runs), self.chat, self.spent_ms)
        self.sync = Synchronizer(self.replica, self.now, whereabouts, self.patience)
        self.runs += 1
        self.life += 1
        self._heard_at, self._lives = {}, {}
        self.world.checker.restarted(self)
        self.run(lambda: None)

    def run(self, action):
        """Do something, and then all that follows from it, as the node's task does."""
        if not self.is_running:
            return
        seat, since = self._asked
        self.seconds_asked[seat] += self.world.now - since
        try:
            action()
            while self.sync.step(self.now):
                pass
            outbox = self.sync.flush(self.now)
        except Crash:
            self.crash()
            return
        if outbox.tidy_file:
            self.disk = bytearray(outbox.tidy_file)
        self.chat = outbox.chat_file or self.chat
        if self.world.clock:
            self._asked = self.replica.deciding_seat(), self.world.now
            self.spent_ms = {seat: self.sync.board[seat].spent_ms for seat in self.replica.seats}
        self.world.checker.released(self, outbox)
        for letter in outbox.letters:
            for key in letter.to:
                self.send(self.world.keys.index(key), letter.frame)
        for offender in map(self.world.keys.index, outbox.offenders):
            assert not self.world.machines[offender].is_honest, "an honest peer sent something unsound"
            self._unlink(offender)
        self.has_gone = self.world.people_quit and self.sync.conclusion is not None

    def send(self, peer, frame):
        self.world.carry(self.runner, peer, frame)

    def crash(self):
        if not self.has_gone:
            self.replica = self.sync = None
            self.world.later(self.world.random.expovariate(1 / 4), self.boot)

    def jump_clock(self, seconds):
        self._jumped += seconds

    def deliver(self, sender, life, own_life, frame):
        """The lives are those of both ends when the frame was sent."""
        if 0 < life <= self.world.machines[sender].forgotten_lives or 0 < own_life <= self.forgotten_lives:
            return  # Its link has closed.
        if self.replica is None and not self.disk and isinstance(frame, Begin) and not self.is_dead:
            self.store(frame.genesis)
            self.runs += 1
            self.boot()
        else:
            self.run(lambda: self.receive(sender, life, frame))

    def receive(self, sender, life, frame):
        """Any frame makes a link, if there was none to the sender's present `life`."""
        key = self.world.keys[sender]
        if sender not in self._heard_at or life > self._lives[sender]:
            self._lives[sender] = life
            self.sync.neighbours.add(key, "player", self.now)
        self._heard_at[sender] = self.now
        self.sync.receive(key, frame, self.now)

    def wake(self):
        if self.replica is None and not self.disk and not self.spare and not self.is_dead:
            for peer in self.world.machines.keys() - {self.runner}:
                self.world.carry(self.runner, peer, Watch())
        self.run(self._tick)

    def _tick(self):
        """What the links and the redialer do, and then what the node does."""
        for peer, machine in self.world.machines.items():
            if peer not in self._heard_at:
                if peer != self.runner and machine.can_be_dialed and self.sync.neighbours.is_playing(peer):
                    self.world.carry(self.runner, peer, Ping())
            elif self.now - self._heard_at[peer] > SILENCE_SECONDS:
                self._unlink(peer)
        if not self.world.is_faulty:
            self.sync.drop_after = HEALED_PATIENCE
        self.sync.tick(self.now)
        if self.world.is_faulty and not self.world.is_calm and self.world.random.random() < 0.5:
            self._indulge_a_whim()

    def is_linked_to(self, peer):
        return self.is_running and peer in self._heard_at

    def _unlink(self, peer):
        self._heard_at.pop(peer, None)
        self.sync.neighbours.remove(self.world.keys[peer], self.now)

    def think(self):
        """The choice is fresh each time, so a seat that forgot its move would sign another."""
        replica, random = self.replica, self.world.random
        if (seat := replica.deciding_seat()) is not None:
            if not replica.match.lockstep.undo_obstacle() and random.random() < 0.1:
                replica.undo(seat)
            else:
                replica.act(seat, random.choice(choices(replica.view(seat))))

    def _indulge_a_whim(self):
        """People talk, resign, and vote without waiting, for and against whom they like."""
        random, replica = self.world.random, self.replica
        present = replica.match.page.present
        if random.random() < self.world.chattiness:
            self.sync.neighbours.talk.say(self.runner, f"{random.random()}", self.now, is_suggestion=False)
        try:
            if random.random() < 0.002:
                replica.resign(self.runner)
            elif present and random.random() < self.world.whim:
                whom = set(random.sample(present, min(len(present), random.choice((1, 1, 2)))))
                (replica.vote_to_drop if random.random() < 0.9 else replica.vote_to_keep)(whom)
            elif random.random() < 4 * self.world.whim:
                for ballot in replica.match.page.ballots.unanswered(replica.voter)[:1]:
                    replica.vote_to_drop(set(ballot.accused))
        except BallotError:
            pass

    def _write(self, data):
        random = self.world.random
        if not self.world.is_faulty or random.random() >= self.world.crash_chance:
            self.disk += data
            self.spare += data
            return
        moment = random.choice(("before a write", "torn write", "zeroed write", "after a write"))
        self.world.tally[f"crash: {moment}"] += 1
        cut = random.randrange(len(data))
        if moment == "after a write":
            self.disk += data
        elif moment != "before a write":
            self.disk += data[:cut] + bytes(len(data) - cut if moment == "zeroed write" else 0)
        raise Crash
