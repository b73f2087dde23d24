"""Who may sit at a table, and what a guest checks before signing its genesis."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from engine.content.loading import MIN_PLAYERS, ContentFiles, bundled_files
from engine.rule_sets import known_rule_set, rule_set
from protocol.address import Address
from protocol.encoding import digest, encode
from protocol.errors import Malformed
from protocol.exchange.frames import Contents, Join, Roster, Seated
from protocol.files.released_content import content_digest
from protocol.history.genesis import Genesis, SeatEntry, Terms, new_genesis, read_genesis
from protocol.look_alikes import look_alike
from protocol.peer.seat import Credentials
from protocol.text import clean_name, name_key
from protocol.versions import FIRST_FORMAT, FIRST_RELEASE, RELEASE

BOT_NAMES = ("Albatross", "Curlew", "Gannet", "Petrel", "Tern")
PHRASE_WORDS = """
    amber anchor barrel beacon bell breeze cable canvas cargo cedar chart cliff comet copper coral crab
    dawn dolphin ember ferry fig flag galley ginger gull harbor heron honey island ivory jetty kettle
    lantern lemon marble mast moon needle oar olive otter oyster pearl pepper pilot quay reef rope
    rudder saffron shell silver spice star storm tide timber tower tunny velvet violet walnut whale winch
"""
PHRASE_LENGTH = 4
_FIRST_RULES = ("voyage", "merchant")
NOT_THE_RESERVED_TABLE = "it is not the tournament table in your seating"


class LobbyError(Exception):
    """Why someone cannot sit, or a table cannot start, in words for that person."""


class Reservation(Struct, frozen=True):
    """A table whose terms and players are fixed beforehand, as in a tournament."""

    terms: Terms
    players: tuple[tuple[str, bytes], ...]
    """Each name and key, in seat order."""
    content: bytes
    """The `content_digest` that the table must play with."""

    @property
    def keys(self) -> tuple[bytes, ...]:
        return tuple(key for _, key in self.players)


class Member(Struct, frozen=True):
    name: str
    key: bytes
    commitment: bytes
    is_bot: bool = False
    addresses: tuple[Address, ...] = ()
    release: str = RELEASE

    @classmethod
    def of(cls, credentials: Credentials, *, is_bot: bool = False) -> "Member":
        return cls(credentials.name, credentials.identity.key, credentials.commitment, is_bot)


def playable_contents(rules: str) -> dict[bytes, ContentFiles]:
    """What this release will play these rules with, by digest: their own files, or those among 1.0.0's."""
    if not rule_set(rules):
        return {}
    own, first = known_rule_set(rules).content(), bundled_files()
    return {content_digest(files): files for files in (own, first) if set(own) <= set(files)}


def widest_content(rules: str) -> bytes:
    """The digest of what the most releases can play these rules with, for when the players are not known."""
    first, playable = content_digest(bundled_files()), playable_contents(rules)
    return first if first in playable else next(iter(playable), first)


def check_contents(offered: Contents) -> None:
    """Raises `LobbyError` unless this release has the host's rules and content."""
    if offered.content not in playable_contents(offered.rules):
        lack = "other cards or another map for" if rule_set(offered.rules) else "no rules called"
        raise LobbyError(
            f"The host has Saltledger {offered.release}, and your {RELEASE} has {lack} {offered.rules!r}. "
            "Install the same release as the host, unmodified."
        )


def check_phrase(host_key: bytes, guest_key: bytes, salt: bytes, commitment: bytes) -> str:
    """The host is bound to its salt before it sees the guest's commitment, and shows it only after.

    So someone in the middle cannot search for two links that give one phrase.
    """
    words = PHRASE_WORDS.split()
    picks = digest("check phrase", host_key, guest_key, salt, commitment)[:PHRASE_LENGTH]
    return " ".join(words[pick % len(words)] for pick in picks)


def check_is_distinct(name: str, taken: Iterable[str]) -> None:
    for other in taken:
        if name_key(other) == name_key(name):
            raise LobbyError(f"The name {name} is taken at this table. Choose another with --name.")
        if look_alike(other, name):
            raise LobbyError(
                f"The name {name} looks too much like {other}, who is here. Choose another with --name."
            )


def member_from(join: Join, key: bytes) -> Member:
    """Later guests judge the content for themselves, in `check_contents`. One of 1.0.0 leaves it to us."""
    ours = content_digest(bundled_files())
    if join.release == FIRST_RELEASE and join.content != ours:
        raise LobbyError(
            f"The host has Saltledger {RELEASE} with content {ours.hex()[:8]}, and you have {join.release} "
            f"with content {join.content.hex()[:8]}. Both of you need the same release, unmodified."
        )
    try:
        return Member(
            clean_name(join.name), key, join.commitment, addresses=join.addresses, release=join.release
        )
    except Malformed as error:
        raise LobbyError(f"That name cannot be used: {error}.") from None


class Lobby:
    """The seats of a table that has yet to start, as its host keeps them. It ends in a `genesis`."""

    def __init__(self, terms: Terms, size: int, host: Member, reservation: Reservation | None = None) -> None:
        self.terms = terms
        self.size = size
        self.reservation = reservation
        self.members: list[Member] = []
        self.to_follow = 0
        """How many more matches of a series."""
        self._host_key = host.key
        self.seat(host)

    @property
    def is_full(self) -> bool:
        return len(self.members) == self.size

    @property
    def content(self) -> ContentFiles:
        """The least that all who sit here can play with."""
        playable = playable_contents(self.terms.rules)
        if self.reservation and self.reservation.content in playable:
            return playable[self.reservation.content]
        if any(member.release == FIRST_RELEASE for member in self.members):
            return bundled_files()
        return next(iter(playable.values()), bundled_files())

    def contents(self) -> Contents:
        return Contents(self.terms.rules, content_digest(self.content), RELEASE, self.to_follow)

    def vet(self, member: Member) -> Member:
        """The member as it would be seated. One who comes again keeps its place."""
        if self.reservation:
            names = {key: name for name, key in self.reservation.players}
            if member.key not in names:
                raise LobbyError("This is a tournament table, and only the keys in its seating can sit.")
            member = replace(member, name=names[member.key])
        self.check_release(member.release)
        others = [other for other in self.members if other.key != member.key]
        twin = next((other for other in self.members if other.key == member.key), None)
        if twin and (twin.key == self._host_key or twin.name != member.name):
            raise LobbyError(
                f"{twin.name} is at this table with the same identity as yours. To play two seats from one "
                "computer, give each its own data folder with SALTLEDGER_HOME."
            )
        if len(others) >= self.size:
            raise LobbyError(
                f"The table is full: all {self.size} seats are taken. Ask for an invite to watch."
            )
        if not self.reservation:  # Its names are signed already.
            check_is_distinct(member.name, [other.name for other in others])
        return member

    def seat(self, member: Member) -> Member:
        member = self.vet(member)
        self.members = list(({other.key: other for other in self.members} | {member.key: member}).values())
        if self.reservation:
            order = self.reservation.keys
            self.members.sort(key=lambda each: order.index(each.key))
        return member

    def unseat(self, key: bytes) -> None:
        self.members = [member for member in self.members if member.key != key]

    def free_bot_name(self, preferred: str | None = None) -> str:
        if self.reservation:
            raise LobbyError("No bots are seated at a tournament table.")
        if self.is_full:
            raise LobbyError("The table is full.")
        names = (preferred, *BOT_NAMES) if preferred else BOT_NAMES
        return next(name for name in names if not any(look_alike(name, m.name) for m in self.members))

    def roster(self) -> Roster:
        return Roster(self.terms, self.size, tuple(Seated(m.name, m.key, m.is_bot) for m in self.members))

    def genesis(self) -> bytes:
        needed = self.size if self.reservation else MIN_PLAYERS
        if len(self.members) < needed:
            raise LobbyError(f"The match needs {needed} players to start.")
        host = [member.key for member in self.members].index(self._host_key)
        seats = tuple(
            SeatEntry(member.name, member.key, host if member.is_bot else seat, member.commitment)
            for seat, member in enumerate(self.members)
        )
        return encode(new_genesis(self.terms, seats, self.content))

    def check_release(self, release: str) -> None:
        if release == FIRST_RELEASE and not self._suits_the_first_release():
            raise LobbyError(
                f"This table needs Saltledger {RELEASE}, and you have {FIRST_RELEASE}. Upgrade to join."
            )

    def _suits_the_first_release(self) -> bool:
        first = content_digest(bundled_files())
        is_reserved_otherwise = self.reservation and self.reservation.content != first
        has_first_terms = self.terms.rules in _FIRST_RULES and self.terms.match_format == FIRST_FORMAT
        return has_first_terms and not is_reserved_otherwise


def check_proposal(
    body: bytes, roster: Roster, guest: Credentials, reservation: Reservation | None
) -> Genesis:
    """A guest signs only the table that it was shown."""
    genesis = read_genesis(body)
    seat = genesis.seat_of(guest.identity.key)
    seated = tuple(Seated(s.name, s.key, s.runner != index) for index, s in enumerate(genesis.seats))
    runs = [index for index, entry in enumerate(genesis.seats) if entry.runner == seat]
    if seat is None or runs != [seat] or not genesis.is_committed(seat, guest.seed):
        raise Malformed("it does not seat you as you asked")
    if (genesis.terms, seated) != (roster.terms, roster.seated):
        raise Malformed("its players or options are not those that the lobby showed")
    if genesis.content not in playable_contents(genesis.terms.rules).values():
        raise Malformed("its cards and map are not the same as yours")
    if reservation and not honours(genesis, reservation):
        raise Malformed(NOT_THE_RESERVED_TABLE)
    return genesis


def honours(genesis: Genesis, reservation: Reservation) -> bool:
    players = tuple(
        (entry.name, entry.key) for seat, entry in enumerate(genesis.seats) if entry.runner == seat
    )
    is_all_people = len(players) == len(genesis.seats)
    return is_all_people and reservation == Reservation(
        genesis.terms, players, content_digest(genesis.content)
    )
