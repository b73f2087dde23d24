"""The rule sets. Once released, one never changes: a changed rule is a new rule set."""

import copyreg
from functools import partial

from msgspec.structs import replace

from engine.content.loading import CARD_FILES, read_bundled
from engine.events import DeckRanShort, Sailed, Stopped
from engine.steps import RuleSet
from engine.trading import scoring
from engine.trading.cargo import StowCargo
from engine.trading.main_phase import TradeAndPlay
from engine.trading.maritime_power import EnforcePower
from engine.trading.markers import CollectDues
from engine.trading.sailing import SetSail, exact_length
from engine.trading.setup import HideVenice, LayMarkers, PlaceShips, ShuffleAndDeal
from engine.voyage import scoring as voyage_scoring
from engine.voyage.corsairs import LaunchCorsairs, MoveCorsairs
from engine.voyage.effects import pay_for_missing_pirates
from engine.voyage.fair_play import payment_obstacle
from engine.voyage.firing import FIRE
from engine.voyage.landfall import after_stopping
from engine.voyage.moving import MOVE
from engine.voyage.piles import AgeDisplays, TopUpDisplays
from engine.voyage.port import PORT_ACTIONS
from engine.voyage.setup import CutDeck, FitOutShips, StackPiles
from engine.voyage.steering import after_sailing, sail_lengths
from engine.voyage.stories import Deed
from engine.voyage.upkeep import NightAtSea, PlayerPhase

_DEAL = (LayMarkers(), PlaceShips(), ShuffleAndDeal())
_TRADE = (CollectDues(), EnforcePower(), TradeAndPlay())
_SAIL = (SetSail(), StowCargo())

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
    set_up=(*_DEAL, CutDeck(), HideVenice(), FitOutShips(), StackPiles(), TopUpDisplays(), LaunchCorsairs()),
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

RULE_SETS = {rules.name: rules for rules in (VOYAGE, MERCHANT)}
RULE_SET_NAMES = tuple(RULE_SETS)


def _rule_set_named(name: str) -> RuleSet:
    return RULE_SETS[name]


# Its functions cannot be pickled, so a rule set goes to another process by its name.
copyreg.pickle(RuleSet, lambda rules: (_rule_set_named, (rules.name,)))
