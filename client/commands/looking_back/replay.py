from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from client.commands.shared import options
from client.commands.shared.latest import latest_match
from client.errors import Failure

if TYPE_CHECKING:
    from protocol.files.replay import Replay


@click.command("replay")
@click.argument("file", required=False, type=options.PathType(path_type=Path))
@options.display
def command(file: Path | None, **shared: Any) -> None:
    """Step through a match, forward and back, by move or by turn. By default, the latest."""
    from client.storage.match_files import checking, read_match
    from protocol.files.replay import replay
    from protocol.text import inert

    file = file or latest_match()
    match_file = read_match(file)
    with checking(file):
        played = replay(match_file)
    if shared["as_json"]:
        _print_json(played, file)
    elif played.frames:
        _step_through(played, shared)
    else:
        raise Failure(f"{inert(str(file))} holds no moves: the match stopped during set-up.")


def _print_json(played: "Replay", file: Path) -> None:
    import json

    from client.frontend import Agreed, Ending, Happened, News
    from client.frontends.json_lines import ending_line, news_line
    from engine.view import View

    click.echo(json.dumps({"event": "start", "names": played.names, "seat": None}))
    for frame in played.frames:
        news: list[News] = [Happened(event, View(frame.state, 0, {})) for event in frame.events]
        if frame.agreed:
            news.append(Agreed(frame.agreed[0], frame.agreed[1].hex(), frame.state))
        for item in news:
            click.echo(json.dumps(news_line(item)))
    verdict = played.verdict
    if verdict.status == "finished":
        last = ending_line(Ending("finished", "", str(file), verdict.state_hash.hex(), played.last_state))
    else:
        last = {"event": "stopped", "why": verdict.status, "text": verdict.reason, "file": str(file)}
        last["closing"] = True
    click.echo(json.dumps(last))


def _step_through(played: "Replay", shared: dict[str, Any]) -> None:
    from client.commands.shared.table_options import TableOptions
    from client.console.replay import ReplayConsole
    from client.play.session import run_alone

    given, console = TableOptions(**shared), ReplayConsole(played)

    async def step_and_practise() -> None:
        while True:
            front_end = given.bare_front_end(console)
            front_end.show(console.situation.scene, ())
            await front_end.run(lambda command: None)
            if not (view := console.take_fork()):
                return
            await given.study().practise(played.names, view)
            if not given.is_attended:
                return

    run_alone(step_and_practise)
