"""Arguments that several tournament commands take."""

from pathlib import Path

import click

from client.commands.shared import options
from client.errors import BadInput

FILE = options.PathType(dir_okay=False, readable=False, path_type=Path)
folder_argument = click.argument(
    "path", metavar="DIR", type=options.PathType(file_okay=False, path_type=Path)
)


def one_line(option: str, text: str, limit: int) -> str:
    from protocol.text import inert

    if len(text) > limit:
        raise BadInput(f"{option} takes at most {limit} characters.")
    return inert(" ".join(text.split()))
