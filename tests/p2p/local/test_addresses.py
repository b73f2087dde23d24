"""The addresses in an invite, what the host is told of them, and what a guest is told when they fail."""

from functools import partial

import ifaddr
import pytest
import trio

from client.commands.shared.address_options import AddressOptions
from client.errors import BadInput
from p2p.local.addresses import EVERYWHERE, addresses_of, describe_reach, is_nearby, parse_address
from p2p.transport.dialing import Unreachable, dial
from protocol.address import Address
from tests.p2p.endpoints import endpoint

ADAPTERS = {
    "lo": ["127.0.0.1/8", "::1/128"],
    "wlan0": ["2001:db8:1::5/64", "2001:db8:1::abcd/64", "fe80::5/64", "192.168.1.5/24"],
    "eth0": ["198.51.100.5/24"],
    "eth1": ["192.168.50.5/24"],
    "Bluetooth": ["169.254.7.7/255"],
    "proxy": ["198.18.0.1/15"],
    "clat": ["192.0.0.2/32"],
    "docker0": ["172.17.0.1/16"],
    "br-0123456789ab": ["172.18.0.1/16"],
    "ZeroTier Virtual Port": ["10.147.17.5/24"],
}


def adapter(name, *texts):
    pairs = (text.split("/") for text in texts)
    entries = [ifaddr.IP((host, 0, 0) if ":" in host else host, int(prefix), name) for host, prefix in pairs]
    return ifaddr.Adapter(name, name, entries)


@pytest.fixture(autouse=True)
def laptop(monkeypatch):
    adapters = [adapter(name, *texts) for name, texts in ADAPTERS.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr("p2p.local.addresses.default_route_addresses", lambda: {"192.168.1.5"})
    monkeypatch.setattr("p2p.local.addresses.disconnected_adapters", lambda: {"eth1"})
    return adapters


def hosts_of(bound):
    return [address.host for address in addresses_of(Address(bound, 1))]


def parsed(text):
    return parse_address(text.removeprefix("relay "), is_relay=text.startswith("relay "))


@pytest.mark.parametrize(
    ("text", "host"),
    [
        (" 10.0.0.1:80 ", "10.0.0.1"),
        ("[fd00::1]:80", "fd00::1"),
        ("a.example:80", "a.example"),
        (":80", "::"),
    ],
)
def test_addresses_are_read(text, host):
    assert parse_address(text) == Address(host, 80)


@pytest.mark.parametrize(
    "text", ["", "80", "a.example", "fd00::1:80", "a:65536", "a b:1", "a:-1", "http://a:1"]
)
def test_a_bad_address_is_refused_with_an_example(text):
    with pytest.raises(ValueError, match="is not HOST:PORT, such as"):
        parse_address(text)


@pytest.mark.parametrize(
    "options",
    [
        {"relays": ["a.example:0"]},
        {"relays": [":4001"]},
        {"advertise": ["0.0.0.0:1"]},
        {"advertise": ["a.example:1"] * 5},
        {"listen": "127.0.0.1:0", "open_port": True},
    ],
)
def test_options_that_could_not_work_are_refused_by_name(options):
    with pytest.raises(BadInput, match=f"--{[*options][-1].replace('_', '-').removesuffix('s')}"):
        AddressOptions(**options).for_host()


def test_an_invite_has_each_useful_address_and_no_other():
    by_ipv4 = ["192.168.1.5", "198.51.100.5", "10.147.17.5"]
    assert hosts_of(EVERYWHERE) == [*by_ipv4, "2001:db8:1::5"]
    assert hosts_of("0.0.0.0") == by_ipv4
    assert hosts_of("192.168.1.5") == ["192.168.1.5"]


def test_the_default_route_comes_first_and_virtual_adapters_last(laptop):
    laptop[:0] = [adapter(f"vboxnet{n}", f"10.{n}.0.1/24") for n in range(20)] + [
        adapter("odd", "10.99.0.1/24")
    ]
    hosts = hosts_of(EVERYWHERE)
    assert hosts[:5] == ["192.168.1.5", "10.99.0.1", "198.51.100.5", "10.147.17.5", "2001:db8:1::5"]


@pytest.mark.parametrize(
    ("name", "address", "words"),
    [
        ("Radmin VPN", "26.1.2.3/8", "only on your VPN."),
        ("PPP", "10.8.0.2/255", "only on this Wi-Fi"),
        ("wwan0", "100.70.1.2/30", "only on this Wi-Fi or wired network."),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1/24", "only on this computer."),
        ("proxy", "198.18.0.1/15", "only on this computer."),
        ("clat", "192.0.0.2/32", "only on this computer."),
    ],
)
def test_the_word_on_who_can_come_is_true_of_odd_adapters(laptop, name, address, words):
    laptop[1:] = [adapter(name, address)]
    assert words in describe_reach(addresses_of(Address(EVERYWHERE, 1)))


def test_a_machine_on_no_network_offers_loopback(laptop):
    del laptop[1:]
    assert hosts_of(EVERYWHERE) == ["127.0.0.1"]


def test_only_private_addresses_and_our_own_subnets_are_nearby():
    assert all(map(is_nearby, ["192.168.7.7", "198.51.100.9", "2001:db8:1::9", "fd00::9"]))
    assert not any(map(is_nearby, ["203.0.113.9", "2001:db8:2::9", "127.0.0.1", "0.0.0.0", "fe80::9"]))


@pytest.mark.parametrize(
    ("addresses", "words"),
    [
        (["127.0.0.1:1", "relay localhost:1"], "only on this computer."),
        (["192.168.1.5:1", "[fd00::5]:1", "den.local:1", "den:1"], "only on this Wi-Fi or wired network."),
        (["192.168.1.5:1", "relay 192.168.1.9:1"], "only on this Wi-Fi or wired network."),
        (["10.147.17.5:1"], "only on your VPN."),
        (["192.168.1.5:1", "100.100.1.1:1"], "wired network, or on your VPN."),
        (["192.168.1.5:1", "[2001:db8:1::5]:1"], "or over IPv6 where routers allow it."),
        (["192.168.1.5:1", "203.0.113.5:1"], "from anywhere, if no firewall"),
        (["den.example:1"], "from anywhere, if no firewall"),
        (["192.168.1.5:1", "relay a.example:1"], "from anywhere, through the relay a.example:1."),
    ],
)
def test_the_host_is_told_who_can_come(addresses, words):
    assert words in describe_reach([parsed(text) for text in addresses])


@pytest.mark.parametrize(
    ("failures", "advice"),
    [
        ({"127.0.0.1:1": "nobody is listening"}, "only on the host's computer"),
        ({"192.168.1.5:1": "someone else's table is there"}, "only from the host's own network."),
        ({"100.100.1.1:1": "no answer", "[2001:db8::5]:1": "no answer"}, "network or VPN, or by IPv6."),
        ({"203.0.113.5:1": "no answer", "192.168.1.5:1": "nobody is listening"}, "a firewall is in the way"),
        ({"203.0.113.5:1": "nobody is listening"}, "seems to have closed"),
        ({"relay a.example:1": "the host is not waiting there"}, "seems to have closed"),
        ({"relay a.example:1": "no answer"}, "whether the relay is running"),
    ],
)
def test_the_advice_fits_the_failure(failures, advice):
    assert advice in str(Unreachable({parsed(text): why for text, why in failures.items()}))


async def test_each_address_fails_with_its_own_reason_and_one_good_one_is_enough(nursery):
    async def web_server(stream):
        await stream.receive_some()
        await stream.send_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    serve = partial(trio.serve_tcp, web_server, 0, host="127.0.0.1")
    [listener] = await nursery.start(serve)
    with trio.socket.socket() as unused:
        await unused.bind(("127.0.0.1", 0))
        async with endpoint("Ann") as ann, endpoint("Bo") as bo:
            reasons = {
                Address(*unused.getsockname()): "nobody is listening",
                Address(*listener.socket.getsockname()): "what answers is not Saltledger",
                bo.addresses[0]: "someone else's table is there",
                Address(*listener.socket.getsockname(), is_relay=True): "what answers is not a relay",
            }
            with pytest.raises(Unreachable) as failure:
                await dial(list(reasons), ann.invite().pin, b"")
            assert str(failure.value).splitlines()[1:-1] == [f"  {at}: {why}." for at, why in reasons.items()]

            dialed = await dial([Address("smoke:hill", 1), *reasons, *ann.addresses], ann.invite().pin, b"")
            await trio.aclose_forcefully(dialed.stream)
            assert dialed.key == ann.key
