"""Formats can grow, and a file gets one verdict wherever it is checked."""

import sys
import unicodedata
from itertools import product

import pytest
from msgspec.structs import replace

from client.commands.shared.verdicts import verdict_text
from engine.actions import Decline, Offer
from engine.content.loading import bundled_files
from engine.game import question
from engine.rule_sets import MERCHANT, RULE_SETS, rule_set
from engine.variants import SEAS, Variant
from protocol.encoding import encode
from protocol.errors import FormatTooNew, Malformed
from protocol.files.false_goods import FalseGood
from protocol.files.match_file import pack_opening
from protocol.files.released_content import release_of
from protocol.files.verification import verify
from protocol.history.genesis import Terms, read_genesis
from protocol.text import check_stored_name, clean_name
from tests.protocol.tables import Table, credentials_for, short_content, signed_genesis

TERMS = Terms("merchant", "seeded", 1)


def opening(*names, content=None, terms=TERMS):
    seats = [replace(each, name=name) for each, name in zip(credentials_for(2), names, strict=True)]
    return pack_opening(signed_genesis(seats, terms, content=content))


@pytest.fixture
def later_release(monkeypatch):
    """As if another format had come, with one rule set that needs it."""
    for module in ("history.genesis", "files.match_file"):
        monkeypatch.setattr(f"protocol.{module}.MATCH_FORMAT", 99)
    monkeypatch.setitem(RULE_SETS, "later", replace(MERCHANT, name="later", match_format=99))


def test_a_later_release_reads_both_formats_and_writes_the_lowest(later_release, monkeypatch):
    plain, later = opening("Ada", "Bo"), opening("Ada", "Bo", terms=Terms("later", "seeded", 1))
    assert [verify(data).genesis.format for data in (plain, later)] == [1, 99]
    monkeypatch.undo()
    assert verify(plain).status == "unfinished"
    with pytest.raises(FormatTooNew, match=r"format 99.*up to format 2"):
        verify(later)


def test_a_later_genesis_is_known_by_its_number_whatever_its_shape():
    with pytest.raises(FormatTooNew, match=r"9\.9"):
        read_genesis(encode((7, "9.9", "a shape to come")))
    with pytest.raises(Malformed):
        read_genesis(encode((0, "9.9")))


@pytest.mark.parametrize("name", ["\U0001fa77", "Ada\U00013439", "\U0001e4d0\U0001e4ec", "Zoe\u0308"])
def test_a_stored_name_needs_no_unicode_table(name, monkeypatch):
    data = opening(name, "Bo")
    monkeypatch.setattr("protocol.text.unicodedata", None)
    assert verify(data).status == "unfinished"


@pytest.mark.parametrize("name", ["", " Ada", "A  da", "a\x1b[2J", "a\u202eb", "a\nb", "x" * 25, "bO"])
def test_a_stored_name_still_cannot_act_or_repeat(name):
    assert verify(opening(name, "Bo")).status == "invalid"


def test_whatever_can_be_typed_as_a_name_can_be_stored():
    assert clean_name("\U0001fa77") == "\U0001fa77"
    for character in map(chr, range(sys.maxunicode + 1)):
        if unicodedata.category(character) not in ("Cc", "Cf", "Cs", "Zl", "Zp"):
            check_stored_name(f"a{character}b")


def test_content_is_read_alike_on_every_python():
    """The escape is TOML 1.1, which only the newest `tomllib` takes."""
    files = tuple((name, text.replace('"silk"', '"\\x73ilk"')) for name, text in bundled_files())
    assert files != bundled_files()
    assert verify(opening("Ada", "Bo", content=files)).status == "unfinished"


def test_a_verdict_says_whether_the_content_is_a_releases():
    variants = (rule_set(Variant(*each).name) for each in product(RULE_SETS, ("", *SEAS), (False, True)))
    assert all(release_of(rules.content()) for rules in variants if rules)
    plain, changed = verify(opening("Ada", "Bo")), verify(opening("Ada", "Bo", content=short_content()))
    assert (plain.content_release, changed.content_release) == ("1.0.0", None)
    assert "release 1.0.0" in verdict_text("f", plain)
    assert "modified" in verdict_text("f", changed)


@pytest.mark.parametrize("deck", ["seeded", "sealed"])
def test_a_false_good_in_a_declined_offer_is_reported_and_the_result_stands(deck):
    table = Table(2, deck=deck, content=short_content())
    table.play(until=lambda match: match.lockstep.kind == "decision" and question(match.state) == "trade")
    liar, position = table.match.state.active, table.match.page.position
    view = table.peers[liar].replica.view(liar)
    handle = view.me.hand[0]
    shown = view.card(handle).good
    named = next(good for good in view.state.content.goods if good != shown)
    table.broadcast(table.forge(liar, "action", encode(Offer(1 - liar, ((handle, named),)))))
    table.peers[1 - liar].replica.act(1 - liar, Decline())
    verdict = table.play().peers[1 - liar].verdict()
    assert (verdict.status, verdict.cheats, verdict.is_audited) == ("finished", (), True)
    assert verdict.false_goods == (FalseGood(liar, position, named, shown),)
    assert f"named a false good: {named} for a {shown} card" in verdict_text("f", verdict)
