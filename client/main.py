"""The `saltledger` command, and its last word on any error."""

import gc
import os
import sys

import click

from client.commands.registry import COMMANDS, load_command
from client.commands.shared import options
from client.errors import FAILED
from client.system.streams import prepare_streams
from p2p.errors import P2PError
from protocol.versions import RELEASE

OBJECTS_BETWEEN_COLLECTIONS = 10_000


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load_command(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=_LazyGroup, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(RELEASE, prog_name="Saltledger")
@options.together(options.plain, options.looks)
@click.pass_context
def saltledger(context: click.Context, /, **looks: bool) -> None:
    """A sailing and trading board game for 2 to 5 players, with no server.

    With no command, it opens the home screen, and these options hold for every game played from there.
    """
    if context.invoked_subcommand is None:
        context.invoke(load_command("menu"))
    elif any(looks.values()):
        raise click.UsageError(
            f"Put options after the command: saltledger {context.invoked_subcommand} --..."
        )


def main() -> None:
    # At Python's own pace, a tenth of the start is spent looking for garbage among new modules.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    prepare_streams()
    try:
        # On Windows click would expand `~`, `%` and `*` in every argument, names and reasons too.
        saltledger(prog_name="saltledger", windows_expand_args=False)
    except Exception as error:
        if os.environ.get("SALTLEDGER_DEBUG") and not isinstance(error, P2PError):
            raise
        click.echo(f"Error: {_describe(error)}", err=True)
        sys.exit(FAILED)


def _describe(error: BaseException) -> str:
    if isinstance(error, P2PError):
        return str(error)
    if isinstance(error, OSError):
        return f"The system refused an operation: {error}."
    return (
        f"Saltledger met a fault of its own ({error!r}). A match under way is saved, and `saltledger resume` "
        "returns to it. Set SALTLEDGER_DEBUG=1 to see the details."
    )
