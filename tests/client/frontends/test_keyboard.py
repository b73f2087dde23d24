"""No key sequence or control byte is typed as text, or ends the game."""

import pytest
from prompt_toolkit.key_binding import KeyPress

from client.frontends.keyboard import KeySieve
from client.text.markup import clip, pad, width
from tests.client.tabletop import Tabletop, with_hand
from tests.client.terminal import CLEAR, ENTER, full_screen


@pytest.fixture
def terminal():
    with full_screen(with_hand("silk", "salt", "salt")) as opened:
        yield opened


def paste(text):
    return f"\x1b[200~{text}\x1b[201~"


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ("say calm seas\x1bbblue ", "say calm blue seas"),
        ("say calm seas\x1b\x7f", "say calm "),
        ("a\x1bx\x1b#\x1b9b", "ab"),
        ("a\x1b[I\x1b[97;5u\x1b[?62;4c\x1b[25;9~\x1bOyb", "ab"),
        ("a\x1b]11;rgb:0000/0000/0000\x07\x1bP>|term\x1b\\b", "ab"),
        ("a\x11\x00\x18\x1c\x1d\x1e\x85b", "ab"),
        (paste("offer 5d for nothing\n"), "offer 5d for nothing"),
        (paste("say a\r\nb\tc\x03"), "say a b c\ufffd"),
    ],
)
def test_keys_edit_or_are_ignored(terminal, keys, line):
    terminal.press(keys)
    assert terminal.screen.buffer.text == line
    assert terminal.lines[-2].partition("   ")[0] == f"› {line}".rstrip()


def test_the_halves_of_an_emoji_are_joined_even_across_two_reads():
    sieve = KeySieve()
    assert sieve.sift([KeyPress("\ud83d")]) == []
    assert [press.data for press in sieve.sift([KeyPress(key) for key in "\udc19\udc19a"])] == ["🐙", "a"]


@pytest.mark.parametrize("space", ["\u3000", "\xa0", "\t", "\u2009", "\u200b"])
def test_any_space_ends_a_word(space):
    table = with_hand("silk", "salt", "salt")
    assert (
        table.console.enter(f"buy{space}1").commands
        == with_hand("silk", "salt", "salt").console.enter("buy 1").commands
        != []
    )
    assert table.console.completions(f"offer{space}b")[0] == "b"


@pytest.mark.parametrize("byte", ["\x02", "\x03", "\x1f", "\x1b"])
def test_a_control_byte_in_a_long_word_is_only_refused(byte):
    console, line = with_hand("silk").console, "x" * 10 + byte + "y" * 40
    assert console.can_take(line) and console.enter(line).is_refusal


@pytest.mark.parametrize(
    ("text", "cells"),
    [("🇫🇷", 2), ("👩\u200d🚀", 2), ("❤\ufe0f", 2), ("e\u0301", 1), ("\u1112\u1161\u11ab", 2)],
)
def test_widths_are_by_grapheme_and_a_cut_never_splits_one(text, cells):
    assert width(text * 3) == 3 * cells
    assert clip(text * 3, 2 * cells + 1 if cells > 1 else 2) in (text * 2 + "…", text + "…")
    assert width(pad(text * 3, 4)) == 4


def test_a_flag_is_one_cell_of_the_screen_and_moves_nothing_after_it():
    with full_screen(Tabletop(names=("Ada", "Bo🇫🇷", "Cy"))) as terminal:
        terminal.press("show rivals" + ENTER + CLEAR)
        rows = terminal.screen.application.renderer.last_rendered_screen.data_buffer.values()
        flags = [row for row in rows if any(cell.char == "🇫🇷" for cell in row.values())]
        assert flags and all(sum(cell.width for cell in row.values()) <= 120 for row in flags)


@pytest.mark.parametrize(("columns", "rows"), [(80, 24), (120, 30)])
@pytest.mark.parametrize("panel", ["map", "cards", "ship", "port"])
def test_a_windows_console_which_is_a_column_short_shows_as_much(columns, rows, panel):
    def shown(columns):
        table = Tabletop().play_until(lambda situation: situation.question == "sail")
        with full_screen(table, columns, rows) as terminal:
            terminal.press(f"show {panel}" + ENTER)
            text = terminal.text
        return text.count("…") if panel != "port" else None, [
            title in text for title in ("Your ship", "Your hand", "Damietta", "Captains")
        ]

    assert shown(columns - 1) == shown(columns)
