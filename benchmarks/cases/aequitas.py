"""Beside Aequitas, whose pinned dependencies need an environment of their own."""

import json
from collections.abc import Iterator

from benchmarks.data import CUTOFF, people
from benchmarks.measure import Row, case, faster, fastest, in_new_process, python_with, ratio_only

_RELEASE = "1.1.0"


@case()
def aequitas() -> Iterator[Row]:
    from benchmarks.subjects import full_audit

    theirs = in_new_process(__name__, python=python_with("aequitas", _RELEASE))
    frame = people(10**6)
    assert full_audit(frame).confusion()["fp"].to_dict() == theirs["fp"]
    [ours] = fastest(lambda: full_audit(frame))
    peer = f"Aequitas {_RELEASE} crosstabs, one cutoff"
    yield ratio_only(faster("Full audit, 1e6 rows", ours, peer, theirs["seconds"], 1))


def _time_crosstabs() -> None:
    from aequitas.group import Group

    frame = people(10**6).rename(columns={"outcome": "label_value"}).astype({"group": object})
    frame["score"] = (frame["score"] > CUTOFF).astype(int)
    table = Group().get_crosstabs(frame)[0].set_index("attribute_value")
    [seconds] = fastest(lambda: Group().get_crosstabs(frame))
    print(json.dumps({"seconds": seconds, "fp": table["fp"].astype(int).to_dict()}))


if __name__ == "__main__":
    _time_crosstabs()
