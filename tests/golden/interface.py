"""What a release offers to programs, written down: `python -m tests.golden.interface`.

It is run once for a release. `test_interface.py` then holds every later one to what it wrote.
"""

import ast
import inspect
import json
import shutil
import sys
import tempfile
from contextlib import closing
from enum import Enum
from functools import cache
from importlib import import_module
from pathlib import Path

from msgspec import Struct

from client.external_bot import request_line
from client.frontend import (
    Arrival,
    BallotInfo,
    Ending,
    Flagged,
    Hinted,
    Invited,
    LobbyScene,
    MatchScene,
    Notice,
    Person,
    Posted,
    Refused,
    Said,
)
from client.frontends.json_lines import JsonFrontEnd, news_line
from client.simulation.games import play_game
from engine.actions import Buy
from engine.content.loading import bundled_content
from engine.playout import deal_game
from engine.refusals import Reason, Refusal
from engine.rule_sets import RULE_SETS
from engine.trading.postings import Posting
from protocol.versions import RELEASE
from tests.processes import ROOT, Players, json_lines, run

GOLDEN = Path(__file__).parent
PACKAGES = ("client", "engine", "p2p", "protocol")
PROMISED_IN_FULL = ("engine", "protocol")
"""Of the other two, only the names are promised."""
NOT_EVERYWHERE = ("client.system.windows", "client.library.learning", "client.library.public")
"""Only some installations can import these. `tests/client/library` pins the library's own names."""
MATCH = GOLDEN / "release-1.0.0" / "seeded-voyage.salt"
NEW_TABLES = (
    *(("tempest", players) for players in range(2, 6)),
    ("tempest+calm", 2),
    ("tempest+dire", 4),
    ("voyage+archipelago", 3),
    ("voyage+strait", 4),
    ("voyage+coast", 2),
    ("voyage+random", 3),
    ("voyage+captains", 5),
    ("tempest+dire+random+captains", 3),
)
"""Each rule set and option that this release brings, with a number of players."""
VARYING = {"file", "home", "played"}
"""Fields whose values depend on where and when a command runs."""


def _defined_names(path):
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield from (part.id for part in ast.walk(target) if isinstance(part, ast.Name))


def _parameters(function):
    found = inspect.signature(function).parameters.values()
    return [each.name if each.default is each.empty else f"{each.name}=" for each in found]


def describe(thing):
    """A function's parameters, of which those with a default end in `=`, or a class's members and shape."""
    if inspect.isfunction(thing):
        return {"parameters": _parameters(thing)}
    if not inspect.isclass(thing):
        return {}
    members = {name: getattr(thing, name, None) for name in dir(thing) if not name.startswith("_")}
    if issubclass(thing, Enum):
        return {"members": {name: {} for name in thing.__members__}}
    found = {"members": {name: describe(m) if inspect.isfunction(m) else {} for name, m in members.items()}}
    if issubclass(thing, Struct):
        fields = list(thing.__struct_encode_fields__)
        needed = len(fields) - len(thing.__struct_defaults__)
        names = [name if at < needed else f"{name}=" for at, name in enumerate(thing.__struct_fields__)]
        found |= {"tag": thing.__struct_config__.tag, "fields": fields, "parameters": names}
    elif "__init__" in vars(thing) and not getattr(thing, "_is_protocol", False):
        found["parameters"] = _parameters(thing.__init__)
    return found


def public_names():
    modules = {}
    for path in sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        parts = path.relative_to(ROOT).with_suffix("").parts
        name = ".".join(parts).removesuffix(".__init__")
        if name.startswith(NOT_EVERYWHERE):
            continue
        module, is_in_full = import_module(name), parts[0] in PROMISED_IN_FULL
        public = [each for each in _defined_names(path) if not each.startswith("_")]
        modules[name] = {each: describe(getattr(module, each)) if is_in_full else {} for each in public}
    return modules


def _live_lines():
    """The lines that only a table with other people gives."""
    state, dealer = deal_game(RULE_SETS["voyage"], bundled_content(), 2, 1)
    people, view = (Person("Ada"), Person("Bo", link="offline")), dealer.view(state, 0)
    news = [
        Invited("code", "watch"),
        Said("Bo", "hello"),
        Said("Bo", "silk", is_suggestion=True),
        Notice("a notice"),
        Notice("a warning", is_warning=True),
        Refused(Refusal(Reason.NOT_NOW)),
        Hinted(Buy("deck"), "a reason", view),
    ]
    lobby = LobbyScene(
        "voyage", "sealed", 3, people, 0, True, notes=("a note",), arrivals=(Arrival("Cy", "fig"),)
    )
    busy = {"your_move": True, "progress": (1, 2), "ballots": (BallotInfo((1,), (0,), (2,)),)}
    front_end = JsonFrontEnd()
    front_end.show(lobby, news)
    front_end.show(MatchScene(people, view, 0, is_networked=True, **busy), [])
    front_end.show(MatchScene(people, view, 0, ending=Ending("left", "why", "a file", "a hash")), [])
    return [json.loads(line) for line in front_end._out._unwritten] + [json.loads(request_line(view, 7))]


def _evening_lines():
    """Those of the market and the clocks."""
    return [
        json.loads(json.dumps(news_line(news)))
        for news in (Posted(1, Posting(("silk",), ("any",), 2)), Flagged(1))
    ]


def _first_of_each_kind(lines):
    kinds = {}
    for line in lines:
        kinds.setdefault((line.get("event"), "why" in line), line)
    return [
        {name: None if name in VARYING else value for name, value in line.items()} for line in kinds.values()
    ]


@cache
def sample_lines():
    """One line of each kind, by where it comes from."""
    with tempfile.TemporaryDirectory() as scratch:
        home = shutil.copytree(MATCH.parent / "home", Path(scratch, "home"))
        commands = {
            "replay": ("replay", MATCH),
            "replay of a claim": ("replay", MATCH.with_name("claimed.salt")),
            "replay of a tempest": ("replay", GOLDEN / "release-1.1.0" / "seeded-tempest.salt"),
            "verify": ("verify", MATCH),
            "matches": ("matches",),
            "whoami": ("whoami",),
            "simulate": ("simulate", "--games", 1, "--bots", "random"),
            "tournament status": ("tournament", "status", GOLDEN / "tournament"),
            "tournament standings": ("tournament", "standings", GOLDEN / "tournament"),
        }
        found = {name: json_lines(run(*words, "--json", home=home)) for name, words in commands.items()}
    found |= {"a table": _live_lines(), "an evening": _evening_lines()}
    return {name: _first_of_each_kind(lines) for name, lines in found.items()}


def games(rules, players):
    """What some seeds deal and score, as `simulate` prints it."""
    played = [
        play_game(rules, (level,) * players, seed)
        for level, count in (("random", 10), ("steady", 1))
        for seed in range(1, count + 1)
    ]
    return [
        {field: getattr(game, field) for field in ("seed", "hash", "scores", "winners", "points")}
        for game in played
    ]


def _store_a_networked_match(folder):
    """The data folders of a host with a bot and of a guest, who have adjourned a sealed match with clocks."""
    reach = ("--relay", "127.0.0.1:9", "--advertise", "127.0.0.2:0")
    table = ("--players", 3, "--fill", 1, "--rules", "merchant", "--clock", "60+15")
    with closing(Players(folder)) as players:
        host, invite = players.host("Ada", *table, *reach)
        both = (players.join("Bo", invite), host)
        for process in both:
            process.wait_for("turn_began")
            process.type("say Until tomorrow", "adjourn")
        assert [process.wait() for process in both] == [0, 0]
    for lock in folder.glob("*/secrets/*.lock"):
        lock.unlink()
    return invite


def _write(path, table):
    """A line for each entry, so that the file can be read and compared."""
    rows = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in table.items())
    path.write_text("{\n" + ",\n".join(rows) + "\n}\n")


def main():
    folder = GOLDEN / f"interface-{RELEASE}"
    if folder.exists():
        sys.exit(f"{folder} exists. Golden files are made once for a release.")
    folder.mkdir()
    _write(folder / "names.json", public_names())
    _write(folder / "lines.json", sample_lines())
    _write(folder / "games.json", {f"{rules} {n}": games(rules, n) for rules, n in NEW_TABLES})
    _write(folder / "invite.json", _store_a_networked_match(folder / "homes"))


if __name__ == "__main__":
    main()
