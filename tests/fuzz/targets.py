"""For each parser: a function that may raise nothing, and sound inputs to start from.

Checksums and signatures would stop nearly every mutation at the door, so each is put right first.
"""

import base64
from contextlib import suppress
from functools import cache
from zlib import crc32

import msgpack
import msgspec
from msgspec.structs import replace

from client.console.grammar import verbs, wording
from client.pointing.writing import line_for
from client.text.things import Thing
from engine.trading.postings import Posting
from protocol.address import Address
from protocol.encoding import encode
from protocol.errors import ProtocolError
from protocol.exchange import frames, invite
from protocol.exchange.desk_frames import Glimpse, Sitting, Slip
from protocol.exchange.short_code import code_completions, read_short_code
from protocol.files import match_file
from protocol.files.verification import verify
from protocol.history.genesis import SignedGenesis, Terms, match_id_of
from protocol.history.match import Match
from protocol.history.messages import Chat, Presence, Signed, sign
from protocol.peer.catch_up import progress_of
from protocol.peer.noticeboard import Noticeboard
from protocol.peer.recovery import recover
from protocol.peer.replica import Replica
from protocol.sync.neighbours import Whereabouts
from protocol.sync.synchronizer import Synchronizer
from protocol.tournament import documents
from protocol.tournament.event import Tournament
from protocol.tournament.records import TournamentRecord
from tests.client.tabletop import Tabletop, in_port
from tests.golden.interface import GOLDEN
from tests.protocol.tables import Table, short_content

ADDRESSES = (Address("10.0.0.1", 4), Address("::1", 5), Address("wss:relay.example", 443, True))


def text_of(data):
    return data.decode("utf-8", "replace")


@cache
def tables():
    questions = ("trade", "answer", "sail", "stow", "discard")
    return [
        in_port(),
        *(Tabletop().play_until(lambda s, asked=asked: s.question == asked) for asked in questions),
    ]


def typed_line(data):
    console, line = tables()[len(data) and data[0] % len(tables())].console, text_of(data[1:])
    console.preview(line)
    console.completions(line)
    for thing in (Thing("card", "1"), Thing("give", "d"), Thing("post", "helm"), Thing("sailor", "Nico")):
        line_for(console, line, thing)


def typed_lines():
    for number, table in enumerate(tables()):
        lines = [wording(table.situation, action) for action in table.situation.menu[:40]]
        lines += [verb.form.lower() for verb in verbs()] + ["offer bo card 1 2 silk for 1 salt 3d"]
        yield from (bytes([number]) + line.encode() for line in lines)


@cache
def played():
    table = Table(2, rules="voyage", content=short_content())
    return table.play()


def signed_again(signed):
    """By the seat that it names, if it is one."""
    with suppress(Exception):
        return Signed(
            signed.body,
            played().credentials[msgpack.unpackb(signed.body)[2]].identity.sign("message", signed.body),
        )
    return signed


def frame(data):
    try:
        found = frames.read_frame(data)
    except ProtocolError:
        return
    if isinstance(found, frames.Gossip):
        found = frames.Gossip(tuple(map(signed_again, found.messages)), found.pairs)
    table = played()
    if isinstance(found, frames.Pinned):
        body = found.placard.body
        found = frames.Pinned(Signed(body, table.credentials[1].identity.sign("placard", body)))
    replica = Replica(Match(table.match.signed_genesis), table.credentials[:1], lambda data: None)
    sync, key = Synchronizer(replica, 0, Whereabouts({}, tuple, 0)), table.credentials[1].identity.key
    sync.neighbours.add(key, "player", 0)
    sync.receive(key, found, 0)
    while sync.step(0):
        pass
    sync.flush(0)


def some_frames():
    match, identity = played().match, played().credentials[1].identity
    asides = (
        sign(identity, Chat(match.id, 1, 7, "ahoy", False)),
        sign(identity, Presence(match.id, 1, 7, 0, ADDRESSES)),
    )
    moves = tuple(message.signed for page in match.pages[:3] for message in page.entry)
    board = Noticeboard(played().peers[1].replica)
    board.write(1, posting=Posting(("silk",), ("any",), 2), nudges=1, nudged=(0,), adjourns=True)
    board.sign(0)
    for each in (
        frames.Gossip(moves),
        frames.Gossip(asides),
        frames.Talk(asides[:1]),
        frames.Heard(bytes(8)),
        frames.InTouch((0,)),
        frames.Rematch(match.id, True),
        frames.Pinned(board.to_pass_on[0][0]),
        frames.Punch("ask", ADDRESSES[0]),
        frames.Join("Bo", bytes(32), "1.0.0", bytes(32), ADDRESSES),
        frames.Roster(Terms("voyage", "sealed"), 3, (frames.Seated("Bo", identity.key, False),)),
        Slip("Bo", sitting=Sitting(Glimpse((1, 1, 1), True, (0,), 3, (1,), (60, 9)), "salt")),
        progress_of(match),
    ):
        yield encode(each)


def long_invite(data):
    for text in (text_of(data), invite.PREFIX + invite._base32(data + invite._checksum(data))):
        with suppress(ProtocolError):
            found = invite.read_invite(text)
            assert invite.read_invite(found.code()) == found


def some_invites():
    code = invite.Invite("player", bytes(16), bytes(16), ADDRESSES).code()
    yield f"saltledger join {code}".encode()
    letters = code.removeprefix(invite.PREFIX)
    yield base64.b32decode(letters.upper() + "=" * (-len(letters) % 8))[: -len(invite._checksum(b""))]


def short_code(data):
    code_completions(text_of(data))
    with suppress(ProtocolError):
        read_short_code(text_of(data))


def framed(payload):
    sums = (len(payload), crc32(payload))
    return match_file._FRAME.pack(*sums, crc32(match_file._LENGTH_AND_SUM.pack(*sums))) + payload


def file_of_a_match(data):
    """The first byte says what the rest stands for: a whole file, a record, a move's payload, or content."""
    table, kind, data = played(), len(data) and data[0], data[1:]
    match, body = table.match, table.match.signed_genesis.body
    opening = match_file.pack_tidily(match, kind // 4 % len(match.pages))
    if kind % 4 == 1:
        data = opening + framed(data)
    elif kind % 4 == 2:
        page = match.pages[kind // 4 % (len(match.pages) - 1)]
        moves = [
            sign(table.credentials[m.body.seat].identity, replace(m.body, payload=data)) for m in page.entry
        ]
        data = match_file.pack_tidily(match, page.position) + match_file.pack_records(
            [match_file.EntryRecord(tuple(moves))]
        )
    elif kind % 4 == 3:
        files = list(match.genesis.content)
        files[kind // 4 % len(files)] = files[kind // 4 % len(files)][0], text_of(data)
        body = encode(replace(match.genesis, content=tuple(files), terms=Terms("voyage", "seeded", 1)))
        signatures = tuple(each.identity.sign("genesis", match_id_of(body)) for each in table.credentials)
        data = match_file.pack_opening(SignedGenesis(body, signatures))
    with suppress(ProtocolError):
        assert "cannot be checked" not in verify(data).reason, verify(data).reason
    if kind % 4 < 2:
        with suppress(ProtocolError):
            recover(
                match.id,
                data,
                [],
                lambda genesis: table.credentials[:1],
                lambda data: None,
                listens_first=True,
            )


def some_files():
    match = played().match
    yield b"\0" + match_file.pack_tidily(match, 3)
    for position, page in enumerate(match.pages[: min(60, len(match.pages) - 1)]):
        yield bytes([4 * position + 1]) + encode(match_file.entry_record(page.entry))
        yield bytes([4 * position + 2]) + page.entry[0].body.payload
    for number, (_, text) in enumerate(match.genesis.content):
        yield bytes([4 * number + 3]) + text.encode()


@cache
def cup():
    paths = [GOLDEN / "tournament" / "charter.json", *sorted((GOLDEN / "tournament" / "records").iterdir())]
    return [(path.read_bytes(), documents.read_document(path.read_bytes())) for path in paths]


def tournament_record(data):
    """The first byte says which record of a real event it replaces, as if the organiser had signed it."""
    signed = [document for _, document in cup()]
    number, data = len(data) and data[0] % len(signed), data[1:]
    with suppress(ProtocolError):
        documents.read_document(data)
    with suppress(ProtocolError, msgspec.DecodeError, UnicodeError, RecursionError):
        signed[number] = replace(signed[number], record=msgspec.json.decode(data, type=TournamentRecord))
        event = Tournament(signed[0])
        for document in signed[1 : number + 2]:
            event.apply(document)
        event.standings()


def some_records():
    for number, (text, document) in enumerate(cup()):
        yield from (bytes([number]) + each for each in (text, msgspec.json.encode(document.record)))


TARGETS = {
    "lines": (typed_line, typed_lines),
    "frames": (frame, some_frames),
    "invites": (long_invite, some_invites),
    "codes": (short_code, lambda: [b"417-amber-gull-harbor", b"saltledger join 4 Amber gul harbour"]),
    "files": (file_of_a_match, some_files),
    "records": (tournament_record, some_records),
}
