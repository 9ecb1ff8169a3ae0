"""What a case is, how it is timed, and how its rows are worded."""

import gc
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
# A ceiling is this much worse than its target, unless a case gives its own.
_ROOM = 1.5


@dataclass(frozen=True)
class Goal:
    """A target is an aim, and may be missed. A figure past its ceiling has got worse."""

    target: str
    is_met: bool
    ceiling: str
    is_past_ceiling: bool


@dataclass(frozen=True)
class Row:
    what: str
    ours: str
    beside: str = ""
    goal: Goal | None = None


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


def at_most(figure: float, target: float, unit: str, ceiling: float | None = None) -> Goal:
    ceiling = ceiling or target * _ROOM
    return Goal(
        target=f"at most {target:g}{unit}",
        is_met=figure <= target,
        ceiling=f"{ceiling:g}{unit}",
        is_past_ceiling=figure > ceiling,
    )


def within(
    what: str, ours: float, peer: str, theirs: float, target: float, ceiling: float | None = None
) -> Row:
    """Our time should be at most `target` times the peer's."""
    ratio = ours / theirs
    beside = f"{ratio:.2f}× the time of {peer}"
    return Row(what, duration(ours), beside, at_most(ratio, target, "×", ceiling))


def within_memory(what: str, ours: float, peer: str, theirs: float, target: float) -> Row:
    """As `within`, for numbers of bytes."""
    ratio = ours / theirs
    beside = f"{ratio:.2f}× the memory of {peer}"
    return Row(what, f"{ours / 1e6:,.0f} MB", beside, at_most(ratio, target, "×"))


def faster(what: str, ours: float, peer: str, theirs: float, target: float) -> Row:
    """We should be at least `target` times faster than the peer."""
    ratio = theirs / ours
    ceiling = round(target / _ROOM)
    goal = Goal(
        target=f"{target:,g}× faster" if target > 1 else "faster",
        is_met=ratio >= target,
        ceiling=f"{ceiling:,g}× faster" if ceiling > 1 else "as fast",
        is_past_ceiling=ratio < ceiling,
    )
    times = f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.1f}"
    return Row(what, duration(ours), f"{times}× faster than {peer}", goal)


def ratio_only(row: Row) -> Row:
    """For a job whose time another case gives, so that the table holds it once."""
    return replace(row, ours="")
