"""The Port actions. Each ends in `with SAILOR`, or else goes to the sailor best suited."""

from collections.abc import Callable, Iterable
from typing import Any

from client.console.verbs.crew import read_sailor, sailor_word
from client.console.verbs.verb import Moves, Verb, move
from client.situation import Situation
from client.text import nouns
from client.text.markup import typed
from client.text.words import Unfinished, Words, by_keyword, keyword, matches
from engine.actions import Ferry, Hire, Listen, PortAction, Refit, Sell, Study
from engine.content.catalogue import Content
from engine.content.schema import Trait
from engine.refusals import Reason, Refusal
from engine.shipboard.artillery import GUN_SLOTS
from engine.shipboard.crew import member_at
from engine.shipboard.layout import SLOTS, spaces
from engine.shipboard.passengers import free_berths
from engine.shipboard.upgrades import slots_for
from engine.state import CrewMember, PileId
from engine.tuples import replaced

_PORT_TRAITS = ("haggler", "scholar")


def _best_sailor(situation: Situation, trait: Trait | None) -> str:
    """One with the Trait; else one whose own Trait, or whose rest, would not be wasted by the Fatigue."""

    def merit(member: CrewMember) -> tuple[int, ...]:
        traits = situation.content.sailors[member.name].traits
        return not member.fatigued, trait in traits, -member.strain, set(traits).isdisjoint(_PORT_TRAITS)

    return max(situation.me.board.crew, key=merit).name


def _on_display(situation: Situation, pile: PileId, among: Iterable[str]) -> dict[str, str]:
    return by_keyword(name for name in situation.state.piles[pile].display if name in among)


def errand_to_buy(situation: Situation, ware: str) -> str | None:
    """The verb that is meant by `buy` and the name of an Upgrade or a recruit on display."""
    for verb, pile in (("refit", PileId.UPGRADES), ("hire", PileId.RECRUITS)):
        display = situation.state.piles[pile].display if situation.state.rules.has_ship_board else ()
        if keyword(ware) and matches(keyword(ware), by_keyword(display)):
            return verb
    return None


def errand_for(content: Content, ware: str) -> str:
    """The line that gets a card from a Port's display."""
    if ware in content.recruits:
        return f"hire {sailor_word(ware)}"
    verb = "refit" if ware in content.upgrades else "ferry" if ware in content.passengers else "listen"
    return f"{verb} {keyword(ware)}"


def _best_slot(situation: Situation, upgrade: str) -> str:
    content, board = situation.content, situation.me.board
    slots = slots_for(content, board, upgrade)
    if upgrade in content.guns:
        empty: list[str] = [slot for slot, gun in zip(GUN_SLOTS, board.guns, strict=True) if gun is None]
        return max(slots, key=lambda slot: slot in empty)
    if None not in board.slots:
        example = typed(f"refit {keyword(upgrade)} {(slots or SLOTS)[-1]}")
        raise Unfinished(f"All six slots are full. Name the one to give up, as in {example}.")

    def merit(slot: str) -> tuple[int, int]:
        # Joining two circles gains a space. Otherwise keep clear of the Cabins, which may yet be joined.
        return len(spaces(content, replaced(board.slots, SLOTS.index(slot), upgrade))), int(slot)

    return max(slots, key=merit)


def _read_refit(situation: Situation, words: Words, sailor: str) -> Refit:
    upgrade = words.take(_on_display(situation, PileId.UPGRADES, situation.content.upgrades), "Upgrade")
    words.skip("slot")
    slots = {slot: slot for slot in (*SLOTS, *GUN_SLOTS)} | {"bow": "ends", "stern": "ends"}
    fitting = slots_for(situation.content, situation.me.board, upgrade)
    slot = words.take(slots, "slot", fitting) if words else _best_slot(situation, upgrade)
    return Refit(sailor, upgrade, slot)


def _say_refit(action: Refit) -> list[str]:
    return [keyword(action.upgrade), f"{keyword(action.upgrade)} {action.slot.replace('ends', 'bow')}"]


def _read_hire(situation: Situation, words: Words, sailor: str) -> Hire:
    recruits = _on_display(situation, PileId.RECRUITS, situation.content.recruits)
    return Hire(sailor, words.take(recruits, "recruit"))


def _read_sell(situation: Situation, words: Words, sailor: str) -> Sell:
    hold = situation.me.board.hold
    if words.skip("all") or not words:
        return Sell(sailor, tuple(sorted(hold)))
    lot = []
    while words:
        lot.append(words.take(by_keyword(hold), "Treasure"))
    return Sell(sailor, tuple(sorted(lot)))


def _read_ferry(situation: Situation, words: Words, sailor: str) -> Ferry:
    board = situation.me.board
    passenger = words.take(_on_display(situation, PileId.DENIZENS, situation.content.passengers), "Passenger")
    berths = free_berths(situation.content, board)
    if not berths:
        raise Refusal(Reason.NO_BERTH)
    if words:
        return Ferry(sailor, passenger, words.take({berth: berth for berth in berths}, "berth"))
    return Ferry(sailor, passenger, max(berths, key=lambda berth: member_at(board, berth) is None))


def _read_listen(situation: Situation, words: Words, sailor: str) -> Listen:
    stories = _on_display(situation, PileId.DENIZENS, situation.content.stories)
    return Listen(sailor, words.take(stories, "Story"))


def _port_verb(
    kind: type[PortAction],
    usage: str,
    summary: str,
    read: Callable[[Situation, Words, str], PortAction],
    say: Callable[[Any], list[str]],
    trait: Trait | None = None,
    invitation: Callable[[Situation], str] | None = None,
) -> Verb:
    name = kind.__name__.lower()

    def read_with_sailor(situation: Situation, words: Words) -> Moves:
        if not situation.state.in_port:
            raise Refusal(Reason.NOT_IN_PORT)
        sailor = _best_sailor(situation, trait)
        if "with" in words.left:
            split = words.left.index("with")
            sailor = read_sailor(situation, Words(" ".join(words.left[split + 1 :])))
            del words.left[split:]
        return move(read(situation, words, sailor))

    def say_with_sailor(situation: Situation, action: PortAction) -> list[str]:
        return [*say(action), *(f"{way} with {sailor_word(action.sailor)}".strip() for way in say(action))]

    def invite(situation: Situation) -> str:
        wares = ", ".join(dict.fromkeys(say(action)[0] for action in situation.legal(kind)))
        return f"{typed(name)} {invitation(situation) if invitation else wares}"

    return Verb(
        name,
        f"{usage} [with SAILOR]".strip(),
        summary,
        read_with_sailor,
        questions=("stow",),
        kind=kind,
        say=say_with_sailor,
        invitation=invite,
        panel="port",
        needs_ship=True,
    )


PORT_VERBS = (
    _port_verb(
        Study,
        "",
        "At the University, pay Clues for a step on the Discovery Track.",
        lambda situation, words, sailor: Study(sailor),
        lambda action: [""],
        "scholar",
        lambda situation: situation.content.discoveries[situation.me.board.discovery].name,
    ),
    _port_verb(
        Sell,
        "[TREASURE...]",
        "At the Bazaar, sell these Treasures, or all of them.",
        _read_sell,
        lambda action: ["all", " ".join(map(keyword, action.treasures))],
        "haggler",
        lambda situation: f"your {nouns.count(len(situation.me.board.hold), 'Treasure')}",
    ),
    _port_verb(
        Refit,
        "UPGRADE [SLOT]",
        "At the Shipyard, buy an Improvement or a gun.",
        _read_refit,
        _say_refit,
        "haggler",
    ),
    _port_verb(
        Hire,
        "RECRUIT",
        "At the Tavern, hire a sailor.",
        _read_hire,
        lambda action: [sailor_word(action.recruit)],
        "haggler",
    ),
    _port_verb(
        Ferry,
        "PASSENGER [BERTH]",
        "At the Quay, take a Passenger aboard.",
        _read_ferry,
        lambda action: [keyword(action.passenger), f"{keyword(action.passenger)} {action.berth}"],
    ),
    _port_verb(Listen, "STORY", "At the Quay, take up a Story.", _read_listen, lambda a: [keyword(a.story)]),
)
