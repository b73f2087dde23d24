"""Links through the stock relay, on loopback."""

import sys
from functools import partial

import pytest
import trio
from click.testing import CliRunner

from client.commands.relay import command
from p2p.local.addresses import parse_address
from p2p.transport import dialing
from p2p.transport.dialing import MAX_TRIES_AGAIN, Unreachable, dial
from p2p.transport.relay import meet_at_relay, relay_token
from protocol.address import MAX_ADDRESSES, MAX_RELAYS, Address
from protocol.exchange.invite import spectator_secret
from tests.p2p.endpoints import SECRET, endpoint
from tests.processes import Players, run

SPECTATOR_SECRET = spectator_secret(SECRET)


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    pytest.importorskip("wormhole_transit_relay", reason="needs the relay extra")
    players = Players(tmp_path_factory.mktemp("relay"))
    [address] = players.start("relay", "relay", "--listen", "127.0.0.1:0").wait_for("relay")["addresses"]
    yield parse_address(address, is_relay=True)
    players.close()


async def come_through(relay, host, name, role="player", secret=SECRET):
    async with endpoint(name, role, secret) as guest:
        link, _ = await guest.connect([relay], host.invite().pin)
        assert link.key == host.key


@pytest.mark.long
async def test_a_crowd_that_comes_at_once_all_get_through(relay):
    async with endpoint("Ann") as ann:
        await ann.add_relays([relay])
        async with trio.open_nursery() as nursery:
            for number in range(4):
                nursery.start_soon(come_through, relay, ann, f"player {number}")
            for number in range(20):
                nursery.start_soon(come_through, relay, ann, f"fan {number}", "spectator", SPECTATOR_SECRET)


@pytest.mark.long
async def test_a_listener_is_still_there_after_renewing_its_socket(relay, monkeypatch):
    monkeypatch.setattr("p2p.transport.relay.RELAY_RENEWAL_SECONDS", 0.2)
    async with endpoint("Bo") as bo:
        await bo.add_relays([relay])
        await trio.sleep(0.5)
        await come_through(relay, bo, "guest")


@pytest.mark.long
async def test_a_spectator_cannot_take_the_listeners_place_for_players(relay, monkeypatch):
    monkeypatch.setattr(dialing, "DIAL_SECONDS", 1.5)
    async with endpoint("Cy") as absent, trio.open_nursery() as nursery:
        was_met = trio.Event()

        async def pose_as_host():
            async with await trio.open_tcp_stream(relay.host, relay.port) as stream:
                await meet_at_relay(stream, relay_token(SPECTATOR_SECRET, absent.invite().pin), "listener")
                was_met.set()

        nursery.start_soon(pose_as_host)
        async with endpoint("guest") as guest:
            with pytest.raises(Unreachable, match="the host is not waiting there"):
                await guest.connect([relay], absent.invite().pin)
        assert not was_met.is_set()
        nursery.cancel_scope.cancel()


@pytest.mark.long
def test_a_port_in_use_is_explained(relay):
    done = run("relay", "--listen", f"{relay.host}:{relay.port}")
    assert done.returncode == 1
    assert "that port is in use" in done.stderr


def test_without_the_extra_the_command_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "wormhole_transit_relay.server_tap", None)
    done = CliRunner().invoke(command, ["--listen", "127.0.0.1:0"])
    assert done.exit_code == 1
    assert "[relay]" in done.output


async def test_a_peer_that_names_many_relays_which_hang_up_causes_few_dials(monkeypatch):
    monkeypatch.setattr("p2p.transport.relay.RELAY_PAUSE_SECONDS", (0.01, 0.02))
    monkeypatch.setattr("p2p.transport.relay.SPARE_PAUSE_SECONDS", 0)
    callers = []

    async def hang_up(stream):
        callers.append(stream)

    async with trio.open_nursery() as nursery:
        serve = partial(trio.serve_tcp, hang_up, 0, host="127.0.0.1")
        ports = [(await nursery.start(serve))[0].socket.getsockname()[1] for _ in range(MAX_ADDRESSES)]
        with pytest.raises(Unreachable):
            await dial([Address("127.0.0.1", port, is_relay=True) for port in ports], bytes(16), bytes(32))
        nursery.cancel_scope.cancel()
    assert len(callers) == MAX_RELAYS + MAX_TRIES_AGAIN
