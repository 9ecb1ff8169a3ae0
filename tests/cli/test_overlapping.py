"""`--overlapping`."""

import io

import pandas as pd
import pytest

from tests.samples.overlapping import members, survey

FRAME = survey()


@pytest.mark.parametrize(
    "flags",
    [
        "survey.csv --overlapping A B C",
        "survey.csv --overlapping race --list-separator ';'",
        "survey.parquet --overlapping race --list-separator ';' --group sex --group-by race",
    ],
)
def test_a_person_counts_in_each_group(run, flags):
    frame = FRAME.assign(race=FRAME["race"].str.replace(",", ";"))
    frame.to_csv("survey.csv")
    frame.to_parquet("survey.parquet")
    status, out, _ = run(f"report {flags} --prediction y --favorable --format csv")
    assert status == 0
    sizes = pd.read_csv(io.StringIO(out), index_col=0)["n"].to_dict()
    assert sizes == {group: len(rows) for group, rows in members(FRAME).items()}
