from collections import Counter

import pytest

from engine import events
from engine.bots.expert.imagine import imagine
from engine.outcome import scores
from engine.review.history import take_decision
from engine.review.judging import find_mistake, judge
from engine.review.ledger import ledgers
from engine.rule_sets import RULE_SETS
from engine.seed_stream import SeedStream
from tests.engine.review.games import mistakes, recorded


@pytest.mark.parametrize("games", [8, pytest.param(1000, marks=pytest.mark.long)])
@pytest.mark.parametrize("rules", RULE_SETS)
def test_ledgers_add_up_to_the_scores(rules, games):
    for seed in range(games):
        history, _ = recorded(rules, ["steady", "random", "random", "random", "random"][: 2 + seed % 4], seed)
        assert [sum(book.values()) for book in ledgers(history)] == scores(history.end), seed


def test_a_ledger_names_the_true_sources():
    history, _ = recorded("voyage", ["hunter", "steady"], 1)
    content, book = history.end.content, ledgers(history)[0]
    mine = [event for event in history.events if getattr(event, "seat", None) == 0]
    sunk = [content.corsairs[each.corsair] for each in mine if isinstance(each, events.Sank)]
    assert book["bounties"] == sum(corsair.bounty["ducati"] for corsair in sunk) > 0
    assert book["purchases"] == -sum(each.price for each in mine if isinstance(each, events.Bought)) < 0
    assert book["start"] == 11 and book["fares"] > 0 > book["refits"]


@pytest.mark.long
def test_a_planted_blunder_comes_first_and_the_experts_own_play_draws_little():
    for seed in range(2):
        history, blunder = recorded("voyage", ["expert", "steady"], seed, 1 + seed)
        first, *others = mistakes(history)
        assert first.moment is blunder and len(others) <= 2


def test_a_verdict_is_the_same_whatever_a_rival_holds_and_whatever_comes_next():
    _, blunder = recorded("voyage", ["steady"] * 3, 1, 4)
    dealers = [imagine(blunder.before, SeedStream.numbered(seed)) for seed in (1, 2)]
    assert dealers[0].known[1] != dealers[1].known[1]
    state = blunder.before.state
    verdicts = [judge(take_decision(each.view(state, 0), blunder.action, each)).mistake for each in dealers]
    assert verdicts[0] == verdicts[1] == find_mistake(blunder.before, blunder.action) is not None


def test_a_shot_is_judged_alike_whether_it_hits_or_misses_and_the_rest_is_luck():
    history, _ = recorded("voyage", ["hunter"] * 2, 1)
    shot = next(m for m in history.moments if any(isinstance(event, events.Sank) for event in m.events))
    verdicts = {}
    for seed in range(20):
        moment = take_decision(shot.before, shot.action, imagine(shot.before, SeedStream.numbered(seed)))
        verdicts.setdefault(any(isinstance(event, events.Sank) for event in moment.events), moment)
    hit, miss = judge(verdicts[True]), judge(verdicts[False])
    assert hit.mistake == miss.mistake and hit.luck > miss.luck


def test_each_style_shows():
    deeds = Counter()
    for seed in range(9):
        styles = ["trader", "hunter", "explorer"]
        for event in recorded("voyage", styles, seed)[0].events:
            deeds[type(event), styles[event.seat] if hasattr(event, "seat") else None] += 1
    for kind, style in ((events.Delivered, "trader"), (events.Sank, "hunter"), (events.Explored, "explorer")):
        assert max(styles, key=lambda each, kind=kind: deeds[kind, each]) == style
