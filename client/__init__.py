"""The program that a person runs: its commands, screens and wording.

From the top layer down:

- `commands`: one file for each word after `saltledger`.
- `home_screen`: the menus, which only write command lines.
- `desk`: running or visiting a tournament's desk.
- `tables`, `doctor`, `tournament`, `tutorial`, `simulation`: what those commands do.
- `study`: the review, practice, scenarios and the logbook.
- `play`: a running match, between the network and a front end.
- `frontends`: the full screen, `--plain` and `--json`, behind the interface in `frontend`.
- `panels`, `pointing`: the parts of a screen as lines of text, and what a click on one writes.
- `console`: typed lines in, sentences out.
- `storage`, `text`: the data folder, and marked-up words.
- `library`: what `import saltledger` offers to bot authors.
- `system`: what differs between Windows, macOS and Linux.
"""

from engine.compat.forwarding import forward_old_names

forward_old_names()
