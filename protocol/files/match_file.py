"""The bytes of a match file: a magic line, then records that are only ever appended.

A header and the genesis come first. Then come the entries of the ledger, with notes and evidence between
them. Each record has its length and two checksums, which tell a write that a crash cut short from damage:
the first can only be at the end, and is dropped. Reading checks shape alone, and `replay_records` the rest.
"""

import re
import struct
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any
from zlib import crc32

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.content.loading import MAX_PLAYERS
from protocol.encoding import Record, decode, encode
from protocol.errors import FormatTooNew, Malformed, ProtocolError
from protocol.history.evidence import Pair
from protocol.history.genesis import SignedGenesis, format_of, match_id_of
from protocol.history.lockstep import Applied
from protocol.history.match import Match
from protocol.history.messages import Seed, Signed, authenticate
from protocol.history.page import Entry
from protocol.versions import MATCH_FORMAT, RELEASE

MAGIC = b"saltledger match\n"
MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_RECORD_BYTES = 1024 * 1024
MAX_RECORDS = 200_000
MAX_IDLE_RECORDS = 2048
"""Of records that add nothing to the match. A peer writes next to none, so more are padding."""

# The length has a checksum of its own, or a damaged one could pass for a torn last record.
_LENGTH_AND_SUM = struct.Struct(">II")
_FRAME = struct.Struct(">III")
_TAGS = re.compile(rb"\x92\xa5entry|\x92\xa4note|\x93\xa4pair|\x93\xa7genesis")


class Header(Record, frozen=True, tag="header"):
    """The first record. Its shape never changes, so that any release can tell which one wrote a file."""

    format: int
    release: str


class EntryRecord(Record, frozen=True, tag="entry"):
    messages: Annotated[tuple[Signed, ...], Meta(min_length=1, max_length=MAX_PLAYERS)]


class Note(Record, frozen=True, tag="note"):
    """A message that must outlast a crash though it is in no entry, or not yet."""

    message: Signed


Written = EntryRecord | Note | Pair


class MatchFile(Struct, frozen=True):
    genesis: SignedGenesis
    records: Sequence[Written]
    sound_bytes: int
    is_torn: bool
    """Whether a write that was cut short follows the sound bytes."""


class _Records(Sequence[Written]):
    """Decoded only as they are asked for, so that reading a file takes little more memory than its bytes."""

    def __init__(self, data: bytes, ends: Sequence[int]) -> None:
        """`ends` begins with the end of the record before the first."""
        self._data, self._ends = data, ends

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: Any) -> Any:
        at = range(len(self))[index]
        if isinstance(at, range):
            return [self[each] for each in at]
        return decode(self._data[self._ends[at] + _FRAME.size : self._ends[at + 1]], Written)


def entry_record(entry: Entry) -> EntryRecord:
    return EntryRecord(tuple([message.signed for message in entry]))


def pack_records(records: Iterable[Record]) -> bytes:
    parts = []
    for record in records:
        payload = encode(record)
        sums = (len(payload), crc32(payload))
        parts += [_FRAME.pack(*sums, crc32(_LENGTH_AND_SUM.pack(*sums))), payload]
    return b"".join(parts)


def pack_opening(genesis: SignedGenesis) -> bytes:
    return MAGIC + pack_records([Header(format_of(genesis.body), RELEASE), genesis])


def pack_tidily(match: Match, entries: int) -> bytes:
    """The first `entries` entries and the evidence, without the moves that were only pending.

    Votes stay, or a seat that forgot its yes could be led to say no. The last entry goes last, after the
    evidence and the seeds, so that any cut takes it away.
    """
    closed: list[Written] = []
    for page in match.pages[:entries]:
        entry = entry_record(page.entry)
        closed += [*(Note(vote) for vote in page.votes() if vote not in entry.messages), entry]
    pairs = [found.pair for _, found in sorted(match.double_signings.items())]
    seeds = [Note(message.signed) for _, message in sorted(match.seeds.items())]
    return pack_opening(match.signed_genesis) + pack_records([*closed[:-1], *pairs, *seeds, *closed[-1:]])


def read_match_file(data: bytes) -> MatchFile:
    """Split a file into records. Nothing is checked yet but their shape."""
    file = scan_match_file(data)
    return replace(file, records=list(file.records))


def scan_match_file(data: bytes) -> MatchFile:
    """As `read_match_file`, but a record's shape is checked only when it is reached."""
    if len(data) > MAX_FILE_BYTES:
        raise Malformed(f"it is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
    if not data.startswith(MAGIC):
        raise Malformed("it is not a Saltledger match file")
    payloads = _payloads(data)
    # The header is judged first, since a later format may frame the rest in another way.
    for payload, _ in islice(payloads, 1):
        header: Header = decode(payload, Header)
        if header.format > MATCH_FORMAT:
            raise FormatTooNew("This match file", header.format, header.release, MATCH_FORMAT)
        if header.format < 1:
            raise Malformed(f"there is no match file format {header.format}")
    for genesis, end in islice(payloads, 1):
        ends = array("L", [end])
        ends.extend(end for _, end in islice(payloads, MAX_RECORDS + 1))
        if len(ends) > MAX_RECORDS + 1:
            raise Malformed(f"it has more than the limit of {MAX_RECORDS:,} records")
        return MatchFile(decode(genesis, SignedGenesis), _Records(data, ends), ends[-1], ends[-1] < len(data))
    raise Malformed("it is cut off before the start of the match")


def salvage(data: bytes) -> Iterator[SignedGenesis | Written]:
    """Every whole record in bytes that may be damaged anywhere. Each is found by its tag."""
    budget, at = 2 * len(data), _FRAME.size
    for _ in range(MAX_RECORDS):
        found = _TAGS.search(data, at)
        if not found or budget < 0:
            return
        start, at = found.start(), found.end()
        length, payload_sum, frame_sum = _FRAME.unpack_from(data, start - _FRAME.size)
        if length <= MAX_RECORD_BYTES and crc32(_LENGTH_AND_SUM.pack(length, payload_sum)) == frame_sum:
            budget -= length
            if crc32(payload := data[start : start + length]) == payload_sum:
                at = max(at, start + length)
                with suppress(Malformed):
                    yield decode(payload, SignedGenesis | Written)


def match_id_in(data: bytes) -> bytes:
    """Quickly, since nothing after the genesis is read."""
    for payload, _ in islice(_payloads(data), 1, 2):
        return match_id_of(decode(payload, SignedGenesis).body)
    raise Malformed("it is cut off before the start of the match")


def is_whole(data: bytes) -> bool:
    """By its checksums alone, which is quick. Raises `Malformed` for damage that no cut explains."""
    return data.startswith(MAGIC) and max((end for _, end in _payloads(data)), default=0) == len(data)


def _payloads(data: bytes) -> Iterator[tuple[bytes, int]]:
    """Each sound record's payload, and where it ends."""
    offset = len(MAGIC)
    while offset + _FRAME.size <= len(data):
        length, payload_sum, frame_sum = _FRAME.unpack_from(data, offset)
        start = offset + _FRAME.size
        is_framed = crc32(_LENGTH_AND_SUM.pack(length, payload_sum)) == frame_sum
        if is_framed and length > MAX_RECORD_BYTES:
            raise Malformed(f"a record is larger than the limit of {MAX_RECORD_BYTES // 2**20} MiB")
        end = start + length if is_framed else start
        payload = data[start:end]
        if not is_framed or len(payload) < length or crc32(payload) != payload_sum:
            # A crash can leave the end of a file missing or zeroed, but nothing sound after the damage.
            if data.count(0, end) < len(data) - end:
                raise Malformed(f"it is damaged at byte {offset}")
            return
        if not payload:
            raise Malformed(f"it has an empty record at byte {offset}")
        yield payload, end
        offset = end


def restore_match(file: MatchFile) -> Match:
    match = Match(file.genesis)
    for _ in replay_records(match, file.records):
        pass
    return match


def replay_records(match: Match, records: Iterable[Written]) -> Iterator[Applied]:
    """Check each record and feed it to a new match, yielding after every entry."""
    if match.lockstep.opening.events:
        yield match.lockstep.opening
    seeds: dict[int, tuple[Seed, Signed]] = {}
    idle = 0
    for record in records:
        try:
            match record:
                case EntryRecord(messages):
                    yield match.replay_entry(messages)
                case Pair():
                    idle += not match.admit_pair(record)
                case Note(signed):
                    body = match.peek(signed)
                    authenticate(match.genesis, body, signed)
                    if not isinstance(body, Seed):
                        idle += match.admit(body, signed, is_authentic=True) == "ignored"
                    elif body.seat in seeds or not match.genesis.is_committed(body.seat, body.seed):
                        idle += 1
                    else:
                        seeds[body.seat] = body, signed
            if idle > MAX_IDLE_RECORDS:
                raise Malformed("it is padded with records that mean nothing")
        except ProtocolError as error:
            raise Malformed(f"at position {match.page.position}, {error}") from error
    for seed, signed in seeds.values():
        match.admit(seed, signed, is_authentic=True)
