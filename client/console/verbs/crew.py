"""Orders: moving the crew and firing the guns."""

from collections.abc import Callable, Iterator

from client.console.verbs.verb import Moves, Options, Verb, move
from client.situation import Situation
from client.text import nouns
from client.text.markup import typed
from client.text.words import Misread, Words, by_keyword, keyword
from engine.actions import Fire, MoveSailor
from engine.content.schema import Improvement
from engine.refusals import Reason, Refusal
from engine.shipboard.artillery import ARTILLERY_NODES, gun_at, line_of_fire
from engine.shipboard.crew import has_trait, member_at, member_named
from engine.shipboard.layout import BELOW, NODES, spaces
from engine.steps import Question
from engine.voyage.firing import ships_in_line
from engine.voyage.moving import can_trigger

ORDER_QUESTIONS: tuple[Question, ...] = ("sail", "stow")


def sailor_word(name: str) -> str:
    return keyword(nouns.short_name(name))


def read_sailor(situation: Situation, words: Words) -> str:
    names = [member.name for member in situation.me.board.crew]
    return words.take(by_keyword(names), "sailor")


def spaces_aboard(situation: Situation) -> dict[str, Improvement]:
    return spaces(situation.content, situation.me.board.slots)


def triggered_by(situation: Situation, action: MoveSailor) -> Improvement | None:
    space = spaces_aboard(situation).get(action.post)
    member = member_named(situation.me.board, action.sailor)
    return space if space and can_trigger(situation.state, member, space) else None


def is_useful(situation: Situation, action: MoveSailor) -> bool:
    """Whether the move could change anything but where a sailor stands."""
    if space := spaces_aboard(situation).get(action.post):
        return bool(space.watch or triggered_by(situation, action))
    if action.post == BELOW:
        return member_named(situation.me.board, action.sailor).post in NODES
    return action.post not in ARTILLERY_NODES or bool(
        targets_of(situation, action.post) or _may_aim(situation, action)
    )


def _may_aim(situation: Situation, action: MoveSailor) -> bool:
    return situation.question == "sail" and bool(gun_at(situation.content, situation.me.board, action.post))


def _read_move(situation: Situation, words: Words) -> Moves:
    sailor = read_sailor(situation, words)
    found = spaces_aboard(situation)
    posts = {post: post for post in (*NODES, BELOW, *found)}
    for post, space in reversed(found.items()):
        if keyword(space.name) not in posts or MoveSailor(sailor, post) in situation.menu:
            posts[keyword(space.name)] = post
    open_posts = [action.post for action in situation.legal(MoveSailor) if action.sailor == sailor]
    return move(MoveSailor(sailor, words.take(posts, "place aboard", open_posts)))


def _post_word(situation: Situation, post: str) -> str:
    return keyword(nouns.post_name(situation.content, situation.me.board, post))


def _say_move(situation: Situation, action: MoveSailor) -> Iterator[str]:
    """A space's number is offered only where two have one name."""
    sailor, word = sailor_word(action.sailor), _post_word(situation, action.post)
    yield f"{sailor} {word}"
    if sum(keyword(space.name) == word for space in spaces_aboard(situation).values()) > 1:
        yield f"{sailor} {action.post}"


def line_to_man(situation: Situation, post: str) -> str:
    """With whoever is least missed where they stand, or nothing if nobody can go there."""

    def missed(move: MoveSailor) -> tuple[bool, bool, int]:
        member = member_named(situation.me.board, move.sailor)
        return member.post == "helm", member.post in NODES, member.strain

    moves = [move for move in situation.legal(MoveSailor) if move.post == post]
    return line_to_move(situation, min(moves, key=missed)) if moves else ""


def line_to_move(situation: Situation, action: MoveSailor) -> str:
    ways = list(_say_move(situation, action))
    is_exact = action.post in NODES or _read_move(situation, Words(ways[0])) == move(action)
    return f"move {ways[0] if is_exact else ways[-1]}"


def _invite_move(situation: Situation) -> str:
    useful = [action for action in situation.legal(MoveSailor) if is_useful(situation, action)]
    sailors = dict.fromkeys(sailor_word(action.sailor) for action in useful)
    posts = dict.fromkeys(_post_word(situation, action.post) for action in useful)
    return f"{typed('move')} {'/'.join(sailors)} to {', '.join(posts)}" if useful else ""


def _chores(situation: Situation, is_wanted: Callable[[Improvement], bool]) -> list[MoveSailor]:
    return [
        action
        for action in situation.legal(MoveSailor)
        if (space := triggered_by(situation, action)) and is_wanted(space)
    ]


def explorations(situation: Situation) -> list[MoveSailor]:
    """The best first: the better boat, then a scout, then whoever is least strained."""
    board = situation.me.board

    def merit(action: MoveSailor) -> tuple[int, bool, int]:
        member = member_named(board, action.sailor)
        is_scout = has_trait(situation.content, board, member, "scout")
        return len(spaces_aboard(situation)[action.post].effect), is_scout, -member.strain

    return sorted(_chores(situation, lambda space: "explore" in space.effect), key=merit, reverse=True)


def rests(situation: Situation) -> list[MoveSailor]:
    """The most strained first."""
    found = _chores(situation, lambda space: space.effect.get("strain", 0) < 0)
    return sorted(found, key=lambda action: -member_named(situation.me.board, action.sailor).strain)


def _chore(
    name: str, summary: str, find: Callable[[Situation], list[MoveSailor]], gain: str, needs: str
) -> Verb:
    """A verb that is short for a move onto a certain kind of space."""

    def read(situation: Situation, words: Words) -> Moves:
        words.skip("with")
        sailor = read_sailor(situation, words) if words else None
        if not situation.me.board.fresh_orders:
            raise Refusal(Reason.NO_ORDERS)
        for action in find(situation):
            if sailor in (None, action.sailor):
                return move(action)
        raise Misread(f"To {name} you need {needs}.")

    def options(situation: Situation, said: list[str]) -> Options:
        return {} if said else {sailor_word(action.sailor): "" for action in find(situation)}

    return Verb(
        name,
        "[SAILOR]",
        summary,
        read,
        questions=ORDER_QUESTIONS,
        is_open=find,
        options=options,
        invitation=lambda situation: f"{typed(name)} {gain}",
        panel="ship",
        needs_ship=True,
    )


def targets_of(situation: Situation, node: str) -> list[int | str]:
    gun = gun_at(situation.content, situation.me.board, node)
    return ships_in_line(situation.state, node, gun) if gun else []


def target_word(situation: Situation, target: int | str) -> str:
    return keyword(target) if isinstance(target, str) else situation.seat_words[target]


def _read_fire(situation: Situation, words: Words) -> Moves:
    """The Node, the target or both may be left out, if that leaves one shot or one best guess."""
    board = situation.me.board
    targets: dict[str, int | str] = {**by_keyword(ship.name for ship in situation.state.corsairs)}
    targets |= situation.others() | situation.seats_by_number()
    node = None if words and words.left[0] in targets else words.maybe({n: n for n in ARTILLERY_NODES})
    target = words.take(targets, "gun or target") if words else None
    shots = [
        Fire(gun, ship)
        for gun in ARTILLERY_NODES
        for ship in targets_of(situation, gun)
        if node in (None, gun) and target in (None, ship)
    ]
    if shots:
        return move(max(shots, key=lambda shot: (shot in situation.menu, isinstance(shot.target, str))))
    if node and not gun_at(situation.content, board, node):
        raise Refusal(Reason.NO_GUN)
    if node and not member_at(board, node):
        raise Refusal(Reason.NOT_MANNED, node=node.capitalize())
    raise Misread(_why_no_shot(situation))


def _why_no_shot(situation: Situation) -> str:
    state, me = situation.state, situation.me
    if not state.place.at_sea:
        return "Guns cannot fire in a harbor."
    covered = [
        f"{nouns.listed(line)} ({node.capitalize()})"
        for node in ARTILLERY_NODES
        if (gun := gun_at(state.content, me.board, node))
        and (line := line_of_fire(state.chart, me.place, me.heading, node, gun.range))
    ]
    cover = f"only {nouns.listed(covered)}" if covered else "nothing but land"
    return f"No such target is in line. Heading {me.heading}, your guns cover {cover}."


def _say_fire(situation: Situation, action: Fire) -> list[str]:
    return [f"{action.node} {target_word(situation, action.target)}"]


CREW_VERBS = (
    Verb(
        "fire",
        "[NODE] [TARGET]",
        "Fire a manned gun at a corsair or a rival, for 1 Order.",
        _read_fire,
        aliases=("shoot", "attack"),
        questions=ORDER_QUESTIONS,
        kind=Fire,
        say=_say_fire,
        invitation=lambda s: ", ".join(typed(f"fire {_say_fire(s, shot)[0]}") for shot in s.legal(Fire)),
        panel="map",
        needs_ship=True,
    ),
    _chore(
        "explore",
        "Send a sailor to a boat to explore this isle, for 1 Order.",
        explorations,
        "this isle",
        "to be at an isle that is new to you, with a free boat and a sailor who is not Fatigued",
    ),
    _chore(
        "rest",
        "Send a sailor to the Cabins to recover Strain, for 1 Order.",
        rests,
        "a strained sailor",
        "a free space of Cabins, and a sailor with Strain who is not Fatigued",
    ),
    Verb(
        "move",
        "SAILOR PLACE",
        "Move a sailor to a Node, onto an Improvement or below, for 1 Order.",
        _read_move,
        questions=ORDER_QUESTIONS,
        kind=MoveSailor,
        say=_say_move,
        invitation=_invite_move,
        panel="ship",
        needs_ship=True,
    ),
)
