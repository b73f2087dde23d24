"""An estimate of each player's strength. It is only shown: no rank or seating depends on it."""

from typing import NamedTuple

from openskill.models import BradleyTerryFull

from protocol.tournament.event import Tournament


class Rating(NamedTuple):
    mean: float
    deviation: float


def rate_players(tournament: Tournament) -> dict[str, Rating]:
    # Not openskill's usual Plackett-Luce: after a tie for first, that rates third place with the winners.
    model = BradleyTerryFull()
    ratings = {key: model.rating() for key in tournament.players}
    for result in tournament.results():
        rated = model.rate([[ratings[key]] for key in result.keys], ranks=list(map(float, result.places)))
        ratings |= {key: rating for key, [rating] in zip(result.keys, rated, strict=True)}
    return {key: Rating(round(rating.mu, 1), round(rating.sigma, 1)) for key, rating in ratings.items()}
