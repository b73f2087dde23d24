"""The machinery of the full screen, which the game and the home screen share.

`window` is the prompt_toolkit application, `keys` its bindings, and `pointer` the mouse and the arrows.
`layout` arranges a game's `table` and `prompt`, and `motion` says what is moving on it.
"""
