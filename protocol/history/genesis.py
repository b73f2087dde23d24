"""What all seats agree on before the first move."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from engine.content.loading import MAX_PLAYERS, MIN_PLAYERS, ContentFiles, load_content
from engine.content.schema import ContentError
from engine.game import new_game
from engine.rule_sets import known_rule_set, rule_set
from engine.state import State
from protocol.encoding import Hash, Natural, Record, decode, digest
from protocol.errors import FormatTooNew, Malformed, RulesTooNew
from protocol.identity import Key, Signature, check_key, check_signature
from protocol.text import check_stored_name, stored_name_key
from protocol.versions import CLOCK_FORMAT, FIRST_FORMAT, MATCH_FORMAT, RELEASE

Deck = Literal["sealed", "seeded"]
ShortText = Annotated[str, Meta(pattern=r"^[ -~]{1,40}\Z")]


class Fixture(Record, frozen=True):
    """A match's place in a tournament."""

    tournament: Hash
    round: Natural
    table: Natural
    attempt: Natural
    allows_assistance: bool


MOST_CLOCK_MS = 24 * 60 * 60 * 1000


class Clock(Record, frozen=True):
    """Each seat's time for its decisions."""

    base_ms: Annotated[int, Meta(ge=0, le=MOST_CLOCK_MS)]
    turn_ms: Annotated[int, Meta(ge=0, le=MOST_CLOCK_MS)]
    """Added as each of its turns begins."""


class Terms(Record, frozen=True):
    """The options of a match."""

    rules: ShortText
    deck: Deck
    seed: int | None = None
    fixture: Fixture | None = None
    clock: Clock | UnsetType = UNSET

    @property
    def match_format(self) -> int:
        """The lowest that can hold such a match."""
        rules = rule_set(self.rules)
        return max(
            rules.match_format if rules else FIRST_FORMAT, CLOCK_FORMAT if self.clock else FIRST_FORMAT
        )

    @property
    def allows_assistance(self) -> bool:
        """Whether hints may be given, and bots may play for people."""
        return self.fixture is None or self.fixture.allows_assistance


class SeatEntry(Record, frozen=True):
    name: str
    key: Key
    runner: Natural
    """The seat of the person whose machine plays this one: itself, or a bot's host."""
    commitment: Hash


class Genesis(Record, frozen=True):
    """The first record of a match, which every seat signs. Its hash is the match's id."""

    format: int
    release: ShortText
    terms: Terms
    seats: Annotated[tuple[SeatEntry, ...], Meta(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)]
    content: ContentFiles

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats)

    def seat_of(self, key: bytes) -> int | None:
        return next((index for index, seat in enumerate(self.seats) if seat.key == key), None)

    def is_committed(self, seat: int, seed: bytes) -> bool:
        return commit(self.seats[seat].key, seed) == self.seats[seat].commitment

    def new_game(self) -> State:
        """At a tournament table the seating says who starts: seat 0."""
        first = 0 if self.terms.fixture else None
        try:
            return new_game(
                known_rule_set(self.terms.rules), load_content(self.content), len(self.seats), first
            )
        except ContentError as error:
            raise Malformed(f"the match's cards and map are unusable: {str(error)!a}") from error


class SignedGenesis(Record, frozen=True, tag="genesis"):
    body: bytes
    signatures: Annotated[tuple[Signature, ...], Meta(max_length=MAX_PLAYERS)]
    """In seat order."""


def commit(key: bytes, seed: bytes) -> bytes:
    """Bound to the key, so that nobody can copy another seat's commitment."""
    return digest("commitment", key, seed)


def match_id_of(body: bytes) -> bytes:
    return digest("match", body)


def new_genesis(terms: Terms, seats: tuple[SeatEntry, ...], content: ContentFiles) -> Genesis:
    return Genesis(terms.match_format, RELEASE, terms, seats, content)


def format_of(body: bytes) -> int:
    """Every format of genesis begins with its number and its release, whatever follows."""
    match decode(body, list[Any]):
        case [int(version), str(release), *_] if version > MATCH_FORMAT:
            raise FormatTooNew("This match", version, release, MATCH_FORMAT)
        case [int(version), *_] if version >= 1:
            return version
    raise Malformed("the genesis names no format")


def read_genesis(body: bytes) -> Genesis:
    """Decode a genesis and check all but its signatures."""
    format_of(body)
    genesis: Genesis = decode(body, Genesis)
    seats, terms = genesis.seats, genesis.terms
    if not rule_set(terms.rules):
        if genesis.release != RELEASE:
            raise RulesTooNew(terms.rules, genesis.release)
        raise Malformed(f"there are no rules called {terms.rules!r}")
    if genesis.format < terms.match_format:
        raise Malformed(f"format {genesis.format} cannot hold the match's options")
    if terms.deck == "sealed" and terms.seed is not None:
        raise Malformed("a sealed deck cannot have a public seed")
    for seat in seats:
        check_key(seat.key)
        check_stored_name(seat.name)
        if seat.runner >= len(seats) or seats[seat.runner].runner != seat.runner:
            raise Malformed(f"no person runs the seat of {seat.name}")
    if len({seat.key for seat in seats}) < len(seats):
        raise Malformed("two seats have one key")
    if len({stored_name_key(seat.name) for seat in seats}) < len(seats):
        raise Malformed("two seats have one name")
    genesis.new_game()
    return genesis


def open_genesis(signed: SignedGenesis) -> Genesis:
    genesis = read_genesis(signed.body)
    if len(signed.signatures) != len(genesis.seats):
        raise Malformed("the genesis is not signed by every seat")
    match_id = match_id_of(signed.body)
    for seat, signature in zip(genesis.seats, signed.signatures, strict=True):
        check_signature(seat.key, "genesis", match_id, signature)
    return genesis
