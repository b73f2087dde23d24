"""This machine's addresses, and who can reach them."""

import ipaddress
import re
from collections.abc import Sequence

import ifaddr

from protocol.address import HOST_PATTERN, Address

EVERYWHERE = "::"
"""As a listening address: every interface, by IPv4 and IPv6."""
_MESH_VPN_RANGES = (ipaddress.ip_network("100.64.0.0/10"), ipaddress.ip_network("fd7a:115c:a1e0::/48"))
_MESH_VPN_ADAPTERS = ("tailscale", "zt", "wg", "ham", "nebula")
_CONTAINER_ADAPTERS = ("docker", "br-", "virbr")

_Ip = ipaddress.IPv4Address | ipaddress.IPv6Address


def parse_address(text: str, *, is_relay: bool = False) -> Address:
    """`HOST:PORT`, with an IPv6 host in brackets. Raises ValueError."""
    found = re.fullmatch(r"(?:\[(?P<v6>[^]]+)\]|(?P<host>[^:]*)):(?P<port>[0-9]{1,5})", text.strip())
    host = (found["v6"] or found["host"] or EVERYWHERE) if found else ""
    if not found or int(found["port"]) > 65535 or not re.match(HOST_PATTERN, host):
        raise ValueError(f"{text!r} is not HOST:PORT, such as 192.168.1.5:4001 or [2001:db8::5]:4001")
    return Address(host, int(found["port"]), is_relay)


def _ip(host: str) -> _Ip | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    ip = _ip(host)
    return ip.is_loopback if ip else host.lower() == "localhost"


def is_wildcard(host: str) -> bool:
    ip = _ip(host)
    return ip is not None and ip.is_unspecified


def _interfaces() -> dict[_Ip, str]:
    """Each address that another machine might reach, with its adapter's name. IPv4 comes first."""
    found = {
        ipaddress.ip_address(
            entry.ip if isinstance(entry.ip, str) else entry.ip[0]
        ): adapter.nice_name.lower()
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if not adapter.nice_name.startswith(_CONTAINER_ADAPTERS)
    }
    useful = [ip for ip in found if not (ip.is_loopback or (ip.version == 6 and ip.is_link_local))]
    return {ip: found[ip] for ip in sorted(useful, key=lambda ip: ip.version)}


def addresses_of(bound: Address) -> list[Address]:
    """Where a socket that is bound like this can be found."""
    if not is_wildcard(bound.host):
        return [bound]
    hosts = [str(ip) for ip in _interfaces() if ip.version == 4 or bound.host == EVERYWHERE]
    return [Address(host, bound.port) for host in hosts or ["127.0.0.1"]]


def describe_reach(addresses: Sequence[Address]) -> str:
    """Who can use an invite with these addresses, in plain words."""
    if any(address.is_relay and not is_loopback(address.host) for address in addresses):
        return "This invite works for anyone who can reach your relay."
    adapters = _interfaces()
    reach = {_reach_of(address.host, adapters) for address in addresses if not is_loopback(address.host)}
    if "anywhere" in reach:
        return "This invite should work from anywhere, if no firewall is in the way."
    places = [words for kind, words in _REACH_WORDS.items() if kind in reach]
    if not places:
        return "This invite works only on this computer."
    return f"This invite works only {', or '.join(places)}. For other friends, use --open-port or --relay."


_REACH_WORDS = {
    "lan": "on this Wi-Fi or wired network",
    "vpn": "on your VPN",
    "ipv6": "over IPv6 where routers allow it",
}


def _reach_of(host: str, adapters: dict[_Ip, str]) -> str:
    ip = _ip(host)
    if ip is None:
        return "lan" if host.endswith(".local") or "." not in host else "anywhere"
    if any(ip in vpn for vpn in _MESH_VPN_RANGES) or adapters.get(ip, "").startswith(_MESH_VPN_ADAPTERS):
        return "vpn"
    if not ip.is_global:
        return "lan"
    return "ipv6" if ip.version == 6 else "anywhere"
