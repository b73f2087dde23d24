"""The rule sets. Once released, one never changes: a changed rule is a new rule set."""

import copyreg
from functools import cache, partial

from msgspec.structs import replace

from engine.content.loading import CARD_FILES, read_bundled
from engine.content.schema import Difficulty
from engine.events import DeckRanShort, Explored, Fired, MarkerTaken, Sailed, Sank, Stopped, Studied
from engine.steps import RuleSet, Steps
from engine.tempest import scoring as table_scoring
from engine.tempest import threats
from engine.tempest.storm import (
    Advance,
    NextRound,
    RaiseStorm,
    after_exploring,
    after_studying,
    after_taking_marker,
)
from engine.trading import scoring
from engine.trading.cargo import StowCargo
from engine.trading.main_phase import TradeAndPlay
from engine.trading.maritime_power import EnforcePower
from engine.trading.markers import CollectDues
from engine.trading.sailing import SetSail, exact_length
from engine.trading.setup import HideVenice, LayMarkers, PlaceShips, ShuffleAndDeal
from engine.variants import RANDOM_SEA, USUAL_DIFFICULTY, Variant
from engine.voyage import scoring as voyage_scoring
from engine.voyage.captains import PickCaptains
from engine.voyage.corsairs import LaunchCorsairs, MoveCorsairs
from engine.voyage.effects import pay_for_missing_pirates
from engine.voyage.fair_play import payment_obstacle
from engine.voyage.firing import FIRE
from engine.voyage.landfall import after_stopping
from engine.voyage.moving import MOVE
from engine.voyage.piles import AgeDisplays, TopUpDisplays
from engine.voyage.port import PORT_ACTIONS
from engine.voyage.random_seas import DrawSea
from engine.voyage.setup import CutDeck, FitOutShips, StackPiles
from engine.voyage.steering import after_sailing, sail_lengths
from engine.voyage.stories import Deed
from engine.voyage.upkeep import NightAtSea, PlayerPhase

_DEAL = (LayMarkers(), PlaceShips(), ShuffleAndDeal())
_TRADE = (CollectDues(), EnforcePower(), TradeAndPlay())
_SAIL = (SetSail(), StowCargo())
_FIT_OUT = (FitOutShips(), StackPiles(), TopUpDisplays())
_POOLED = ("ducati", "cargo", "pirates", "treasures", "strain")

MERCHANT = RuleSet(
    name="merchant",
    summary="a short game of trading alone",
    content=partial(read_bundled, *CARD_FILES, "map-merchant.toml"),
    map="merchant",
    extra_cards=False,
    has_ship_board=False,
    set_up=(*_DEAL, HideVenice()),
    turn=(*_TRADE, *_SAIL),
    between_rounds=(),
    free_actions=(),
    reactions={},
    sail_lengths=exact_length,
    payment_obstacle=lambda state, partner, ducati: None,
    is_over=lambda state, round_ended: not state.deck,
    scorers={
        "ducati": scoring.ducati_points,
        "cargo": scoring.cargo_points,
        "markers": scoring.marker_points,
        "prestige": scoring.prestige_points,
        "pirates": scoring.pirate_points,
    },
)

VOYAGE = replace(
    MERCHANT,
    name="voyage",
    summary="the whole game",
    content=partial(read_bundled, *CARD_FILES, "map-voyage.toml"),
    map="voyage",
    extra_cards=True,
    has_ship_board=True,
    set_up=(*_DEAL, CutDeck(), HideVenice(), *_FIT_OUT, LaunchCorsairs()),
    turn=(PlayerPhase(), *_TRADE, Deed("load"), *_SAIL, NightAtSea()),
    between_rounds=(MoveCorsairs(), LaunchCorsairs(), AgeDisplays()),
    free_actions=(MOVE, FIRE, *PORT_ACTIONS),
    reactions={Sailed: after_sailing, Stopped: after_stopping, DeckRanShort: pay_for_missing_pirates},
    sail_lengths=sail_lengths,
    payment_obstacle=payment_obstacle,
    is_over=lambda state, round_ended: round_ended and not state.deck,
    scorers={
        **MERCHANT.scorers,
        "discovery": voyage_scoring.discovery_points,
        "treasures": voyage_scoring.treasure_points,
        "strain": voyage_scoring.strain_points,
    },
)


def _in_a_storm(difficulty: Difficulty) -> Steps:
    return (RaiseStorm(difficulty), *_DEAL, HideVenice(), *_FIT_OUT, threats.Threaten())


TEMPEST = replace(
    VOYAGE,
    name="tempest",
    summary="all on one side",
    content=partial(read_bundled, *{*CARD_FILES, "storm.toml", "map-voyage.toml"} - {"discovery.toml"}),
    is_cooperative=True,
    set_up=_in_a_storm(USUAL_DIFFICULTY),
    turn=(PlayerPhase(), *_TRADE, threats.RewardFullLoad(), Deed("load"), *_SAIL, NightAtSea(), Advance()),
    between_rounds=(NextRound(), MoveCorsairs(), threats.Threaten(), AgeDisplays()),
    reactions={
        **VOYAGE.reactions,
        Stopped: threats.after_stopping_in_a_storm,
        Studied: after_studying,
        Explored: after_exploring,
        MarkerTaken: after_taking_marker,
        Fired: threats.after_firing,
        Sank: threats.after_sinking,
    },
    hits_allowed=threats.hits_allowed,
    is_over=table_scoring.is_over,
    scorers={
        **{source: table_scoring.pooled(VOYAGE.scorers[source]) for source in _POOLED},
        "discovery": voyage_scoring.discovery_points,
        "victory": table_scoring.victory_points,
    },
    winners=table_scoring.all_or_none,
)

RULE_SETS = {rules.name: rules for rules in (VOYAGE, MERCHANT, TEMPEST)}
RULE_SET_NAMES = tuple(RULE_SETS)


def rule_set(name: str) -> RuleSet | None:
    """One of `RULE_SETS`, or a `Variant` of one."""
    variant = Variant.named(name)
    if name in RULE_SETS or variant is None or variant.base not in RULE_SETS:
        return RULE_SETS.get(name)
    base = RULE_SETS[variant.base]
    return None if variant.obstacle(base) else _varied(base, variant)


def known_rule_set(name: str) -> RuleSet:
    if (rules := rule_set(name)) is None:
        raise KeyError(name)
    return rules


@cache
def _varied(base: RuleSet, variant: Variant) -> RuleSet:
    rules, files = replace(base, name=variant.name), {name for name, _ in base.content()}
    if variant.difficulty:
        rules = replace(rules, set_up=_in_a_storm(variant.difficulty))
    if variant.sea == RANDOM_SEA:
        rules = replace(rules, set_up=(DrawSea(), *rules.set_up))
    elif variant.sea:
        rules, files = (
            replace(rules, map=variant.sea),
            files - {f"map-{base.map}.toml"} | {f"map-{variant.sea}.toml"},
        )
    if variant.has_captains:
        rules, files = (
            replace(rules, turn=(PickCaptains(), *rules.turn), match_format=2),
            files | {"captains.toml"},
        )
    return replace(rules, content=partial(read_bundled, *files))


# Its functions cannot be pickled, so a rule set goes to another process by its name.
copyreg.pickle(RuleSet, lambda rules: (known_rule_set, (rules.name,)))
