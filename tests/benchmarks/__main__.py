"""Runs the named benchmarks, or all of them: `python -m tests.benchmarks [NAME...]`."""

import pkgutil
import platform
import sys
from importlib import import_module

import tests.benchmarks


def main(names):
    modules = (module.name for module in pkgutil.iter_modules(tests.benchmarks.__path__))
    known = [name for name in modules if name != "figures" and not name.startswith("_")]
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark is named {', '.join(sorted(unknown))}. There are: {', '.join(known)}.")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    missed = False
    for name in names or known:
        benchmark = import_module(f"tests.benchmarks.{name}")
        print(f"\n{name}: {benchmark.__doc__.splitlines()[0]}", flush=True)
        for figure in benchmark.measure():
            print(figure, flush=True)
            missed |= not figure.is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
