"""Options that several commands share. Importing this loads nothing heavy."""

import math
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import click
from click.core import ParameterSource

from client.bot_names import BOT_LEVELS, BOT_STYLES, EXTERNAL_BOT, MIXED, PYTHON_BOT, file_and_class
from client.errors import BadInput, Failure
from client.system.shell import as_path, as_paths

_Function = TypeVar("_Function", bound=Callable[..., Any])

DEFAULT_RULES = "voyage"
TABLE_SIZE = click.IntRange(2, 5)
SEED = click.IntRange(-(2**63), 2**63 - 1)


class _BotLevel(click.ParamType[str]):
    name = "level"

    def __init__(self, *more: str, is_stored: bool = True) -> None:
        """A level that `is_stored` with a match must lead to the same file from any folder."""
        self._names = (*BOT_LEVELS, *BOT_STYLES, *more)
        self._is_stored = is_stored

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        text = str(value).strip()
        if text.lower() in self._names:
            return text.lower()
        if text.startswith(PYTHON_BOT):
            return self._python_bot(text, param, ctx)
        if not text.startswith(EXTERNAL_BOT) or not text.removeprefix(EXTERNAL_BOT).strip():
            known = ", ".join(self._names)
            self.fail(f"{text!r} is no bot. Choose {known}, py:FILE:CLASS or exec:COMMAND.", param, ctx)
        return text

    def _python_bot(self, text: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        """It is loaded now, so that a mistake shows before anyone has sat down."""
        from client.library.python_bot import bot_class

        file, name = file_and_class(text)
        if not file:
            self.fail(f"`{text}` needs a file and a class, as in py:my_bot.py:MyBot.", param, ctx)
        file = os.path.expanduser(as_path(file))  # noqa: PTH111  No shell expands a ~ in mid-word.
        level = f"{PYTHON_BOT}{Path(file).absolute() if self._is_stored else file}:{name}"
        try:
            if not (ctx and ctx.resilient_parsing):  # Completing a word at the shell runs nobody's code.
                bot_class(level)
        except Failure as failure:
            self.fail(failure.message, param, ctx)
        return level


class _Seconds(click.ParamType[float]):
    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        seconds: float = click.FloatRange(min=0).convert(value, param, ctx)
        if not math.isfinite(seconds):
            self.fail(f"{value!r} is not a number of seconds.", param, ctx)
        return seconds


class _Clock(click.ParamType[tuple[int, int]]):
    """Gives the milliseconds to begin with, and those for each turn."""

    name = "minutes+seconds"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, int]:
        from protocol.history.genesis import MOST_CLOCK_MS

        minutes, _, seconds = str(value).partition("+")
        times = 0, 0
        with suppress(ValueError, OverflowError):
            times = round(60_000 * float(minutes)), round(1000 * float(seconds.strip() or 0))
        if min(times) < 0 or not 0 < max(times) <= MOST_CLOCK_MS:
            self.fail(
                f"{value!r} is no clock. 10+5 is 10 minutes each, and 5 seconds more a turn.", param, ctx
            )
        return times


class PathType(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(as_path(value) if isinstance(value, str) else value, param, ctx)


class PathsArgument(click.Argument):
    """Takes any number of paths, with wildcards on Windows too."""

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        return super().type_cast_value(ctx, as_paths(value) if isinstance(value, tuple | list) else value)


class _Rules(click.ParamType[str]):
    """Asks the engine only when it is used, since that is slow to load."""

    name = "rules"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from engine.rule_sets import RULE_SETS

        return click.Choice(list(RULE_SETS), case_sensitive=False).convert(value, param, ctx)


class _RulesOption(click.Option):
    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.help = describe_rule_sets()
        return super().get_help_record(ctx)


def describe_rule_sets() -> str:
    from engine.rule_sets import RULE_SETS

    return "; ".join(f"{rules.name} is {rules.summary}" for rules in RULE_SETS.values()) + "."


RULES = _Rules()
BOT_LEVEL = _BotLevel()
SIMULATED_BOT_LEVEL = _BotLevel(is_stored=False)
SECONDS = _Seconds()


def _complete_code(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    from protocol.exchange.short_code import code_completions

    start, words = code_completions(typed)
    return [typed[: len(typed) - len(start)] + word for word in words]


def first_given(names: Iterable[str]) -> str | None:
    """Of these options of the running command, the first that was typed, without its dashes."""
    context = click.get_current_context()
    flags = {param.name: param.opts[0].lstrip("-") for param in context.command.params}
    typed = (name for name in names if context.get_parameter_source(name) is not ParameterSource.DEFAULT)
    return next(map(flags.get, typed), None)


def together(*options: Callable[[_Function], _Function]) -> Callable[[_Function], _Function]:
    def decorate(function: _Function) -> _Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


_base_rules = click.option("--rules", cls=_RulesOption, type=RULES, default=DEFAULT_RULES, show_default=True)


def rules(command: _Function) -> _Function:
    """`--rules`, with the options that vary them. The command is given one name for it all, as `rules`."""

    @wraps(command)
    def with_variant(
        *, rules: str, sea: str | None, captains: bool, difficulty: str | None, **rest: Any
    ) -> Any:
        return command(rules=_variant_name(rules, sea, captains, difficulty), **rest)

    return together(
        _base_rules,
        click.option(
            "--map", "sea", metavar="NAME", help="Another sea, or random. See `saltledger rules maps`."
        ),
        click.option("--captains", is_flag=True, help="Each player picks a captain, with a power."),
        click.option(
            "--difficulty",
            type=click.Choice(["calm", "rough", "dire"], case_sensitive=False),
            help="Of a tempest.  [default: rough]",
        ),
    )(cast(_Function, with_variant))


def _variant_name(base: str, sea: str | None, has_captains: bool, difficulty: Any) -> str:
    from engine.rule_sets import RULE_SETS
    from engine.variants import SEAS, USUAL_DIFFICULTY, Variant

    sea = (sea or "").strip().lower()
    if sea == RULE_SETS[base].map:
        sea = ""
    if sea and sea not in SEAS:
        raise BadInput(f"There is no sea called {sea!r}. Choose {', '.join(SEAS)}.")
    if obstacle := Variant(base, sea, has_captains, difficulty).obstacle(RULE_SETS[base]):
        raise BadInput(f"Those options do not go together: {obstacle}.")
    return Variant(base, sea, has_captains, None if difficulty == USUAL_DIFFICULTY else difficulty).name


name = click.option("--name", help="Your name at the table, in any script.")
save = click.option(
    "--save", type=PathType(dir_okay=False, path_type=Path), help="Where the match file goes."
)
as_json = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object a line, and ask nothing."
)
ascii_only = click.option(
    "--ascii", "ascii_only", is_flag=True, help="Draw with ASCII only, if lines look torn."
)
plain = click.option("--plain", is_flag=True, help="Scrolling text, for screen readers and pipes.")
looks = together(
    ascii_only,
    click.option("--no-mouse", is_flag=True, help="Leave the mouse to the terminal, for selecting text."),
    click.option("--no-motion", is_flag=True, help="No moving ships, dice or banners."),
)
display = together(plain, looks, as_json)

seed = click.option("--seed", type=SEED, help="Deal from this number, so that the game can be repeated.")
bots = click.option(
    "--bots",
    type=_BotLevel(MIXED),
    default="steady",
    show_default=True,
    help="random, novice, steady, expert; trader, hunter, explorer, mixed; py:FILE:CLASS or exec:COMMAND.",
)
clock = click.option(
    "--clock", type=_Clock(), help="Time for each player, and what each of their turns adds."
)
autoplay = click.option("--autoplay", type=BOT_LEVEL, help="Let a bot of this level play your seat.")
pace = click.option("--pace", type=SECONDS, help="A bot's wait before each decision.")
drop_after = click.option(
    "--drop-after", type=SECONDS, help="Vote, unasked, to drop a seat that is silent so long."
)
listen = click.option("--listen", metavar="HOST:PORT", help="Where to listen. Port 0 picks a free one.")
mailbox = click.option(
    "--mailbox", "mailboxes", metavar="URL", multiple=True, help="Use this mailbox, and no public server."
)
relay = click.option(
    "--relay", "relays", metavar="HOST:PORT", multiple=True, help="Use this transit relay, or a wss:// one."
)
internet = click.option("--internet", is_flag=True, help="Reach far friends, by way of public servers.")
wait = click.option("--wait", type=SECONDS, help="How long to wait for a host who is not up yet.")
invite = partial(click.argument, "invite", nargs=-1, metavar="[CODE]", shell_complete=_complete_code)
addresses = together(
    internet,
    mailbox,
    listen,
    click.option("--advertise", metavar="HOST:PORT", multiple=True, help="Another address that leads here."),
    click.option("--open-port", is_flag=True, help="Ask your router, by UPnP, to let friends through."),
    relay,
)
