"""What a case is, how it is timed, and how its rows are worded."""

import gc
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Row:
    what: str
    ours: str
    beside: str = ""
    result: str = ""
    target: str = ""
    # None where there is no target.
    holds: bool | None = None


@dataclass(frozen=True)
class Case:
    run: Callable[[], Iterable[Row]]
    slow: bool


CASES: dict[str, Case] = {}


def case(*, slow: bool = False) -> Callable[[Callable[[], Iterable[Row]]], Case]:
    """Register a function that yields rows. It is chosen on the command line by its name."""

    def register(run: Callable[[], Iterable[Row]]) -> Case:
        CASES[run.__name__] = Case(run, slow)
        return CASES[run.__name__]

    return register


def fastest(
    *jobs: Callable[[], object], repeats: int = 7, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Each job's best time in seconds. Jobs take turns, so a busy spell falls on all alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for at, job in enumerate(jobs):
            gc.collect()
            start = clock()
            job()
            best[at] = min(best[at], clock() - start)
    return best


def in_new_process(module: str, *arguments: object, python: str | Path = sys.executable) -> Any:
    """Run a module that prints JSON on its last line."""
    command = [str(python), "-m", module, *map(str, arguments)]
    output = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True)
    return json.loads(output.stdout.splitlines()[-1])


def python_with(package: str, release: str) -> Path:
    """An environment of its own, for a peer whose dependencies do not go with ours."""
    folder = ROOT / f".venv-{package}"
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    finished = folder / f"{package}-{release}-installed"
    if not finished.exists():
        print(f"Installing {package} into {folder.name}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        install = [
            str(python),
            "-m",
            "pip",
            "install",
            "-q",
            "--no-compile",
            f"{package}=={release}",
        ]
        subprocess.run(install, check=True, stdout=sys.stderr)
        finished.touch()
    return python


def duration(seconds: float) -> str:
    return f"{seconds:,.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def faster(what: str, ours: float, peer: str, theirs: float, at_least: float) -> Row:
    ratio = theirs / ours
    result = f"{ratio:,.0f}× faster" if ratio >= 20 else f"{ratio:.1f}× faster"
    target = "faster" if at_least == 1 else f"{at_least:,g}× faster"
    beside = f"{peer}: {duration(theirs)}"
    return Row(what, duration(ours), beside, result, target, ratio >= at_least)


def within(what: str, ours: float, peer: str, theirs: float, at_most: float) -> Row:
    ratio, beside = ours / theirs, f"{peer}: {duration(theirs)}"
    result = f"{ratio:.2f}× its time"
    return Row(what, duration(ours), beside, result, f"at most {at_most:g}×", ratio <= at_most)
