"""Beside Aequitas, whose pinned dependencies need an environment of their own."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import CUTOFF, people
from benchmarks.measure import ROOT, Row, case, faster, fastest, in_new_process

_ENVIRONMENT = ROOT / ".venv-aequitas"
_RELEASE = "1.1.0"


@case()
def aequitas() -> Iterator[Row]:
    from benchmarks.subjects import full_audit

    theirs = in_new_process(__name__, python=_prepared_python())
    frame = people(10**6)
    assert full_audit(frame).confusion()["fp"].to_dict() == theirs["fp"]
    [ours] = fastest(lambda: full_audit(frame))
    peer = f"Aequitas {_RELEASE} crosstabs, one cutoff"
    yield faster("Full audit, 1e6 rows", ours, peer, theirs["seconds"], 1)


def _prepared_python() -> Path:
    python = _ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    finished = _ENVIRONMENT / f"aequitas-{_RELEASE}-installed"
    if not finished.exists():
        print(f"Installing Aequitas into {_ENVIRONMENT.name}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", _ENVIRONMENT], check=True)
        install = [
            str(python),
            "-m",
            "pip",
            "install",
            "-q",
            "--no-compile",
            f"aequitas=={_RELEASE}",
        ]
        subprocess.run(install, check=True, stdout=sys.stderr)
        finished.touch()
    return python


def _time_crosstabs() -> None:
    from aequitas.group import Group

    frame = people(10**6).rename(columns={"outcome": "label_value"}).astype({"group": object})
    frame["score"] = (frame["score"] > CUTOFF).astype(int)
    table = Group().get_crosstabs(frame)[0].set_index("attribute_value")
    [seconds] = fastest(lambda: Group().get_crosstabs(frame))
    print(json.dumps({"seconds": seconds, "fp": table["fp"].astype(int).to_dict()}))


if __name__ == "__main__":
    _time_crosstabs()
