"""The script of `learn`. A test plays every step of it."""

from msgspec import Struct

from client.console.verbs.verb import Panel
from client.study.positions import Position
from engine.state import CorsairShip, CrewMember, PileId


class Step(Struct, frozen=True):
    text: str
    line: str = ""
    """The move that it waits for, or one as good. With none, it is only read."""
    position: Position | None = None
    """Laid out as the step begins."""
    reveals: tuple[Panel, ...] = ()
    is_free: bool = False
    """Whether any move of the same kind will do."""


class Chapter(Struct, frozen=True):
    name: str
    title: str
    panels: tuple[Panel, ...]
    """What is in sight as it begins."""
    steps: tuple[Step, ...]


_CARDS = Chapter(
    "cards",
    "Cards and Cargo",
    ("cards",),
    (
        Step(
            "Welcome aboard! The richest captain wins, and cards make you rich. Click both silk cards, then "
            "Confirm. No mouse? Move with the arrows, pick with Space, and confirm with Enter.",
            "play 1 2",
            Position(
                rules="merchant",
                cargo=("silk 2 pirate+market",),
                hand=("silk 1 ducati+market", "silk 3 ducati+market", "salt 3 ducati+pirate"),
            ),
        ),
        Step(
            "Their icons paid you and drew cards, and pairs pay more than singles. Now they join your Cargo. "
            "The top card's Load is how many you must play next turn. Pick either for the top, and confirm.",
            "stow 1",
            is_free=True,
        ),
        Step(
            "Three silk in a row are a run, which scores 10 at the end, where three apart would score 3. "
            "Long runs win games. Point at anything on the screen to be told what it is."
        ),
        Step(
            "Another turn. Your top Cargo card's Power, here 3, is the most cards that you may hold as a "
            "turn begins. You hold 4, so pick one to discard. It becomes a Pirate card, and costs 1 Ducat.",
            "discard 4",
            Position(
                rules="merchant",
                cargo=("wine 4 ducati+pirate",),
                hand=(
                    "wine 1 ducati+market",
                    "wine 2 ducati+market",
                    "wine 2 pirate+market",
                    "salt 1 pirate+market",
                ),
            ),
            is_free=True,
        ),
        Step(
            "Your Load is 4, and you hold only 3. Buy a card from the deck: pick the button, and confirm.",
            "buy",
        ),
        Step("That is a turn: keep to your Power, play your Load, and stow what you played in runs."),
    ),
)
_TRADING = Chapter(
    "trading",
    "Trading with rivals",
    ("cards", "rivals"),
    (
        Step(
            "Your Cargo has silk on top, and one more silk would make a fine run. Ask your rival: pick "
            "Offer a trade, then salt to give and silk to want, and confirm.",
            "offer salt for silk",
            Position(
                rules="merchant",
                cargo=("silk 2 pirate+market",),
                hand=("silk 1 ducati+market", "salt 3 ducati+pirate"),
                rival_hand=("silk 3 ducati+market", "wine 2 ducati+market"),
            ),
        ),
        Step(
            "Gull accepts. A rival may also decline, or counter with other terms. Now play both silk.",
            "play 1 3",
        ),
        Step("With the silk in your Cargo, that is a run of three. It scores 10, where two would score 5."),
        Step(
            "Now it is Gull's turn, and Gull makes you an offer. Whoever trades on another's turn gains "
            "Prestige, so trading pays even when the goods are a wash. Accept it.",
            "accept",
            Position(
                rules="merchant",
                cargo=("wine 2 pirate+market",),
                hand=("salt 3 ducati+pirate", "wine 1 ducati+market"),
                rival_hand=("wine 2 ducati+market", "salt 1 pirate+market"),
                rival_offers=("wine", "salt"),
            ),
        ),
        Step(
            "You gained 1 Prestige. The most Prestige pays 6 Ducati, twice in a game: when the Venice card "
            "comes up, halfway through the deck, and again at the end."
        ),
    ),
)
_SEA = Chapter(
    "sea",
    "The sea and your crew",
    ("map", "cards", "rivals"),
    (
        Step(
            "Each Ship icon that you play sails one step, and you have played two. Naples is lit, two steps "
            "from Genoa, and has a marker. Pick it on the chart, and confirm.",
            "sail naples",
            Position(
                cargo=("silk 2 pirate+market",),
                hand=("silk 3 ducati+ship", "silk 1 market+ship"),
                markers={"Naples": "deal", "Valencia": "fight", "Tunis": "terms"},
                crew=(CrewMember("Beppe", "below"), CrewMember("Nico", "below")),
                has_played=True,
            ),
        ),
        Step("You took the marker, Big Deal. Its power lasts until you stop at another harbor."),
        Step(
            "Another day, and one Ship icon. With a sailor at the Helm, each Order steers one step more or "
            "less. The isle of Malta is two steps away, so it costs an Order. Sail there.",
            "sail malta",
            Position(
                cargo=("silk 1 ducati+market",),
                hand=("silk 3 ducati+ship",),
                place="Tunis",
                spare_orders=3,
                crew=(CrewMember("Beppe", "helm"), CrewMember("Nico", "below")),
                has_played=True,
            ),
            ("ship",),
        ),
        Step(
            "Explore the isle, for 1 Order. That brings Clues and, with a good roll, a prize.",
            "explore",
        ),
        Step(
            "This is your ship. Sailors On Deck take Strain when a turn ends at sea, and that costs Ducati. "
            "An Order can save Beppe: pick Move crew, then beppe, then below.",
            "move beppe below",
        ),
        Step("Safe and dry. You get 3 Orders each turn, and can save up to 6. The Cabins cure Strain."),
    ),
)
_WARES: dict[PileId, tuple[str, ...]] = {
    PileId.UPGRADES: ("Culverin", "Chart Room"),
    PileId.RECRUITS: ("Yusuf", "Orsola"),
    PileId.DENIZENS: ("Glassblower", "Half a Map"),
}
_PORTS = Chapter(
    "ports",
    "Ports",
    ("map", "cards", "ship", "rivals"),
    (
        Step(
            "Every harbor is a Port. You carry a Treasure and some Clues, so put in at Valencia.",
            "sail valencia",
            Position(
                cargo=("silk 1 ducati+market",),
                hand=("silk 3 ducati+ship",),
                place="Lion",
                crew=tuple(CrewMember(name, "below") for name in ("Beppe", "Nico", "Tomas", "Idris")),
                clues=2,
                hold=("Gilt Astrolabe",),
                displays=_WARES,
                has_played=True,
            ),
        ),
        Step(
            "Each sailor can run one errand in Port, for no Order. Treasures fetch most in the region that "
            "they name, and this is the West. Sell yours.",
            "sell",
            reveals=("port",),
        ),
        Step("Clues score nothing until they are spent. Study, for a step on the Discovery Track.", "study"),
        Step(
            "Every Port offers this list. Pick a gun or an Improvement to refit your ship.",
            "refit culverin",
            is_free=True,
        ),
        Step(
            "Passengers and Stories are free. A Passenger pays when you reach their harbor, and a Story pays "
            "for deeds. Take the Glassblower aboard.",
            "ferry glassblower",
        ),
        Step("Four sailors ran four errands. You begin a voyage with two, so hire more when you can."),
    ),
)
_GUNS = Chapter(
    "guns",
    "Guns and corsairs",
    ("map", "cards", "ship", "port", "rivals"),
    (
        Step(
            "The corsair Sandfly raids whoever ends a turn at sea beside it, but has a bounty. Your gun "
            "fires ahead or astern. Sail east to Balearic, and it will lie just ahead.",
            "sail balearic",
            Position(
                cargo=("silk 1 ducati+market",),
                hand=("silk 3 ducati+ship",),
                place="Valencia",
                crew=(CrewMember("Beppe", "below"), CrewMember("Nico", "below")),
                corsairs=(CorsairShip("Sandfly", "Tyrrhene"),),
                has_played=True,
            ),
        ),
        Step(
            "A gun needs a sailor. Beppe is a gunner, and adds a die: pick Move crew, then beppe, then bow.",
            "move beppe bow",
        ),
        Step("Fire! A shot costs 1 Order, and each die of 4 or more hits. Two hits sink this one.", "fire"),
        Step(
            "Sunk, and the bounty is yours. These dice were kind: in a voyage they are fair. Guns can also "
            "plunder a rival, a Ducat for each hit. You are ready to sail."
        ),
    ),
)
_STORM = Chapter(
    "storm",
    "The Storm, together",
    ("map", "cards", "ship", "port", "rivals"),
    (
        Step(
            "In a tempest you all win or lose together. Each flood drives the Storm on, and Naples needs "
            "silk. Ask your shipmate: pick Offer a trade, give wine, want silk.",
            "offer wine for silk",
            Position(
                rules="tempest",
                cargo=("salt 1 pirate+market",),
                hand=("wine 2 ducati+market",),
                rival_hand=("silk 3 ducati+ship",),
                place="Elba",
                crew=(CrewMember("Beppe", "below"), CrewMember("Nico", "below")),
                clues=1,
                floods=(("Naples", "silk"),),
                markers={"Naples": "fight"},
            ),
        ),
        Step(
            "A flood is relieved by a good played in the turn that you stop there. Play the silk.",
            "play silk",
        ),
        Step("Now sail to Naples.", "sail naples"),
        Step(
            "That gave Clues, and each marker that you take sets the Storm back. Study: the table "
            "shares one Discovery token.",
            "study",
        ),
        Step(
            "Isles give Clues too. Bring that token to its goal, and sink the flagship, which takes two "
            "ships' guns. Pick tempest under Play or Host. Next is a voyage, with each captain on their own."
        ),
    ),
)
CHAPTERS = (_CARDS, _TRADING, _SEA, _PORTS, _GUNS, _STORM)
