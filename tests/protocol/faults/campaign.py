"""Many simulated matches, and a count of what happened in them."""

from collections import Counter
from contextlib import contextmanager
from functools import lru_cache
from hashlib import blake2b
from unittest.mock import patch

from cryptography.exceptions import InvalidSignature
from nacl import bindings

from protocol import identity
from protocol.encoding import decode
from protocol.files.released_content import content_digest
from tests.protocol.faults.world import World
from tests.protocol.tables import short_content

PLAYABLE = {content_digest(short_content()): short_content()}


class _Remembering:
    """libsodium's curve arithmetic, each result of which is worked out once."""

    def __getattr__(self, name):
        setattr(self, name, lru_cache(2**16)(getattr(bindings, name)))
        return getattr(self, name)


class _Stamp:
    """A keyed hash in place of Ed25519, which has its own tests. No simulated cheat uses another's key."""

    def __init__(self, key):
        self._key = key

    def on(self, data):
        return blake2b(data, key=self._key).digest()

    def verify(self, signature, data):
        if signature != self.on(data):
            raise InvalidSignature


def _stamp(signer, purpose, body):
    return _Stamp(signer.key).on(identity._tagged(purpose, body))


@contextmanager
def simulating():
    """With a thin deck and cheap signatures. Every peer decodes the same bytes, so that is done once."""
    with (
        patch("protocol.lobby.playable_contents", lambda rules: PLAYABLE),
        patch("protocol.identity.Identity.sign", _stamp),
        patch("protocol.identity._verifier", _Stamp),
        patch("protocol.history.genesis.check_key", lru_cache(64)(identity.check_key)),
        patch("protocol.history.messages.decode", lru_cache(4096)(decode)),
        patch("protocol.history.genesis.decode", lru_cache(64)(decode)),
        patch("protocol.dealers.sealed.group.bindings", _Remembering()),
    ):
        yield


def campaign(seeds, deck="seeded"):
    tally = Counter()
    with simulating():
        for seed in seeds:
            try:
                world = World(seed, deck)
                ending = world.play()
                tally[f"ended: {ending}"] += 1
                if ending == "finished" and len(world.willing) > 1 and world.random.random() < 0.1:
                    rematch = World(seed, deck, world)
                    tally[f"a rematch ended: {rematch.play()}"] += 1
                    tally += rematch.tally
            except Exception as error:
                error.add_note(f"Repeat it with: python -m tests.protocol.faults {seed} 1 {deck}")
                raise
            tally += world.tally
            tally["matches with clocks"] += bool(world.clock)
            matches = [machine.replica.match for machine in world.machines.values() if machine.replica]
            tally["matches in which a seat was flagged"] += any(match.lockstep.flagged for match in matches)
            tally.update(
                {f"matches in which a seat {r.cause}" for match in matches for r in match.removals.values()}
            )
    return tally
