import numpy as np
import pytest

import fairwidgets as fw
from tests.samples.simple import audit_of, people


@pytest.mark.parametrize(
    ("cell", "query"),
    [
        ("tp", "s > 0.7 and y == 1"),
        ("fp", "s > 0.7 and y == 0"),
        ("fn", "s <= 0.7 and y == 1"),
        ("tn", "s <= 0.7 and y == 0"),
        ("flagged", "s > 0.7"),
        ("not_flagged", "s <= 0.7"),
    ],
)
def test_rows_follow_the_state_and_keep_their_index(cell, query):
    frame = people(0).set_axis([f"case {number}" for number in range(400, 0, -1)])
    frame.iloc[::7, frame.columns.get_loc("s")] = np.nan
    with pytest.warns(fw.DataWarning, match="left out"):
        audit = audit_of(frame, group_cutoffs={"b": 0.7}, where={"stratum": "low"})
    expected = frame.query(f"g == 'b' and stratum == 'low' and {query}")
    assert len(expected)
    assert audit.rows("b", cell).equals(expected)


def test_rows_agree_with_the_table_on_ties():
    audit = audit_of(people(0).astype({"s": "float32"}), cutoff=0.3, inclusive=True)
    assert {cell: len(audit.rows(cell=cell)) for cell in audit.confusion()} == dict(
        audit.confusion().sum()
    )


def test_a_misspelt_cell_is_refused(audit):
    with pytest.raises(fw.InputError, match="Did you mean 'fp'"):
        audit.rows(cell="FP")


def test_each_array_is_one_column_of_the_rows():
    counts = {"prediction": [0, 1, 0, 1], "group": list("aabb"), "count": [3, 4, 5, 6]}
    assert fw.Audit(**counts, favorable=True).rows().to_dict("list") == counts
