"""Worlds that agree with all that one seat can see."""

from engine.seed_stream import SeedStream
from engine.seeded_dealer import SeededDealer
from engine.view import View


def imagine(view: View, stream: SeedStream) -> SeededDealer:
    """A dealer for a game that looks the same from this seat, with the unseen cards dealt at random."""
    return dealer_of(view, imagined_faces(view, stream), stream)


def imagined_faces(view: View, stream: SeedStream) -> dict[int, int]:
    state, cards = view.state, view.state.content.cards
    faces = dict(view.known)
    seen = set(faces.values())
    unseen = stream.shuffled([number for number in state.hidden_cards() if number not in seen])
    # The goods of an open offer were named aloud. If one was named falsely, any card will do.
    for handle, good in state.offer.gives if state.offer else ():
        if handle not in faces:
            faces[handle] = next((number for number in unseen if cards[number].good == good), unseen[0])
            unseen.remove(faces[handle])
    held = [handle for player in state.players for handle in player.hand + player.pirates]
    unknown = [handle for handle in (*state.deck, *held, *state.out_of_play) if handle not in faces]
    faces.update(zip(unknown, unseen, strict=False))
    return faces


def dealer_of(view: View, faces: dict[int, int], stream: SeedStream) -> SeededDealer:
    """A dealer of these imagined cards, with dice of its own."""
    state = view.state
    dealer = SeededDealer(state.content, len(state.players), stream)
    dealer.faces = faces
    dealer.known = [{handle: faces[handle] for handle in player.hand} for player in state.players]
    dealer.known[view.seat] = view.known
    return dealer
