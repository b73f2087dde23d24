"""The screen, character for character. `UPDATE_SNAPSHOTS=1 pytest tests/client/frontends` redraws these.

They are played by random bots, with a copy of the content, so that neither a stronger bot nor a rebalance
changes them. Redrawing takes a fresh copy.
"""

import os
import zipfile
from functools import cache
from pathlib import Path

import pytest

from client.console.advice import next_step
from client.console.console import Console
from client.frontend import Arrival, LobbyScene, Person, Said
from engine.content.loading import bundled_files, load_content
from tests.client.tabletop import NAMES, WIDE_NAMES, Tabletop
from tests.client.terminal import ENTER, full_screen

SNAPSHOTS = Path(__file__).parent / "snapshots"
IS_UPDATING = bool(os.environ.get("UPDATE_SNAPSHOTS"))
SIZES = pytest.mark.parametrize(("columns", "rows"), [(79, 24), (119, 30)])


@cache
def pinned_content():
    if IS_UPDATING:
        with zipfile.ZipFile(SNAPSHOTS / "content.zip", "w") as archive:
            for name, text in bundled_files():
                archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    with zipfile.ZipFile(SNAPSHOTS / "content.zip") as archive:
        return load_content(tuple((name, archive.read(name).decode()) for name in archive.namelist()))


def compare(name, pictures):
    path = SNAPSHOTS / f"{name}.txt"
    drawn = "".join(f"==== {title}\n{picture}\n" for title, picture in pictures.items())
    if IS_UPDATING:
        path.write_text(drawn, "utf-8")
    assert drawn == path.read_text("utf-8")


@SIZES
def test_each_panel_late_in_a_voyage_for_five(columns, rows):
    table = Tabletop(names=WIDE_NAMES, seed=2, content=pinned_content())
    table.play_until(lambda situation: len(situation.state.deck) < 45 and situation.question == "sail")
    with full_screen(table, columns, rows) as terminal:
        pictures = {"sailing": terminal.text}
        for line in (
            "show cards",
            "show ship",
            "show port",
            "show rivals",
            "show @2",
            "show log",
            "score",
            "help",
        ):
            terminal.press(line + ENTER)
            pictures[line] = terminal.text
    compare(f"voyage-{columns}x{rows}", pictures)


@SIZES
def test_a_merchant_game_from_a_preview_to_the_score_sheet(columns, rows):
    table = Tabletop("merchant", NAMES[:3], content=pinned_content())
    table.play_until(lambda situation: situation.question == "trade")
    with full_screen(table, columns, rows) as terminal:
        terminal.press(next_step(table.situation))
        pictures = {"preview": terminal.text}
    table.play_until(lambda situation: situation.has_ended)
    with full_screen(table, columns, rows) as terminal:
        pictures["end"] = terminal.text
    compare(f"merchant-{columns}x{rows}", pictures)


@SIZES
def test_the_lobby(columns, rows):
    people = (Person("Anna"), Person(WIDE_NAMES[0], link="online"), Person("Gull", is_bot=True))
    scene = LobbyScene(
        "voyage",
        "sealed",
        4,
        people,
        0,
        True,
        "abcdefgh" * 13,
        "stuvwxyz" * 13,
        ("Only this machine can join.",),
        (Arrival("Emre", "amber tide"),),
    )
    table = Tabletop()
    table.console = Console()
    with full_screen(table, columns, rows) as terminal:
        terminal.screen.update(scene, [Said(WIDE_NAMES[0], "こんにちは")])
        compare(f"lobby-{columns}x{rows}", {"host": terminal.text})
