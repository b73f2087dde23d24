"""A table of replicas joined in memory, with no faults, for tests to steer message by message."""

from msgspec import UNSET
from msgspec.structs import replace

from engine.bots.levels import make_bot
from engine.content.loading import bundled_files
from protocol.encoding import digest, encode
from protocol.files.match_file import pack_opening, read_match_file
from protocol.files.verification import verify
from protocol.history.genesis import SeatEntry, SignedGenesis, Terms, match_id_of, new_genesis
from protocol.history.match import Match
from protocol.history.messages import sign
from protocol.identity import Identity
from protocol.peer.catch_up import difference, progress_of
from protocol.peer.replica import Replica
from protocol.peer.seat import person_credentials

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed")


def short_content(plain_cards=16):
    """The bundled content with a thin deck, for matches of a few turns."""
    files = dict(bundled_files())
    goods, _, cards = files["goods.toml"].partition("\ncards = [")
    lines = [line for line in cards.partition("\n]")[0].splitlines() if line and "grain" not in line]
    plain = [line for line in lines if "harbor" not in line]
    kept = [line for line in lines if "harbor" in line] + plain[:: len(plain) // plain_cards][:plain_cards]
    files["goods.toml"] = "\n".join([goods, "cards = [", *kept, "]", "extra_4 = []", "extra_5 = []"])
    return tuple(sorted(files.items()))


def credentials_for(players, salt=0):
    return [
        person_credentials(name, Identity(digest("test key", name)), digest("test secret", name, salt))
        for name in NAMES[:players]
    ]


def signed_genesis(credentials, terms, runners=None, content=None):
    runners = runners or range(len(credentials))
    seats = tuple(
        SeatEntry(each.name, each.identity.key, runner, each.commitment)
        for each, runner in zip(credentials, runners, strict=True)
    )
    body = encode(new_genesis(terms, seats, content or bundled_files()))
    return SignedGenesis(
        body, tuple(each.identity.sign("genesis", match_id_of(body)) for each in credentials)
    )


class Peer:
    """A replica with a disk."""

    def __init__(self, genesis, credentials):
        self.credentials = credentials
        self.disk = bytearray(pack_opening(genesis))
        self.restart()

    def restart(self):
        file = read_match_file(bytes(self.disk))
        self.match = Match(file.genesis)
        self.replica = Replica(self.match, self.credentials, self.disk.extend)
        self.replica.restore(file.records)
        self.updates = self.replica.flush().updates

    def work(self):
        """Do all that needs no decision, and return what there is to send."""
        while self.replica.step():
            pass
        output = self.replica.flush()
        self.updates += output.updates
        return [item for item, _ in output.items]

    def hear(self, *items):
        sent = []
        for item in items:
            self.replica.hear(item, "a peer")
            sent += self.work()
        return sent

    def verdict(self):
        return verify(bytes(self.disk))


class Table:
    """`peers` is keyed by the seat of the person who runs each. Those in `offline` hear and do nothing."""

    def __init__(self, players=3, *, rules="merchant", deck="seeded", seed=1, runners=None, salt=0, **more):
        self.credentials = credentials_for(players, salt)
        runners = runners or list(range(players))
        terms = Terms(
            rules, deck, seed if deck == "seeded" else None, more.get("fixture"), more.get("clock", UNSET)
        )
        self.genesis = signed_genesis(self.credentials, terms, runners, more.get("content"))
        self.peers = {
            runner: Peer(
                self.genesis, [c for c, r in zip(self.credentials, runners, strict=True) if r == runner]
            )
            for runner in sorted(set(runners))
        }
        self.bots = [make_bot(more.get("level", "random"), salt, seat) for seat in range(players)]
        self.offline = set()

    @property
    def online(self):
        return [peer for runner, peer in self.peers.items() if runner not in self.offline]

    @property
    def match(self):
        """As the first peer that is online knows it."""
        return self.online[0].match

    def settle(self):
        """Pass messages around until only a decision, or an offline peer, can change anything."""
        self.broadcast(*(item for peer in self.online for item in peer.work()))

    def reconnect(self, *runners):
        self.offline -= set(runners)
        for _ in range(3):
            for peer in self.online:
                for other in self.online:
                    peer.hear(*difference(other.match, progress_of(peer.match)).items)
        self.settle()

    def broadcast(self, *items):
        queue = list(items)
        for item in queue:
            for peer in self.online:
                queue += [sent for sent in peer.hear(item) if sent != item]

    def decide(self):
        """Let a bot take the awaited decision. False if no peer that is online has one to take."""
        self.settle()
        for peer in self.online:
            if (seat := peer.replica.deciding_seat()) is not None:
                peer.replica.act(seat, self.bots[seat].choose(peer.replica.view(seat)))
                self.settle()
                return True
        return False

    def play(self, until=lambda match: False):
        """Play until the condition holds at a decision, or nobody online can go on."""
        self.settle()
        while not until(self.match) and self.decide():
            pass
        return self

    def forge(self, seat, kind, payload=b"", **changes):
        """A move as a modified client in this seat would sign it, at the open position."""
        runner = self.match.genesis.seats[seat].runner
        move = self.peers[runner].replica.seats[seat].move(kind, payload)
        page = self.match.page
        here = {"position": page.position, "previous": page.previous, "state_hash": page.state_hash}
        return sign(self.credentials[seat].identity, replace(move, **here | changes))
