import pytest
from click.testing import CliRunner

from client.commands.rules import command
from engine.content.loading import bundled_content
from tests.client.pictures import PLAYERS_PAGES, rules_page


def test_the_book_names_every_card_within_eighty_columns():
    content, book = bundled_content(), CliRunner().invoke(command).output
    piles = (content.goods, content.sailors, content.upgrades, content.treasures, content.passengers)
    piles += (content.stories, content.corsairs, content.expeditions)
    names = [name for pile in piles for name in pile]
    names += [card.name for card in (*content.markers.values(), *content.discoveries)]
    assert [name for name in names if name not in book] == []
    assert max(map(len, book.splitlines())) <= 80


@pytest.mark.parametrize(
    ("topic", "expected"),
    [
        ("strain", "exhausted"),
        ("Chart Room", "Clue"),
        ("big deal", "one more"),
        ("mark", "Compass"),
        ("offer", "GIVE"),
    ],
)
def test_a_topic_a_card_or_a_command_can_be_looked_up(topic, expected):
    assert expected in CliRunner().invoke(command, topic.split()).output


def test_an_unknown_topic_gets_a_suggestion():
    result = CliRunner().invoke(command, ["corsiars"])
    assert result.exit_code == 2
    assert "Did you mean `corsairs`" in result.output


def test_the_manuals_rules_are_current():
    assert (PLAYERS_PAGES / "rules.md").read_text("utf-8") == rules_page(), (
        "run: python -m tests.client.pictures"
    )
