"""The tables that `simulate` prints."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from client.simulation.tally import Rate, Tally
from protocol.text import inert

POSITIONS = ("first", "second", "third", "fourth", "fifth")


def print_report(console: Console, tally: Tally, *, is_cooperative: bool = False) -> None:
    positions = tally.by_position()
    by_bot = [(bot, rate, tally.fair_share(bot)) for bot, rate in tally.by_bot().items()]
    by_position = [(name, rate, 1 / len(positions)) for name, rate in zip(POSITIONS, positions, strict=False)]
    console.print(f"Turns a player: {tally.turns_a_player():.1f}")
    if is_cooperative:
        console.print(
            "The table won {:.1%}, with a 95% interval of {:.1%} to {:.1%}.".format(*tally.by_table())
        )
    wins = [] if is_cooperative else [_wins("Bot", by_bot), _wins("Turn order", by_position)]
    for table in (*wins, _points(tally)):
        console.print()
        console.print(table)


def _table(first_heading: str, *headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(first_heading, overflow="fold")
    for heading in headings:
        table.add_column(Text(inert(heading)), justify="right", overflow="fold")
    return table


def _wins(heading: str, rows: list[tuple[str, Rate, float]]) -> Table:
    table = _table(heading, "Wins", "95% interval", "Fair share")
    for name, (share, low, high), fair in rows:
        table.add_row(Text(inert(name)), f"{share:.1%}", f"{low:.1%} to {high:.1%}", f"{fair:.1%}")
    return table


def _points(tally: Tally) -> Table:
    means = {bot: tally.mean_points(bot) for bot in tally.by_bot()}
    table = _table("Mean points", *means)
    for source in next(iter(means.values())):
        table.add_row(source, *[f"{points[source]:.1f}" for points in means.values()])
    table.add_row("total", *[f"{sum(points.values()):.1f}" for points in means.values()], style="bold")
    return table
