"""The library for bot authors: a thin layer over the engine, which hides the engine's own classes.

- `public`: the package `saltledger`. It only names what is promised for ever.
- `learning`: the PettingZoo environment.
- `python_bot`: runs a `py:FILE:CLASS` bot for the game's commands.
- `game`, `bots`, `matches`, `view`: what `saltledger` names.

A public name hands out nothing but plain values and other public names. The files here reach the engine
through each other's underscored attributes, which is what keeps it from everyone else.
"""
