import json
from pathlib import Path

import click

from client.commands.shared import options
from client.errors import BadInput

_FILE = options.PathType(dir_okay=False, path_type=Path)


@click.command("whoami")
@click.option("--name", help="Change your name to this.")
@click.option("--export", "to_file", type=_FILE, help="Pack your identity, friends and unfinished matches.")
@click.option("--import", "from_file", type=_FILE, help="Unpack them, on your other computer.")
@options.as_json
def command(name: str | None, to_file: Path | None, from_file: Path | None, as_json: bool) -> None:
    """Show your name and public key, or move them to another computer.

    A tournament's organiser needs both.
    """
    from client.storage.data_folder import DataFolder

    if to_file and from_file:
        raise BadInput("Give --export or --import, not both.")
    if from_file:
        _move(from_file, is_export=False)
    home = DataFolder()
    if name is not None:
        home.remember_name(name)
    if to_file:
        _move(to_file, is_export=True)
    name, key = home.name_at_table(None), home.identity.key.hex()
    if as_json:
        click.echo(json.dumps({"name": name, "key": key, "home": str(home.folder)}))
    else:
        click.echo(f"Name  {name}\nKey   {key}\nData  {home.folder}")


def _move(file: Path, *, is_export: bool) -> None:
    from client.storage.data_folder import DataFolder
    from client.storage.moving import ONE_COMPUTER, export_identity, import_identity
    from client.text.nouns import count
    from protocol.text import inert

    moved = (export_identity if is_export else import_identity)(DataFolder(), file)
    what = f"your identity, {count(moved.friends, 'friend')} and {count(moved.matches, 'unfinished game')}"
    done = f"now holds {what}" if is_export else f"has brought {what}"
    secrecy = "Whoever has that file can play as you, so delete it once it is imported."
    click.echo(f"{inert(str(file))} {done}. {secrecy}\nWarning: {ONE_COMPUTER}", err=True)
