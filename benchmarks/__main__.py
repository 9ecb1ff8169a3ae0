"""Run the cases, and print the table that docs/performance.md holds."""

import argparse
import importlib
import os
import pkgutil
import platform
import sys
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks import cases
from benchmarks.measure import CASES, Row

_LIBRARIES = ["numpy", "pandas", "duckdb", "fairlearn"]


def main() -> int:
    for module in pkgutil.iter_modules(cases.__path__):
        importlib.import_module(f"{cases.__name__}.{module.name}")
    slow = [name for name, case in CASES.items() if case.slow]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of: {', '.join(CASES)}")
    parser.add_argument("--slow", action="store_true", help=f"also run {', '.join(slow)}")
    arguments = parser.parse_args()
    if strangers := [name for name in arguments.cases if name not in CASES]:
        parser.error(f"there is no case {strangers[0]!r}; choose from {', '.join(CASES)}")
    chosen = arguments.cases or [name for name in CASES if arguments.slow or name not in slow]

    print(_machine(), end="\n\n")
    print("| Case | fairwidgets | Beside | Result | Target | Holds |\n|---|---|---|---|---|---|")
    missed = False
    for name in chosen:
        for row in CASES[name].run():
            print(_markdown(row), flush=True)
            missed |= row.holds is False
    return int(missed)


def _markdown(row: Row) -> str:
    holds = {True: "yes", False: "**no**", None: ""}[row.holds]
    return f"| {' | '.join([row.what, row.ours, row.beside, row.result, row.target, holds])} |"


def _machine() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = models[0] if models else platform.processor()
    memory = psutil.virtual_memory().total / 2**30
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    return (
        f"{os.cpu_count()} cores ({processor}), {memory:.0f} GB, {platform.system()}. "
        f"Python {platform.python_version()}, {libraries}."
    )


if __name__ == "__main__":
    sys.exit(main())
