"""An audit whose groups are six probabilities, beside one whose groups are known."""

from collections.abc import Iterator

import numpy as np

import fairwidgets as fw
from benchmarks.data import GROUPS, SHARES, people
from benchmarks.measure import Row, case, fastest, within
from benchmarks.subjects import full_audit


@case()
def probabilities() -> Iterator[Row]:
    frame = people(10**6)
    frame[GROUPS] = np.random.default_rng(1).dirichlet(SHARES, len(frame))
    group = fw.Probabilities({name: name for name in GROUPS})

    np.testing.assert_allclose(full_audit(frame, group=group).metrics()["n"], frame[GROUPS].sum())
    estimated, known = fastest(
        lambda: full_audit(frame, group=group), lambda: full_audit(frame), repeats=9
    )
    yield within("Full audit, six probabilities, 1e6 rows", estimated, "known groups", known, 8)
