"""The production lobby, host and guests, on links that break and machines that die as it ends."""

import types
from collections import deque
from contextlib import nullcontext

from p2p.errors import NetworkError
from p2p.links.inbox import Received, Unlinked
from p2p.lobby.guest import LobbyGuest
from p2p.lobby.host import Company, LobbyHost
from p2p.transport.framing import framed
from protocol.exchange.frames import Ping, read_frame
from protocol.lobby import Lobby, Member
from protocol.versions import RELEASE

_PREFIX = len(framed(Ping())) - len(b"\x91\xa4ping")


class Desk:
    """All that a lobby asks of an endpoint, of its inbox and of a watcher."""

    role, secret, addresses = "player", bytes(16), ()

    def __init__(self, key):
        self.key, self.inbox, self.links, self.mail = key, self, {}, deque()

    @types.coroutine
    def take(self):
        return (yield)

    def admitting(self, gate):
        return nullcontext()

    def announce(self, **beacon):
        pass

    def changed(self):
        pass


class Wire:
    """One end of a link, which keeps its frames in order until it is cut."""

    role, takes_later_frames, is_open = "player", True, True
    release = RELEASE

    def __init__(self, key, far_desk):
        self.key, self._far_desk, self.far_end = key, far_desk, None

    def send(self, frame):
        self.send_framed(framed(frame))

    def send_framed(self, data):
        if self.is_open:
            self._far_desk.mail.append(Received(self.far_end, read_frame(data[_PREFIX:])))


def gather(world, terms, machines, before=None):
    """Runs until the host has stored a match. A guest may be left with its secrets and no file."""
    random, (host, *guests) = world.random, machines
    person, *bots = host.credentials
    desk = Desk(person.identity.key)
    lobby = LobbyHost(desk, Lobby(terms, len((before or world).keys), Member.of(person)), person, desk)
    lobby.starts_when_full = True
    for bot in bots:
        lobby.add_bot(bot)
    leavers = []
    if before:
        played = next(each.match_id for each in before.machines.values())
        lobby.company = Company(played, dict.fromkeys(before.keys, ""))
        desk.links = {key: Wire(key, Desk(key)) for key in before.keys if key != desk.key}
        leavers = [key for key in desk.links if key not in world.keys]
    tasks = {desk: lobby.run(lambda begin: host.store(begin.genesis))}
    tasks[desk].send(None)
    wires = {}

    def arrive(guest):
        own = Desk(guest.credentials[0].identity.key)
        near, far = Wire(desk.key, desk), Wire(own.key, own)
        near.far_end, far.far_end, wires[own] = far, near, (guest, far)
        desk.links[own.key] = far
        for sender, receiver, frame in before.last_frames if before else ():
            if {sender, receiver} == {own.key, desk.key}:
                (near if sender == own.key else far).send(frame)
        joining = LobbyGuest(own, guest.credentials[0], own)
        joining.follow(near)
        tasks[own] = joining.run(guest.pledge)
        tasks[own].send(None)

    def lose(own):
        guest, far = wires.pop(own)
        far.is_open = False
        tasks.pop(own).close()
        world.tally["a guest lost in the lobby"] += 1
        if desk in tasks:
            desk.mail.append(Unlinked(far))
            arrive(guest)

    for guest in guests:
        arrive(guest)
    while (busy := [each for each in tasks if each.mail]) or leavers:
        if leavers and (not busy or random.random() < 0.1):
            world.tally["a guest declined a rematch"] += 1
            desk.mail.append(Unlinked(desk.links.pop(leavers.pop())))
            continue
        each = random.choice(busy)
        if each is not desk and random.random() < world.lobby_trouble:
            lose(each)
            continue
        try:
            tasks[each].send(each.mail.popleft())
        except StopIteration as end:
            del tasks[each]
            if each is not desk:
                wires[each][0].store(end.value.genesis)
        except NetworkError as error:
            raise AssertionError(f"an honest lobby failed: {error}") from error
    assert desk not in tasks, "the lobby stalled"
    for task in tasks.values():  # They came back too late for the lobby.
        task.close()
