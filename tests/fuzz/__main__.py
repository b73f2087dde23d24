import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["client", "protocol", "engine"]):
    from tests.fuzz.targets import TARGETS

name, seconds, *flags = sys.argv[1:]
parse, samples = TARGETS[name]
with tempfile.TemporaryDirectory() as corpus:
    for number, sample in enumerate(samples()):
        Path(corpus, str(number)).write_bytes(sample)
    atheris.Setup([sys.argv[0], corpus, f"-max_total_time={seconds}", "-timeout=60", *flags], parse)
    atheris.Fuzz()
