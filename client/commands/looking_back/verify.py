import sys
from pathlib import Path

import click

from client.commands.shared import options
from client.errors import BAD_INPUT, FAILED, NO_RESULT, BadInput


@click.command("verify")
@click.argument(
    "files", cls=options.PathsArgument, nargs=-1, required=True, type=options.PathType(readable=False)
)
@options.as_json
def command(files: tuple[str, ...], as_json: bool) -> None:
    """Check every signature, proof, rule and hash in FILES, and print each result.

    The exit status is 0 if all are finished, 1 if one is invalid, 2 if one cannot be read, and 3 if one
    is sound but has no result.
    """
    from client.commands.shared.verdicts import verdict_json, verdict_text
    from client.storage.match_files import read_match_bytes
    from client.storage.reading import too_new
    from protocol.errors import TooNew
    from protocol.files.verification import Verdict, verify

    statuses = set()
    for file in files:
        try:
            verdict = verify(read_match_bytes(Path(file)))
        except (BadInput, TooNew) as error:
            reason = str(too_new(Path(file), error) if isinstance(error, TooNew) else error)
            click.echo(f"Error: {reason}", err=True)
            statuses.add(BAD_INPUT)
            if as_json:
                click.echo(verdict_json(file, Verdict("invalid", reason)))
            continue
        statuses.add({"finished": 0, "invalid": FAILED}.get(verdict.status, NO_RESULT))
        click.echo(verdict_json(file, verdict) if as_json else verdict_text(file, verdict))
    sys.exit(min(statuses - {0}, default=0))
