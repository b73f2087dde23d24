"""One desk with 26 entrants and with 256: how long it takes to seat a round, and in how much memory."""

import tempfile
from contextlib import closing
from pathlib import Path

import psutil
import trio

from client.system.descriptors import allow_open_files
from client.tournament.folder import read_folder
from protocol.tournament.draw import pledge_of, share_of
from tests.benchmarks.figures import Figure
from tests.client.desk.callers import callers
from tests.client.desk.evenings import open_desk
from tests.client.tournament.matches import ReservedTable
from tests.processes import Players
from tests.protocol.tournament.events import entrants, identity_of

FEW, MANY = 26, 256


async def until(condition):
    with trio.fail_after(600):
        while not condition():  # noqa: ASYNC110
            await trio.sleep(0.02)


def used(process):
    """CPU seconds and megabytes, with its workers'."""
    family = [process, *process.children(recursive=True)]
    return sum(sum(each.cpu_times()[:2]) for each in family), sum(
        each.memory_info().rss for each in family
    ) / 1e6


async def hold_event(players, size):
    """The slower of two seatings, and the desk's CPU time and memory for the entries and a whole round."""
    desk, invite = open_desk(players, "--rounds", 2)
    process, cup = psutil.Process(desk.popen.pid), players.folder / "cup"
    name, idle = read_folder(cup).tournament.id, used(process)[0]

    async def seat(number):
        began = trio.current_time()
        desk.type("seat")
        await until(
            lambda: (
                sum(bool(c.reply.call) and c.reply.call.place[0] == number for c in field.values())
                >= size // 4
            )
        )
        await until(lambda: all(caller.heard == caller.reply.records for caller in field.values()))
        return trio.current_time() - began

    async with callers(invite["code"]) as call:
        field = {}
        for player in entrants(size):
            pledge, share = (
                pledge_of(identity_of(player.name), name),
                share_of(identity_of(player.name), name),
            )
            signed = bytes.fromhex(pledge.commitment), bytes.fromhex(pledge.signature)
            field[player.name] = await call(player.name, pledge=signed, share=bytes.fromhex(share))
        await until(lambda: all(caller.reply for caller in field.values()))
        desk.type("admit all")
        await until(lambda: len(desk.events("entrant")) == size)
        first = await seat(1)
        tables = read_folder(cup).tournament.open_tables
        files = await trio.to_thread.run_sync(
            lambda: [ReservedTable(t.reservation).resign_all_but(0).file() for t in tables]
        )
        for table, data in zip(tables, files, strict=True):
            field[table.names[0]].hold(table.place, data)
        await until(lambda: len(desk.events("table", status="settled")) == len(tables))
        second = await seat(2)
        seconds, megabytes = used(process)
    return max(first, second), seconds - idle, megabytes


def measure():
    allow_open_files(4 * MANY)
    found = {}
    for size in (FEW, MANY):
        with tempfile.TemporaryDirectory() as folder, closing(Players(Path(folder))) as players:
            found[size] = trio.run(hold_event, players, size)
        yield Figure(f"{size} entrants: seating a round", found[size][0], "s", at_most=5)
        yield Figure("  the desk's work, from the entries to round 2", found[size][1], "CPU s")
        yield Figure("  its memory, with its workers'", found[size][2], "MB", at_most=300)
    for what, few, many in zip(("seating", "work", "memory"), found[FEW], found[MANY], strict=True):
        yield Figure(
            f"{what} an entrant, with {MANY} against {FEW}", many / MANY / (few / FEW), "times", at_most=1.25
        )
