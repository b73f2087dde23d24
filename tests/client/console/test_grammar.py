import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from client.console.grammar import find_verb, read, verbs, wording
from client.frontend import Act
from client.text.markup import bare
from engine.actions import Action, Buy, Fire, Hire, MoveSailor, Offer, Play, Refit, Sail, Stow
from engine.game import apply, check
from engine.state import CorsairShip, CrewMember, PileId
from engine.tuples import replaced
from tests.client.tabletop import NAMES, WIDE_NAMES, Tabletop, at_sea, in_port, with_hand


def meaning(table, line):
    return read(table.situation, *find_verb(table.situation, line))


def action(table, line):
    (only,) = meaning(table, line).actions
    return only


def complaint(table, line):
    reply = table.console.enter(line)
    assert reply.is_refusal
    assert not reply.commands
    return reply.messages[0].text


@pytest.mark.parametrize(("rules", "names"), [("voyage", WIDE_NAMES[:3]), ("merchant", NAMES[:2])])
def test_every_legal_move_can_be_worded_typed_and_previewed(rules, names):
    table = Tabletop(rules, names)
    while not table.state.over:
        for legal in table.situation.menu:
            line = wording(table.situation, legal)
            typed = action(table, line)
            assert typed == legal or (isinstance(legal, Play) and set(typed.handles) == set(legal.handles)), (
                line
            )
            assert not table.console.preview(line).is_complaint, line
        table.play(table.bots[0].choose(table.view))


def test_every_kind_of_action_has_a_verb():
    assert {verb.kind for verb in verbs()} - {None} == set(Action.__args__)


def test_following_the_completions_always_ends_in_a_legal_move():
    table = Tabletop(seed=5)
    moves = {verb.name for verb in verbs() if verb.questions} - {"offer", "counter"}
    followed = set()
    while table.state.turn < 14:
        for verb in moves & set(table.console.completions("")[1]):
            line = f"{verb} "
            while options := table.console.completions(line)[1]:
                line += f"{list(options)[-1]} "
            for each in meaning(table, line).actions[:1]:
                check(table.view, each)
            followed.add(verb)
        table.play(table.bots[0].choose(table.view))
    assert followed >= {"play", "buy", "sail", "move", "stow", "decline"}


def test_only_verbs_of_use_are_completed():
    offered = with_hand("silk", "silk", "salt", "wine").console.completions("")[1]
    assert {"play", "buy", "offer", "help"} <= set(offered)
    assert not {"sail", "move", "accept", "start", "drop", "undo"} & set(offered)


def test_case_prefixes_commas_and_goods_all_name_the_same_play():
    table = with_hand("silk", "silk", "salt", "wine", load=2)
    lines = ("play 1 2", "PLAY 1,2", "p 1 and 2", "1 2", "play silk SIL", "ｐｌａｙ １ ２")
    assert len({action(table, line) for line in lines}) == 1


def test_an_offer_reads_like_speech():
    table = with_hand("silk", "silk", "salt", "wine")
    offer = action(table, "offer bo 2 silk for 1 salt 3d")
    assert (offer.to, [good for _, good in offer.gives], offer.wants, offer.ducati) == (
        1,
        ["silk"] * 2,
        ("salt",),
        -3,
    )
    assert action(table, "offer to Bo silk, silk for a salt and 3 ducati") == offer
    assert action(table, "offer 2d for pearl") == Offer(None, (), ("pearls",), 2)
    assert action(table, "offer @3 card 3 for nothing") == Offer(2, ((table.situation.hand[3], "wine"),))


def test_a_name_is_typed_without_its_accents_and_emoji():
    table = Tabletop(names=WIDE_NAMES).play_until(lambda situation: situation.question == "trade")
    assert [action(table, f"offer {name} 1d for nothing").to for name in ("zoe", "ZOË", "wolf", "김민")] == [
        1,
        1,
        2,
        4,
    ]


@pytest.mark.parametrize("name", ["Silk", "7", "for", "the", "@1", "Bo", "🦜"])
def test_a_name_that_could_be_misread_is_typed_as_its_seat(name):
    table = Tabletop(names=("Anna", name, "bo")).play_until(lambda situation: situation.question == "trade")
    offer = Offer(1, ducati=1)
    assert wording(table.situation, offer) == "offer @2 1d for nothing"
    assert action(table, "offer @2 1d for nothing") == offer


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("plya 1 2", "Did you mean `play`?"),
        ("play 1 9", "You have no card 9"),
        ("play 1 1", "named twice"),
        ("play 1", "pick 1 more card"),
        ("play 1 2 3", "Your Load is 2, so you must play exactly that many cards. Try: `play"),
        ("play s", "could be `spice`, `silk` or `salt`"),
        ("offer bo 3 silk for salt", "You hold only 2 silk"),
        ("offer bo silk for slat", "Did you mean `salt`?"),
        ("offer silk for 2", "write `2d` for Ducati"),
        ("offer bo 99d for salt", "more Ducati than the payer has"),
        ("sail corfu", "come after you play your cards. Try: `play"),
        ("buy 9", "only"),
        ("score now", "The form is `score`"),
        ("start", "`start` is of no use now"),
        ("orders", "`help orders` explains it"),
        ("big deal", "`help big-deal` explains it"),
        ("dance", "`help` lists the commands."),
        ("x" * 2000, "at most 1000 characters"),
    ],
)
def test_a_mistake_is_named(line, expected):
    assert expected in complaint(with_hand("silk", "silk", "salt", "wine", load=2), line)


@pytest.mark.parametrize("line", ["what is Local Authority?", "what does local mean", "help with local"])
def test_a_question_opens_help(line):
    assert "Local Authority" in bare("".join(with_hand("silk", "salt").console.enter(line).page(80)))


def test_buying_reads_like_speech():
    table = with_hand("silk", "salt")
    assert action(table, "buy a card") == action(table, "buy") == Buy("deck")


def test_ship_commands_are_explained_away_in_a_merchant_game():
    assert "voyage rules" in complaint(Tabletop("merchant"), "move nico helm")


def test_a_course_can_be_given_by_goal_heading_length_places_or_bearings():
    table = at_sea("Ionian", steps=2, question="sail")
    by_naxos = Sail(("Naxos", "Aegean"))
    assert action(table, "sail aegean").path[-1] == action(table, "aeg").path[-1] == "Aegean"
    for line in ("sail aegean north", "go to naxos, aegean", "sail east north", "sail aegean 2 n"):
        assert action(table, line) == by_naxos
    assert "Narbonne is 6 steps away" in complaint(table, "sail narbonne")


def test_an_unmanned_gun_names_the_rule_and_a_remedy_that_works():
    table = at_sea("Ionian", crew=(CrewMember("Beppe", "helm"), CrewMember("Nico", "below")))
    corsair = next(iter(table.state.content.corsairs))
    table.state.corsairs = (CorsairShip(corsair, "Sidra"),)
    table.show()
    assert complaint(table, "fire stern") == "The Stern is not manned. Try: `move nico stern`"
    table.type("move nico stern")
    assert action(table, "fire") == action(table, "fire stern") == Fire("stern", corsair)


def test_a_shot_at_nothing_says_what_the_guns_cover():
    assert complaint(at_sea("Ionian"), "attack").endswith("cover only Zante (Bow) and Sidra (Stern).")
    assert "in a harbor" in complaint(in_port(), "fire")


def test_an_errand_with_nobody_free_says_so():
    table = in_port(crew=(CrewMember("Beppe", "helm", fatigued=True),))
    assert complaint(table, "study").startswith("No sailor is free")


def test_a_taken_post_says_how_to_free_it():
    table = at_sea("Ionian", crew=(CrewMember("Beppe", "helm"), CrewMember("Nico", "below")))
    assert complaint(table, "move nico to the helm").endswith("Try: `move beppe below`")


def test_explore_and_rest_pick_the_sailor():
    table = at_sea(
        "Zante", crew=(CrewMember("Beppe", "helm", strain=2), CrewMember("Nico", "below", strain=1))
    )
    assert action(table, "explore") == action(table, "move nico dinghy") == MoveSailor("Nico", "4")
    assert action(table, "rest") == MoveSailor("Beppe", "1")


def test_port_actions_go_to_the_best_sailor_and_slot_unless_told():
    table = in_port(crew=(CrewMember("Beppe", "helm"), CrewMember("Tomas", "below")))
    piles = table.state.piles
    for pile, display in ((PileId.UPGRADES, ("Cabins",)), (PileId.RECRUITS, ("Old Bastian",))):
        piles = replaced(piles, pile, replace(piles[pile], display=display))
    table.state.piles = piles
    table.show()
    assert action(table, "buy cabins") == action(table, "refit cab") == Refit("Tomas", "Cabins", "2")
    assert action(table, "refit cabins 6 with beppe") == Refit("Beppe", "Cabins", "6")
    assert (
        action(table, "buy bastian")
        == action(table, "hire old bastian")
        == action(table, "hire bast")
        == Hire("Tomas", "Old Bastian")
    )


def test_stowing_names_the_top_card_and_continues_the_run_beneath():
    table = with_hand("wine", "silk", "salt", "salt", load=3, rules="merchant", top="salt")
    table.type("play wine silk salt")
    table.play_until(lambda situation: situation.question == "stow")
    stow = action(table, "stow silk")
    assert isinstance(stow, Stow)
    assert [table.state.content.cards[number].good for number in stow.cards] == ["salt", "wine", "silk"]


_ARGUMENTS = "1 2 0 99999 -1 for with all bo @2 @9 silk 3d helm north 1-2 ' ² ٣"
_WORDS = [verb.name for verb in verbs()] + _ARGUMENTS.split()
_TABLES = [
    with_hand("silk", "salt", "salt"),
    at_sea("Zante", question="sail"),
    in_port(),
    Tabletop("merchant"),
]


@given(st.lists(st.sampled_from(_WORDS) | st.text(max_size=5), max_size=6).map(" ".join))
def test_no_line_crashes_or_sends_an_illegal_move(line):
    for table in _TABLES:
        table.console.completions(line)
        assert "\x1b" not in bare("".join(table.console.preview(line).lines))
        console = type(table.console)()
        console.update(table.scene(), ())
        for command in console.enter(line).commands:
            if isinstance(command, Act):
                apply(table.state, command.action)
