"""Running all the checks, and judging whether a game can be had."""

from collections.abc import Awaitable, Callable
from functools import partial

import trio

from client.doctor import computer, network
from client.doctor.check import Check
from p2p.local.config import NetworkConfig


async def run_checks(config: NetworkConfig, report: Callable[[Check], None]) -> bool:
    """Reports in a fixed order. False if the data folder fails, or every mailbox, or every relay."""
    assert config.listen
    report(computer.check_terminal())
    report(folder := computer.check_data_folder())
    report(network.check_port(config.listen))
    slow: list[Callable[[], Awaitable[Check]]] = [
        partial(network.check_lan, config.listen),
        partial(network.check_router, config.listen),
        *(partial(network.check_mailbox, url) for url in config.mailboxes),
        *(partial(network.check_relay, relay) for relay in config.relays),
    ]
    checks: dict[int, Check] = {}

    async def run(index: int) -> None:
        checks[index] = await slow[index]()

    async with trio.open_nursery() as nursery:
        for index in range(len(slow)):
            nursery.start_soon(run, index)
    lan, router, *servers = (checks[index] for index in range(len(slow)))
    for check in (lan, router, *servers):
        report(check)
    mailboxes, relays = servers[: len(config.mailboxes)], servers[len(config.mailboxes) :]
    if working := [url for url, check in zip(config.mailboxes, mailboxes, strict=True) if check.ok]:
        report(await network.check_direct_links(working))
    return folder.ok and all(not kind or any(check.ok for check in kind) for kind in (mailboxes, relays))
