"""`saltledger simulate`: games between bots, with statistics."""

from contextlib import closing

import click

from client.bot_names import BOT_LEVELS, BOT_STYLES, EXTERNAL_BOT, OWN_BOTS, PYTHON_BOT, file_and_class
from client.commands.shared import options
from client.errors import BadInput
from client.system.workers import MAX_WORKERS

USUAL_TABLE = 4
MAX_GAMES = 10_000_000


def _levels(context: click.Context, parameter: click.Parameter, text: str) -> tuple[str, ...]:
    """A comma belongs to a bot's command or file unless another level follows it."""
    levels: list[str] = []
    for piece in text.split(","):
        is_level = piece.strip().lower() in (*BOT_LEVELS, *BOT_STYLES) or piece.strip().startswith(OWN_BOTS)
        if levels and _may_go_on(levels[-1].strip()) and not is_level:
            levels[-1] += f",{piece}"
        else:
            levels.append(piece)
    return tuple(options.SIMULATED_BOT_LEVEL.convert(level, parameter, context) for level in levels)


def _may_go_on(level: str) -> bool:
    return not any(file_and_class(level)) if level.startswith(PYTHON_BOT) else level.startswith(EXTERNAL_BOT)


def _seating(levels: tuple[str, ...], players: int | None) -> tuple[str, ...]:
    if len(levels) == 1:
        return levels * (players or USUAL_TABLE)
    if len(levels) != (players or min(len(levels), options.TABLE_SIZE.max or 0)):
        seats = f"{players} seats" if players else f"at most {options.TABLE_SIZE.max} seats"
        raise BadInput(
            f"--bots names {len(levels)} bots for {seats}. Name one for all, or one for each seat."
        )
    return levels


@click.command()
@click.option("--games", type=click.IntRange(1, MAX_GAMES), default=100, show_default=True, help="How many.")
@click.option("--players", type=options.TABLE_SIZE, help=f"[default: one for each bot, or {USUAL_TABLE}]")
@click.option(
    "--seed", type=options.SEED, default=1, show_default=True, help="Of the first game. The rest count up."
)
@click.option(
    "--bots",
    "levels",
    metavar="LEVEL,...",
    default="steady",
    show_default=True,
    callback=_levels,
    help="A level, a style, py:FILE:CLASS or exec:COMMAND. One for all seats, or one for each.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_WORKERS),
    default=1,
    show_default=True,
    help="Processes to play on. The results are the same for any number.",
)
@options.rules
@options.as_json
def command(
    games: int, players: int | None, seed: int, levels: tuple[str, ...], jobs: int, rules: str, as_json: bool
) -> None:
    """Play bots against each other, with statistics."""
    import msgspec
    from rich.console import Console
    from rich.progress import track

    from client.simulation.games import play_games
    from client.simulation.report import print_report
    from client.simulation.tally import Tally
    from engine.rule_sets import known_rule_set

    bots, seeds = _seating(levels, players), range(seed, seed + games)
    if seeds[-1] > (options.SEED.max or 0):
        raise BadInput(f"The last game's seed would be above {options.SEED.max}. Give a lower --seed.")
    with closing(play_games(rules, bots, seeds, min(jobs, games))) as finished:
        if as_json:
            for game in finished:
                click.echo(msgspec.json.encode(game))
            return
        tally, errors = Tally(), Console(stderr=True)
        for game in track(
            finished, "Playing", games, console=errors, transient=True, disable=not errors.is_terminal
        ):
            tally.add(game)
    console = Console(highlight=False)
    played = (
        f"{games} games of {rules}, seeds {seed} to {seeds[-1]}"
        if games > 1
        else f"One game of {rules}, seed {seed}"
    )
    console.print(f"{played}, {len(bots)} players")
    print_report(console, tally, is_cooperative=known_rule_set(rules).is_cooperative)
