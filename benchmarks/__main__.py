"""Print the table that docs/performance.md holds. Exit with 1 if a figure is past its ceiling."""

import argparse
import importlib
import os
import pkgutil
import platform
import sys
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks import cases, table
from benchmarks.measure import CASES, ROOT, Row

_PAGE = ROOT / "docs" / "performance.md"
_LIBRARIES = ["numpy", "pandas", "duckdb", "fairlearn"]


def main() -> int:
    _import_cases()
    slow = [name for name, case in CASES.items() if case.slow]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of: {', '.join(CASES)}")
    parser.add_argument("--slow", action="store_true", help=f"also run {', '.join(slow)}")
    parser.add_argument("--write", action="store_true", help="put the results into that page")
    arguments = parser.parse_args()
    if strangers := [name for name in arguments.cases if name not in CASES]:
        parser.error(f"there is no case {strangers[0]!r}; choose from {', '.join(CASES)}")
    chosen = arguments.cases or [name for name in CASES if arguments.slow or name not in slow]

    print(_machine(), table.HEADING, sep="\n\n")
    results: dict[str, list[Row]] = {}
    for name in chosen:
        results[name] = []
        for row in CASES[name].run():
            print(table.line(name, row), flush=True)
            results[name].append(row)
        if arguments.write:  # After each case, so that one that fails loses no others.
            _write(name, results[name])
    goals = [row.goal for rows in results.values() for row in rows if row.goal]
    met = sum(goal.is_met for goal in goals)
    past = sum(goal.is_past_ceiling for goal in goals)
    print(f"\nTargets met: {met} of {len(goals)}. Past their ceiling: {past}.")
    return 1 if past else 0


def _import_cases() -> None:
    for module in pkgutil.iter_modules(cases.__path__):
        importlib.import_module(f"{cases.__name__}.{module.name}")


def _write(name: str, rows: list[Row]) -> None:
    results = dict.fromkeys(CASES) | {name: rows}
    page = table.with_results(_PAGE.read_text(encoding="utf-8"), _machine(), results)
    _PAGE.write_text(page, encoding="utf-8")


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
