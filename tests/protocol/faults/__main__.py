"""Runs simulated matches: `python -m tests.protocol.faults FIRST_SEED [COUNT] [seeded|sealed]`."""

import sys

from tests.protocol.faults.campaign import campaign

if __name__ == "__main__":
    first, count, deck = [*sys.argv[1:], *["0", "1", "seeded"][len(sys.argv) - 1 :]]
    for what, times in sorted(campaign(range(int(first), int(first) + int(count)), deck).items()):
        print(f"{times:7}  {what}")
