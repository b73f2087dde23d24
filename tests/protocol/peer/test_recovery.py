import pytest

from client.play.plights import why_stranded
from protocol.files.match_file import Note, pack_opening, pack_records
from protocol.peer.catch_up import difference, progress_of
from protocol.peer.recovery import recover
from protocol.sync.conclusion import HALT_WAIT_SECONDS
from protocol.sync.neighbours import Whereabouts
from protocol.sync.presence import DIAL_IN_SECONDS
from protocol.sync.synchronizer import Synchronizer
from tests.protocol.tables import Table, short_content


def recovered(table, seat, own, *copies):
    credentials = table.peers[seat].credentials
    return recover(
        table.match.id,
        bytes(own),
        [*map(bytes, copies)],
        lambda _: credentials,
        bytearray().extend,
        listens_first=False,
    )


def test_with_any_one_bit_flipped_a_seat_never_signs_another_move_where_it_has_signed():
    table = Table(2, content=short_content()).play(lambda match: match.page.position > 6)
    disk, genesis_end = table.peers[0].disk, len(table.genesis.body) + 200
    signed = {page.position for page in table.match.pages if 0 in page.moves}
    for at in range(genesis_end + 60, len(disk), 53):
        harmed = bytearray(disk)
        harmed[at] ^= 1
        replica = recovered(table, 0, harmed).replica
        page = replica.match.page
        assert not (page.position in signed and 0 not in page.moves and replica.may_sign), at
        assert (
            recovered(table, 0, harmed, table.peers[1].disk).replica.match.page.previous
            == table.match.page.previous
        )


def test_a_copy_of_another_match_or_a_forgery_adds_nothing():
    table, other = (Table(2, salt=salt).play(lambda match: match.page.position > 3) for salt in (0, 1))
    forged = table.forge(0, "resign", position=99)
    forgery = pack_records([Note(type(forged)(forged.body, bytes(64)))])
    found = recovered(table, 0, table.peers[0].disk, other.peers[0].disk, bytes(12) + forgery)
    assert (found.gained, found.keeps_own, found.replica.is_behind_itself) == (0, True, False)
    assert recovered(table, 0, other.peers[0].disk) is None


@pytest.mark.parametrize(("players", "advice"), [(2, "start a new match"), (3, "can `drop` that seat")])
def test_a_seat_that_moved_from_a_wrong_state_is_found_out_at_once(players, advice):
    table = Table(players).play(lambda match: match.page.position > 3)
    (seat,) = table.match.page.signers
    disk = table.peers[seat].disk + pack_records([Note(table.forge(seat, "action", state_hash=bytes(32)))])
    match = recovered(table, seat, disk).replica.match
    assert match.page.spoiled() == (seat,)
    assert advice in why_stranded(match, (seat,))


def test_a_peer_that_halts_stays_until_the_others_have_had_time_to_learn_why():
    table = Table(2).play(lambda match: match.page.position > 3)
    (seat,) = table.match.page.signers
    peer = table.peers[1 - seat]
    for payload in (b"a", b"b"):
        peer.replica.hear(table.forge(seat, "action", payload))
    sync = Synchronizer(peer.replica, 0, Whereabouts({}, tuple, 0))
    conclusions = []
    for now in (0, HALT_WAIT_SECONDS, DIAL_IN_SECONDS):
        sync.flush(now)
        conclusions.append(sync.conclusion)
    assert (conclusions, sync.neighbours.untold()) == ([None, None, "halted"], [seat])


def test_a_game_that_a_loser_walks_away_from_is_said_to_be_played_out():
    whole = Table(2, content=short_content()).play()
    table = Table(2, content=short_content()).play(
        lambda match: match.page.position == whole.match.page.position - 2
    )
    (mover,) = table.match.page.signers
    table.offline = {1 - mover}
    table.decide()
    table.peers[mover].replica.claim()
    table.peers[mover].work()
    verdict, scores = table.peers[mover].verdict(), whole.peers[0].verdict().scores
    assert (verdict.status, verdict.scores, verdict.played_out) == ("claimed", (), scores)
    assert f"The game was played out: Ada {scores[0]}, Bo {scores[1]}." in verdict.reason


def test_a_seat_that_was_dropped_where_it_moved_unheard_takes_the_copy_that_has_the_result():
    table = Table(3, content=short_content()).play(lambda match: match.page.position > 3)
    (seat,) = table.match.page.signers
    away = table.peers[seat]
    away.replica.act(seat, table.bots[seat].choose(away.replica.view(seat)))
    away.work()
    table.offline = {seat}
    for peer in table.online:
        peer.replica.vote_to_drop({seat})
    found = recovered(table, seat, away.disk, table.play().online[0].disk)
    assert (found.replica.is_voted_out, found.keeps_own) == (True, False)
    assert found.replica.match.is_finished and found.replica.match.page.previous == table.match.page.previous


def test_a_seat_that_catches_up_from_an_old_backup_is_given_back_its_old_votes():
    table = Table(3, content=short_content()).play(lambda match: match.page.position > 3)
    (accused,) = table.match.page.signers
    voter, other = (table.peers[seat] for seat in range(3) if seat != accused)
    backup, position = bytes(voter.disk[: len(pack_opening(table.genesis))]), table.match.page.position
    voter.replica.vote_to_drop({accused})
    table.settle()
    other.replica.vote_to_keep({accused})
    table.play(lambda match: match.last_checkpoint > position + 1)
    seat = voter.replica.voter
    restored = recovered(table, seat, backup).replica
    for item in difference(other.match, progress_of(restored.match)).items:
        restored.hear(item, "a peer")
        restored.catch_up_with_recalled()
    assert set(restored.match.pages[position].votes()) == set(other.match.pages[position].votes()) != set()
