"""A bot that looks one move ahead. Run this file, or seat it with `--bots py:greedy.py:Greedy`."""

import saltledger


class Greedy:
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def choose(self, view: saltledger.View) -> saltledger.Action:
        if view.question == "answer":
            return saltledger.Decline()
        world = saltledger.Game.imagine(view, self.seed)

        def score_after(action: saltledger.Action) -> int:
            trial = world.copy()
            trial.play(action)
            return trial.scores[view.seat]

        moves = [action for action in view.choices if not isinstance(action, saltledger.Offer)]
        return max(moves, key=score_after)


if __name__ == "__main__":
    game = saltledger.Game("voyage", players=2, seed=1)
    bots: list[saltledger.Bot] = [Greedy(), saltledger.bot("random", seed=1, seat=1)]
    while not game.over:
        game.play(bots[game.seat].choose(game.view()))
    print(f"Greedy scored {game.scores[0]}, and random {game.scores[1]}.")
