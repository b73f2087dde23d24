"""Content arrives in strangers' match files: it is refused with its cause, or it plays to the end."""

import re
import tomllib

import pytest

from engine.content.loading import bundled_files, load_content
from engine.content.schema import ContentError
from engine.facts import state_hash
from engine.game import new_game
from engine.outcome import winners
from engine.rule_sets import MERCHANT, TEMPEST, VOYAGE
from engine.seed_stream import SeedStream
from tests.engine.invariants import goods_are_conserved, ships_are_sound
from tests.engine.random_games import pick, random_game

EXTRA_CARD = '{ good = "salt", power = 3, icons = ["ducati", "ship"] },\n'


def edited(name, pattern, replacement, count=1):
    files = dict(bundled_files())
    files[name], changes = re.subn(pattern, replacement, files[name], count=count)
    assert changes
    return tuple(files.items())


def with_entry(name, table, entry):
    return edited(name, rf"(?m)^{table} = \[\n", rf"\g<0>{entry}")


def with_improvement(terms):
    return with_entry("upgrades.toml", "improvements", f'{{ name = "Odd", price = 1, copies = 9, {terms} }},')


def with_corsair(raid):
    return with_entry(
        "corsairs.toml", "corsairs", f'{{ name = "Odd", hull = 1, bounty = {{}}, raid = {{ {raid} }} }},'
    )


def with_file(name, text):
    return (*bundled_files(), (name, text))


def without_file(name):
    return tuple(entry for entry in bundled_files() if entry[0] != name)


BAD_CONTENT = {
    "crew.toml: .*line": edited("crew.toml", "recruits =", "recruits"),
    "missing required field `corsairs`": without_file("corsairs.toml"),
    "unknown field `dragons`": with_file("more.toml", "dragons = 1"),
    "more.toml: corsairs is in another file too": with_file("more.toml", "corsairs = []"),
    "no name for a content file": with_file("../more.toml", ""),
    "longer than 131072": with_file("more.toml", "#\n" * 70_000),
    "more.toml: line 2 is over 400": with_file("more.toml", "\n" + "a." * 30_000 + "a = 1"),
    "more.toml: .*(recursion|nested)": with_file("more.toml", "a = " + "[\n" * 5000),
    r"<= 6.*cards\[0\].power": edited("goods.toml", r"power = \d", "power = 7"),
    r"regex.*deckhands\[0\].name": edited("crew.toml", 'name = "', r'name = "\\u001b'),
    "Invalid enum value 'luck'": with_corsair("luck = 1"),
    "unknown good gold": edited("goods.toml", r'good = "\w+"', 'good = "gold"'),
    "one icon twice": edited("goods.toml", r"icons = \[.*?\]", 'icons = ["ship", "ship"]'),
    "too few cards name a harbor": edited("goods.toml", r', harbor = "\w+"', "", count=0),
    "more than 300 Goods cards": with_entry("goods.toml", "cards", EXTRA_CARD * 300),
    "two entries are named Twin": edited("crew.toml", r'name = "\w+"', 'name = "Twin"', count=2),
    "each kind of marker": edited("markers.toml", 'kind = "deal"', 'kind = "fight"'),
    "too few markers": edited("markers.toml", r"copies = \d+", "copies = 1", count=0),
    "too few Deckhands": edited("constants.toml", "start_crew = 2", "start_crew = 12"),
    "more than max_crew": edited("constants.toml", "max_crew = 4", "max_crew = 1"),
    "seat table lacks 2 players": edited("constants.toml", "players = 2", "players = 6"),
    "Hold could take more than 12": with_improvement("hold = 2"),
    "two Upgrades start in one slot": with_improvement("start = 1"),
    "Odd has both a watch and an effect": with_improvement('watch = "keen", effect = { clues = 1 }'),
    "Odd explores off isles": with_improvement("effect = { explore = 1 }"),
    "Odd must explore exactly once": with_improvement('effect = { explore = 0 }, where = ["isle"]'),
    "Odd cannot have the effect strain": with_corsair("strain = 1"),
    "Odd cannot take clues away": with_corsair("clues = -1"),
    "cannot have the effect explore": edited("expeditions.toml", r"prize = \{", "prize = { explore = 1,"),
    "voyage map lacks Atlantis": edited("denizens.toml", r'harbor = "\w+"', 'harbor = "Atlantis"'),
    "no region of the voyage map": edited("treasures.toml", r'region = "\w+"', 'region = "Moon"'),
    "map-voyage.toml: Moon is not the neighbour": edited(
        "map-voyage.toml", r'routes = \["', r'\g<0>Moon", "'
    ),
    "share a name or a spot": edited("map-voyage.toml", "x = 1, y = 0", "x = 0, y = 0"),
    "stuck at Rock": with_entry(
        "map-voyage.toml", "places", '{ name = "Rock", x = 12, y = 12, kind = "isle", routes = [] },'
    ),
}


@pytest.mark.parametrize("cause", BAD_CONTENT)
def test_bad_content_is_refused_with_its_cause(cause):
    with pytest.raises(ContentError, match=cause):
        load_content(BAD_CONTENT[cause])


def test_a_complaint_is_short_and_safe_to_print():
    with pytest.raises(ContentError) as caught:
        load_content(with_file("more.toml", '"\\u001b[2J' + "x" * 350 + '" = 1'))
    assert re.fullmatch("[ -~]{1,300}", str(caught.value))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (without_file("map-voyage.toml"), "no map for voyage"),
        (edited("map-voyage.toml", r"regions = \[.*\]", ""), "voyage map has no regions"),
    ],
    ids=["no map", "no regions"],
)
def test_a_game_does_not_start_on_content_that_lacks_what_its_rules_need(files, cause):
    content = load_content(files)
    with pytest.raises(ContentError, match=cause):
        new_game(VOYAGE, content, 2)


def play_out(content, seed):
    for rules in (VOYAGE, MERCHANT):
        transitions = list(random_game(rules, 2 + seed % 4, seed, content=content))
        goods_are_conserved(transitions)
        ships_are_sound(transitions)
        assert winners(transitions[-1].after)
        assert state_hash(transitions[-1].after)


def test_content_with_every_pile_empty_plays_to_the_end():
    emptied = ["corsairs", "treasures", "expeditions", "upgrades", "denizens", "discovery"]
    files = dict(bundled_files())
    for name in emptied:
        files[f"{name}.toml"] = "".join(f"{table} = []\n" for table in tomllib.loads(files[f"{name}.toml"]))
    play_out(load_content(tuple(files.items())), seed=1)


def mutated_content(seed):
    """The bundled content after a dozen edits, each the first random one that still loads."""
    stream, files = SeedStream.numbered(seed, "content"), dict(bundled_files())
    edits = 0
    while edits < 12:
        name = pick(stream, [*files, *["constants.toml"] * 8, *["upgrades.toml"] * 3])
        number = pick(stream, list(re.finditer(r"(?<=[=,] )-?\d+|(?<=\[)\d+", files[name])))
        value = pick(stream, [-20, 0, 0, 0, 1, 1, 6, 12, 12, 20, 100])
        trial = files | {name: f"{files[name][: number.start()]}{value}{files[name][number.end() :]}"}
        try:
            content = load_content(tuple(trial.items()))
        except ContentError:
            continue
        files, edits = trial, edits + 1
    return content


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 16))])
def test_content_with_extreme_numbers_plays_to_the_end(seed):
    play_out(mutated_content(seed), seed)


def test_a_tempest_does_not_start_without_the_storms_numbers():
    with pytest.raises(ContentError, match="Storm"):
        new_game(TEMPEST, load_content(VOYAGE.content()), 2)
