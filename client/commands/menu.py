"""`saltledger` alone: the home screen, which runs other commands and is returned to after each."""

from typing import TYPE_CHECKING

import click

from client.commands.registry import load_command
from client.errors import BadInput, Signalled
from client.frontends.choose import has_full_screen, is_terminal
from p2p.errors import P2PError

if TYPE_CHECKING:
    from client.home_screen.pages import Visit

_FLAGS = {"plain": "--plain", "ascii_only": "--ascii", "no_mouse": "--no-mouse", "no_motion": "--no-motion"}


@click.command("menu")
@click.pass_context
def command(context: click.Context) -> None:
    root = context.find_root()
    if not is_terminal():
        click.echo(root.get_help())
        return
    from client.home_screen.pages import Visit

    visit = Visit()
    flags = [flag for name, flag in _FLAGS.items() if root.params.get(name)]
    while words := _choose(visit, flags):
        chosen = load_command(words[0])
        try:
            with chosen.make_context(words[0], [*flags, *words[1:]], parent=root) as inner:
                chosen.invoke(inner)
        except Signalled:
            raise
        except (click.ClickException, P2PError) as error:
            visit.trouble = str(error)
        except (click.Abort, KeyboardInterrupt):
            click.echo()


def _choose(visit: "Visit", flags: list[str]) -> tuple[str, ...]:
    from client.frontends.bridge import Printer
    from client.frontends.screen.window import Look
    from client.home_screen.questions import ask_for_command
    from client.home_screen.screen import HomeScreen
    from client.storage.achievements import achievements_in
    from client.storage.data_folder import DataFolder
    from client.storage.entries import own_entries
    from client.system.streams import writes_unicode
    from client.tables.asking import ask_name_once

    folder, ascii_only = DataFolder(), "--ascii" in flags or not writes_unicode()
    visit.name, visit.matches = folder.name or "", folder.saved_matches()
    visit.unfinished = [saved for _, saved in folder.waiting()]
    visit.tournament = next((stored.title for _, stored in own_entries() if not stored.is_over), "")
    visit.logbook = None
    try:
        achieved = achievements_in(folder.folder)
        visit.medals, visit.chapters = achieved.medals, achieved.chapters
    except BadInput as trouble:
        visit.trouble = trouble.message
    if has_full_screen() and "--plain" not in flags:
        screen = HomeScreen(folder, visit, Look(ascii_only, has_mouse="--no-mouse" not in flags))
        screen.run()
        return screen.command
    if visit.trouble:
        click.echo(visit.trouble)
    ask_name_once(folder)
    visit.name, visit.trouble = folder.name or "", ""
    return ask_for_command(visit, Printer(ascii_only))
