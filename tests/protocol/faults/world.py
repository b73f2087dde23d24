"""One simulated match. Its seed picks the table, the faults and every choice, and repeats them exactly."""

import heapq
import itertools
from collections import Counter, deque
from functools import partial
from random import Random

from msgspec import UNSET

from protocol.exchange.frames import Begin, Watch
from protocol.files.match_file import read_match_file
from protocol.history.genesis import Clock, Terms, read_genesis
from protocol.sync.synchronizer import TICK_SECONDS
from protocol.sync.timekeeper import GRACE_SECONDS
from tests.protocol.faults.cheat import Cheat
from tests.protocol.faults.checker import Checker
from tests.protocol.faults.gathering import gather
from tests.protocol.faults.machine import Machine
from tests.protocol.tables import credentials_for

QUIET_SECONDS, CHAT_SECONDS, LONGEST_SECONDS = 60, 15, 3000
FILE_FAULTS = ("bit flipped", "file lost", "old file")
UPSETS = {"partition": 8, "heal": 8, "crash": 3, "all crash": 1, "death": 1, "clock jump": 1}
UPSETS |= dict.fromkeys(FILE_FAULTS, 1)


class World:
    def __init__(self, seed, deck="seeded", before=None):
        """A rematch has the world of the match `before`."""
        self.random = random = Random(f"{seed} again" if before else seed)
        self.now = 0.0
        self.is_faulty = True
        self.tally = Counter()
        self.loss = random.choice((0, 0.05, 0.3))
        self.duplication = random.choice((0, 0.1))
        self.delay = random.choice((0.02, 0.2, 1.0))
        self.crash_chance = random.choice((0, 0.01, 0.08))
        self.whim = random.choice((0, 0.02, 0.2))
        self.chattiness = random.choice((0, 0, 0.05))
        self.lobby_trouble = random.choice((0, 0, 0.1))
        self.people_quit = random.random() < 0.5
        self.clock = (
            Clock(random.choice((0, 3000)), random.choice((200, 1500))) if random.random() < 0.2 else UNSET
        )
        self.is_calm = bool(self.clock) and random.random() < 0.3
        """Then nothing goes wrong but delays, sleeps and slow players, so nobody may be dropped."""
        if self.is_calm:
            self.loss = self.crash_chance = self.whim = 0
        self.last_frames = deque(maxlen=60)
        self._stale = list(before.last_frames) if before else []
        self._sides = {}
        self._queue = []
        self._order = itertools.count()

        size = len(before.keys) if before else random.randint(2, 5)
        bots = 1 if size > 3 and not before and random.random() < 0.2 else 0
        credentials = credentials_for(size, f"{seed} again" if before else seed)
        if before:
            credentials = [each for each in credentials if each.identity.key in before.willing]
        owned = [credentials[: 1 + bots], *([each] for each in credentials[1 + bots :])]
        cheat = random.randrange(len(owned)) if random.random() < 0.4 and not self.is_calm else None
        machines = [
            (Cheat if index == cheat else Machine)(self, None, own) for index, own in enumerate(owned)
        ]
        self.keys = [each.identity.key for each in credentials]
        gather(self, Terms(random.choice(("merchant", "voyage")), deck, clock=self.clock), machines, before)
        if self.clock and random.random() < 0.7:
            random.choice(machines).daydreams = True

        genesis = read_genesis(read_match_file(bytes(machines[0].disk)).genesis.body)
        self.keys = [seat.key for seat in genesis.seats]
        for machine in machines:
            machine.runner = genesis.seat_of(machine.credentials[0].identity.key)
        self.machines = {machine.runner: machine for machine in machines}
        self.cheating_seats = {
            s for s, seat in enumerate(genesis.seats) if not self.machines[seat.runner].is_honest
        }
        self.willing = {self.keys[runner] for runner in self.machines if random.random() < 0.85}
        """The people who would play again."""
        if random.random() < 0.3:
            random.choice(machines).can_be_dialed = False
        self.checker = Checker(self)
        self._backups = {}
        self._deaf_until = None, 0

    def later(self, seconds, action):
        heapq.heappush(self._queue, (self.now + seconds, next(self._order), action))

    def carry(self, sender, receiver, frame):
        """Each frame has its own delay, so frames overtake each other."""
        random, machine = self.random, self.machines[receiver]
        if self.machines[sender].is_honest and not isinstance(frame, Begin | Watch):
            self.last_frames.append((self.keys[sender], self.keys[receiver], frame))
        if self.is_faulty and (
            self._sides.get(sender) != self._sides.get(receiver) or random.random() < self.loss
        ):
            return
        deaf, until = self._deaf_until
        if self.now < until and deaf in (machine, self.machines[sender]):
            return
        for _ in range(1 + (self.is_faulty and random.random() < self.duplication)):
            delay = random.expovariate(1 / self.delay) if self.is_faulty else 0.01
            self.later(
                delay, partial(machine.deliver, sender, self.machines[sender].life, machine.life, frame)
            )

    def play(self):
        """Returns how the match ended, or raises a `Violation`."""
        for machine in self.machines.values():
            machine.boot()
            self.later(self.random.random(), partial(self._tick, machine))
            self.later(self.random.random(), partial(self._think, machine))
        for sender, receiver, frame in self._stale:  # Links outlast a match, with what was on its way.
            if {sender, receiver} <= set(self.keys):
                self.carry(self.keys.index(sender), self.keys.index(receiver), frame)
        self.later(self.random.uniform(0, 10), self._upset)
        self._run_for(self.random.uniform(20, 120))
        self.is_faulty = False
        for machine in self.machines.values():
            machine.boot()
        if self.random.random() < 0.7 and not self.is_calm:
            self._restore_a_whole_backup()
        self._let_it_end()
        for _ in range(2):  # A halt may have been lifted since, and an answer may call for another question.
            if self._follow_advice() or not (self._was_quiet or self._is_over()):
                self._let_it_end()
        return self.checker.conclude()

    def _is_over(self):
        return all(machine.is_done for machine in self.machines.values() if machine.is_honest)

    def _let_it_end(self):
        """Until all are done, or nothing has changed for so long that nothing will."""
        honest = [machine for machine in self.machines.values() if machine.is_honest]
        before, quiet = None, 0
        longest = QUIET_SECONDS + (GRACE_SECONDS + 30 if self.clock else 0)
        while quiet < longest and not self._is_over():
            self._run_for(5)
            now = [len(machine.disk) for machine in honest]
            before, quiet = now, quiet + 5 if now == before else 0
            assert self.now < LONGEST_SECONDS, "the match goes on for ever"
        self._was_quiet = quiet >= longest
        self._run_for(CHAT_SECONDS if self.chattiness else 5)

    def _follow_advice(self):
        """Those who are told to ask for a file do, and are sent one by whoever is honest and alive."""
        has_asked = False
        for machine in self.machines.values():
            plight = machine.sync.plight(machine.now) if machine.is_running and machine.is_honest else None
            has_no_file = machine.replica is None and not machine.is_dead
            if has_no_file or (plight and plight.kind in ("behind", "cut off", "passed")):
                friends = self.machines.values()
                if copies := [bytes(each.disk) for each in friends if each.is_honest and not each.is_dead]:
                    machine.replica, has_asked = None, True
                    machine.boot(copies)
                    self.tally["resumed from a friend's copy"] += 1
        return has_asked

    def _restore_a_whole_backup(self):
        """Nothing on the machine shows it. It is safe while all the others are up, however slow to dial."""
        self._run_for(self.random.uniform(1, 4))
        machines = list(self.machines.values())
        if self._backups and all(
            each.is_running and each.is_honest and not each.is_done for each in machines
        ):
            machine = self.random.choice(list(self._backups))
            if all(other.is_linked_to(machine.runner) for other in machines if other is not machine):
                self.tally["a whole backup restored"] += 1
                machine.replica = None
                self._run_for(0.1)
                machine.replica = None  # An earlier crash may have rebooted it meanwhile.
                disk, spare, machine.chat, machine.runs = self._backups[machine]
                machine.disk, machine.spare = bytearray(disk), bytearray(spare)
                self.checker.forget(machine)
                machine.forgotten_lives = machine.life
                self._deaf_until = machine, self.now + self.random.choice((0, 8, 14))
                machine.boot()

    def _spoil_the_file(self, machine, how):
        if how == "bit flipped" and machine.disk:
            machine.disk[self.random.randrange(len(machine.disk))] ^= 1 << self.random.randrange(8)
        elif how == "file lost":
            machine.disk = bytearray()
        elif machine in self._backups:
            machine.disk = bytearray(self._backups[machine][0])

    def _run_for(self, seconds):
        end = self.now + seconds
        while self._queue and self._queue[0][0] <= end:
            self.now, _, action = heapq.heappop(self._queue)
            action()
            if self.is_faulty and all(machine.is_done for machine in self.machines.values()):
                return
        self.now = end

    def _tick(self, machine):
        machine.wake()
        self.later(TICK_SECONDS, partial(self._tick, machine))

    def _think(self, machine):
        if machine.is_running and not machine.daydreams and machine.replica.deciding_seat() is not None:
            machine.run(machine.think)
        self.later(self.random.expovariate(1 / 0.4), partial(self._think, machine))

    def _upset(self):
        if not self.is_faulty:
            return
        machine = self.random.choice(list(self.machines.values()))
        (upset,) = self.random.choices(list(UPSETS), list(UPSETS.values()))
        upset = "clock jump" if self.is_calm else upset
        self.tally[upset] += 1
        if (
            machine.is_running
            and machine.runs
            and (machine not in self._backups or self.random.random() < 0.5)
        ):
            self._backups[machine] = bytes(machine.disk), bytes(machine.spare), machine.chat, machine.runs
        if upset in ("partition", "heal"):
            self._sides = {
                runner: self.random.randrange(2) for runner in self.machines if upset == "partition"
            }
        elif upset == "clock jump":
            machine.jump_clock(self.random.choice((30, 3600)))
        elif upset in FILE_FAULTS:
            if machine.is_running:
                machine.crash()
                self._spoil_the_file(machine, upset)
        else:
            machine.is_dead |= upset == "death" and not machine.has_gone
            for victim in self.machines.values() if upset == "all crash" else [machine]:
                victim.crash()
        self.later(self.random.expovariate(1 / 8), self._upset)
