"""The PettingZoo environment. An agent takes numbered *steps*, and one or several make up an action.

From the top layer down: `environment`, `observation`, `decision`, `vectors`. Version 0 of both vectors is
frozen, since trained agents depend on every index: a change is a new version beside it.
"""
