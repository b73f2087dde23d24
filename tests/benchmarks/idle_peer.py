"""What five peers of a sealed voyage use while they wait for a person. Linux only."""

import os
import tempfile
import time
from pathlib import Path

from tests.benchmarks.figures import Figure
from tests.processes import Players

IDLE_SECONDS = 30


def _cpu_seconds(process):
    fields = Path(f"/proc/{process.popen.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _peak_megabytes(process):
    status = Path(f"/proc/{process.popen.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def measure():
    with tempfile.TemporaryDirectory() as folder:
        players = Players(Path(folder))
        try:
            host, invite = players.host("Ada", "--players", 5)
            table = [host] + [players.join(name, invite) for name in ("Bo", "Cy", "Di", "Ed")]
            for process in table:
                process.wait_for("turn_began")
            time.sleep(2)
            before = [_cpu_seconds(process) for process in table]
            time.sleep(IDLE_SECONDS)
            used = max(_cpu_seconds(process) - start for process, start in zip(table, before, strict=True))
            return [
                Figure("CPU of the busiest", 100 * used / IDLE_SECONDS, "% of a core", at_most=1),
                Figure("peak memory of the largest", max(map(_peak_megabytes, table)), "MB", at_most=100),
            ]
        finally:
            players.close()
