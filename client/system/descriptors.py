"""The limit on open files, which on a Mac is too low for a desk's links."""

import sys
from contextlib import suppress


def allow_open_files(number: int) -> None:
    """As far as the system lets a process raise its own limit. Windows has none."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < number:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (number if hard < 0 else min(number, hard), hard))
