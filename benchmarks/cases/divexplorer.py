"""The scan, beside DivExplorer."""

import json
import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.data import CUTOFF, people
from benchmarks.measure import Row, case, faster, fastest, in_new_process, python_with

_RELEASE = "0.2.6"
_ROWS = 200_000
_COLUMNS = ["group", "sex", "age", "region"]


def _people() -> pd.DataFrame:
    rng = np.random.default_rng(1)
    levels = {"sex": ["F", "M"], "age": ["young", "middle", "old"], "region": list("NESWC")}
    return people(_ROWS).assign(**{name: rng.choice(each, _ROWS) for name, each in levels.items()})


@case()
def scan() -> Iterator[Row]:
    from benchmarks.subjects import audit_of

    theirs = in_new_process(__name__, python=python_with("divexplorer", _RELEASE))
    frame = _people()

    def ours() -> pd.DataFrame:
        return audit_of(frame, covariates=_COLUMNS[1:]).scan("fpr")

    assert len(ours()) == theirs["subgroups"]
    assert math.isclose(ours()["value"].max(), theirs["highest"])
    what = "`scan`, 2e5 rows and four columns, with building the audit"
    yield faster(what, *fastest(ours), f"DivExplorer {_RELEASE}", theirs["seconds"], 20)


def _time_divexplorer() -> None:
    from divexplorer import DivergenceExplorer

    frame = _people()
    wrong = (frame["score"] > CUTOFF).astype(float).where(frame["outcome"] == 0)
    frame = frame[_COLUMNS].astype(object).assign(fpr=wrong)

    def explore() -> pd.DataFrame:
        return DivergenceExplorer(frame).get_pattern_divergence(
            30 / _ROWS, ["fpr"], attributes=_COLUMNS
        )

    found = explore().query("1 <= length <= 3")
    [seconds] = fastest(explore, repeats=3)
    print(json.dumps({"seconds": seconds, "subgroups": len(found), "highest": found["fpr"].max()}))


if __name__ == "__main__":
    _time_divexplorer()
