"""A server that lies, floods or sends nonsense gains no seat and crashes nobody."""

import pytest
import trio

from p2p.errors import NetworkError
from p2p.rendezvous import offering as offerings
from p2p.rendezvous import redeeming
from p2p.rendezvous.offering import MAX_GUESSES, Offering, random_code
from p2p.rendezvous.redeeming import MAX_UNANSWERED, redeem
from p2p.transport import dialing
from p2p.transport.relay import MEETING_RATE
from protocol.address import Address
from tests.p2p.endpoints import connect, endpoint, until
from tests.p2p.rendezvous import liars
from tests.p2p.rendezvous.liars import Liar
from tests.p2p.rendezvous.test_codes import INVITE, offered

NONSENSE = pytest.mark.parametrize(
    "behaviour",
    [
        liars.noise,
        liars.silence,
        liars.bad_frames,
        liars.wrong_types,
        liars.deep_json,
        liars.endless_message,
        liars.flood,
        liars.ping_flood,
        liars.bad_point,
        liars.mirror,
        liars.no_json,
    ],
)


@NONSENSE
async def test_nonsense_ends_in_a_sentence(behaviour, nursery, monkeypatch):
    monkeypatch.setattr(redeeming, "LEAST_SECONDS", 0.2)
    monkeypatch.setattr(offerings, "OPENING_SECONDS", 0.2)
    monkeypatch.setattr("p2p.rendezvous.mailbox.LEAVING_SECONDS", 0.05)
    liar = await Liar(behaviour).start(nursery)
    async with offered([liar.url]) as offering:
        with pytest.raises(NetworkError, match=r"sk the host|ask for the long invite"):
            await redeem(offering.code, [liar.url], 0)
    assert offering.guesses == 0


@pytest.mark.long
@NONSENSE
async def test_an_honest_mailbox_makes_up_for_a_liar(behaviour, mailboxes, nursery):
    both = [(await Liar(behaviour).start(nursery)).url, mailboxes[0]]
    async with offered(both) as offering:
        assert await redeem(offering.code, both, 20) == INVITE


@pytest.mark.long
async def test_a_liars_word_that_the_code_is_wrong_is_not_the_last(mailboxes, nursery):
    liar = await Liar(liars.guess).start(nursery)
    async with offered(mailboxes[:1]) as offering:
        assert await redeem(offering.code, [liar.url, mailboxes[0]], 20) == INVITE
    assert liar.visits == 1


@pytest.mark.long
async def test_a_mailbox_that_guesses_at_the_host_gets_a_few_tries_and_no_invite(nursery):
    liars_ = [await Liar(liars.guess).start(nursery) for _ in range(2)]
    offering = Offering([liar.url for liar in liars_], lambda: INVITE)
    with trio.fail_after(60):
        await offering.run()
    assert (offering.fate, offering.guesses) == ("guessed", MAX_GUESSES)
    seen = [phase for liar in liars_ for phase in liar.seen]
    assert set(seen) == {"version"} and len(seen) <= MAX_GUESSES


@pytest.mark.long
async def test_guesses_before_the_code_is_shown_end_nothing_early(nursery, monkeypatch):
    monkeypatch.setattr(offerings, "STRAGGLER_SECONDS", 0.5)
    urls = [(await Liar(behaviour).start(nursery)).url for behaviour in (liars.guess, liars.silence)]
    async with offered(urls) as offering:
        assert offering.guesses == 0
        await until(lambda: offering.fate == "guessed")


@pytest.mark.long
async def test_a_mailbox_that_makes_up_guesses_cannot_end_a_code_that_works_elsewhere(mailboxes, nursery):
    liar = await Liar(liars.guess).start(nursery)
    async with offered([liar.url, mailboxes[0]]) as offering:
        await until(lambda: offering.guesses == MAX_GUESSES // 2)
        assert await redeem(offering.code, mailboxes[:1], 20) == INVITE
        assert (offering.fate, liar.visits) == ("open", MAX_GUESSES // 2)


async def test_a_mailbox_that_guesses_at_a_guest_gets_a_few_tries(nursery, monkeypatch):
    monkeypatch.setattr(redeeming, "RETRY_SECONDS", (0.01, 0.01))
    liar = await Liar(liars.take_and_break_off).start(nursery)
    with pytest.raises(NetworkError):
        await redeem(random_code(), [liar.url], 600)
    assert liar.seen == ["version"] * MAX_UNANSWERED


@pytest.mark.parametrize("behaviour", [liars.noise, liars.silence, liars.bad_frames, liars.false_pairing])
@pytest.mark.parametrize("host", ["127.0.0.1", "ws:127.0.0.1"])
async def test_a_false_relay_makes_no_link_and_is_not_hammered(behaviour, host, nursery, monkeypatch):
    monkeypatch.setattr(dialing, "DIAL_SECONDS", 0.8)
    liar = await Liar(behaviour).start(nursery)
    relay = Address(host, liar.port, is_relay=True)
    async with endpoint("Ada") as ada, endpoint("Bo") as bo:
        await ada.add_relays([relay])
        with pytest.raises(NetworkError, match="relay"):
            await bo.connect([relay], ada.invite().pin)
        await until(lambda: liar.visits)
        assert not ada.links
        assert liar.visits <= 2 * MEETING_RATE[0] + 5
        monkeypatch.undo()
        assert (await connect(bo, ada.invite())).is_open
