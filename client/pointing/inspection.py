"""What a thing on the table is, in a line or two."""

from client.situation import Situation
from client.text import nouns
from client.text.markup import bold, mark
from client.text.things import Thing
from engine.content.catalogue import Content
from engine.outcome import scores
from engine.shipboard.artillery import GUN_SLOTS
from engine.shipboard.crew import is_exhausted, member_at
from engine.shipboard.layout import NODES, SLOTS, spaces
from engine.voyage.corsairs import raiders_at


def inspect(situation: Situation, thing: Thing) -> str:
    """Nothing, for what explains itself or has left the table."""
    if not situation.has_begun:
        return ""
    content = situation.content
    match thing:
        case Thing("card", label):
            return _card(situation, int(label))
        case Thing("place", name):
            return _place(situation, name)
        case Thing("corsair", name):
            return _corsair(situation, name)
        case Thing("seat", seat):
            return _captain(situation, int(seat))
        case Thing("sailor", name):
            return _sailor(situation, name)
        case Thing("post", post):
            return _post(situation, post)
        case Thing("gun", slot):
            gun = dict(zip(map(str, GUN_SLOTS), situation.me.board.guns, strict=True))[slot]
            return f"{_ware(content, gun)} Each {content.ship.hit_on} or more hits." if gun else ""
        case Thing("ware" | "treasure", name):
            return _ware(content, name)
        case Thing("marker", kind):
            return "".join(
                f"{nouns.marker_name(content, each.kind)}: {nouns.marker_text(content, each.kind)}."
                for each in content.markers.values()
                if each.kind == kind
            )
        case Thing("term", name):
            return f"{bold(name)}: {(_terms(content) | _storm_terms(content))[name]}"
    return ""


def _terms(content: Content) -> dict[str, str]:
    ship, trading = content.ship, content.trading
    ranking = nouns.series(trading.ranking)
    return {
        "Purse": "your Ducati. They buy cards and things in Port, and each that is left counts at the end.",
        "Score": "the total if the game ended now: purse, Cargo and all the rest. The highest wins.",
        "Prestige": f"earned by trading on another's turn. The most of it pays {ranking}, twice in a game.",
        "Pirate cards": f"each costs {trading.pirate_card_cost} at the end. Your discards join them.",
        "Cargo": "the cards that you have played. Cards of one good in a row are a run, and long runs score.",
        "Power": "the most cards that you may hold as your turn begins. Your top Cargo card sets it.",
        "Load": "how many cards you must play in a turn. Your top Cargo card sets it.",
        "Runs": "what 1, 2, 3... cards of one good in a row in your Cargo score at the end.",
        "Deck": "the game ends when it runs out.",
        "Orders": f"each moves a sailor, steers a step or fires a gun. You get {ship.order_refresh} a turn.",
        "Clues": "found by exploring and at the Lookout. They score only once spent on study, in a Port.",
        "Strain": f"taken On Deck when a turn ends at sea. Unless rested, each costs {ship.strain_cost}.",
        "Hold": "where Treasures go. They score their price, or sell for more in the region that they name.",
        "Discovery": "pay Clues in any Port for the next step. The step that you end on scores.",
    }


def _storm_terms(content: Content) -> dict[str, str]:
    """What differs in a tempest."""
    terms = {
        "Score": "the table's total if the game ended now. It is one to beat, and does not decide the win.",
        "Prestige": "earned by trading on another's turn. The most of it pays when the Venice card comes up.",
        "Deck": "if it runs out before you have beaten the Storm, you all lose.",
        "Discovery": "pay Clues in any Port to advance the table's token, which must reach its goal.",
    }
    return terms if content.storm else {}


def _card(situation: Situation, label: int) -> str:
    number = next((number for number, its in situation.labels.items() if its == label), None)
    if number is None:
        return ""
    card = situation.content.cards[number]
    uses = [
        f"{glyph} {nouns.ICON_USES[icon]}" for glyph, icon in zip(nouns.glyphs(card), card.icons, strict=True)
    ]
    runs = "/".join(map(str, situation.content.goods[card.good].runs))
    on_top = f"On top of your Cargo, it gives Power {card.power} and Load {card.load}."
    return f"{bold(nouns.good(card.good))}: {nouns.listed(uses)}. Runs score {runs}. {on_top}"


def _place(situation: Situation, name: str) -> str:
    state, content, board = situation.state, situation.content, situation.me.board
    place = state.chart.places[name]
    harbor = f"a Port in {place.region}" if place.region else "a harbor"
    isle = "an isle that you have explored" if name in board.explored else "an isle to explore"
    kind = {"harbor": harbor, "isle": isle, "sea": "open sea"}[place.kind]
    gap = state.chart.distances([situation.me.place]).get(name)
    parts = [f"{bold(name)}: {kind}" + (f", {nouns.count(gap, 'step')} away." if gap else ".")]
    if state.storm and (good := dict(state.storm.floods).get(name)):
        parts.append(
            f"{mark('danger', 'It is flooded.')} Play {nouns.good(good)} and stop here to relieve it."
        )
    if marker := state.marker_at(name):
        parts.append(f"Marker {nouns.marker_name(content, marker)}: {nouns.marker_text(content, marker)}.")
    if place.at_sea and (raiders := raiders_at(state, name)):
        parts.append(mark("danger", f"A turn that ends here is raided by {nouns.listed(list(raiders))}."))
    parts += [
        f"Your {who} is bound here." for who, _ in board.passengers if content.passengers[who].harbor == name
    ]
    return " ".join(parts)


def _corsair(situation: Situation, name: str) -> str:
    ship = next((ship for ship in situation.state.corsairs if ship.name == name), None)
    if ship is None:
        return ""
    card = situation.content.corsairs[name]
    hits = nouns.count(card.hull - ship.hits, "hit")
    return (
        f"{mark('danger', name)}, a corsair at {ship.place}. Sink it with {hits} "
        f"for {nouns.effects_text(card.bounty)}. End a turn at sea beside it, and its raid brings "
        f"{nouns.effects_text(card.raid)}. Guns reach it only from a place at sea in line with it."
    )


def _captain(situation: Situation, seat: int) -> str:
    state, player = situation.state, situation.state.players[seat]
    if player.left:
        return f"{situation.name(seat, 24)} has left the game."
    facts = [
        f"score {scores(state)[seat]}",
        nouns.ducati(player.ducati),
        f"{nouns.count(len(player.hand), 'card')} in hand",
        f"{nouns.good(state.top_card(seat).good)} on top of the Cargo",
        nouns.count(player.prestige, "Prestige"),
    ]
    return f"{situation.name(seat, 24)}, at {player.place}: {', '.join(facts)}."


def _sailor(situation: Situation, name: str) -> str:
    content = situation.content
    parts = [f"{bold(name)} ({nouns.traits_text(content.sailors[name].traits)})."]
    for member in situation.me.board.crew:
        if member.name == name:
            cost = nouns.ducati(content.ship.strain_cost)
            parts.append(f"{member.strain} Strain, at {cost} each." if member.strain else "No Strain.")
            parts += ["Exhausted, so stays below until rested."] if is_exhausted(content, member) else []
            parts += ["Fatigued, so can do no more work this turn."] if member.fatigued else []
    return " ".join(parts)


def _post(situation: Situation, post: str) -> str:
    content, board = situation.content, situation.me.board
    holder = f" {member.name} is there." if (member := member_at(board, post)) else ""
    if post in NODES:
        return f"{bold(post.capitalize())}: a sailor here {nouns.node_text(content, post)}.{holder}"
    space = spaces(content, board.slots).get(post)
    if name := space.name if space else dict(zip(SLOTS, board.slots, strict=True)).get(post):
        return _ware(content, name) + holder
    return f"{bold(f'Slot {post}')} is empty. Any Port's Shipyard sells Improvements for it."


def _ware(content: Content, name: str) -> str:
    if upgrade := content.upgrades.get(name):
        about = nouns.upgrade_text(upgrade)
    elif recruit := content.recruits.get(name):
        about = f"a sailor for hire ({nouns.traits_text(recruit.traits)})"
    elif passenger := content.passengers.get(name):
        about = f"a Passenger, who pays {nouns.effects_text(passenger.fare)} at {passenger.harbor}"
    elif story := content.stories.get(name):
        about = f"a Story, which pays for deeds. First {nouns.chapters_text(story.chapters)}"
    else:
        treasure = content.treasures[name]
        about = f"a Treasure worth {treasure.price}, or {treasure.high} if sold in {treasure.region}"
    return f"{bold(name)}: {about}."
