import numpy as np
import pytest

import fairwidgets as fw
from fairwidgets.core.formula import as_proportion, evaluate, parse

CELLS = {"tp": 9.0, "fp": 5.0, "fn": 3.0, "tn": 7.0}


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("(18 * tp - 82 * fp) / n", (18 * 9 - 82 * 5) / 24),
        ("-abs(fn - tn) + sqrt(tp)", -1),
        ("tp / (fp - 5)", np.nan),
        ("sqrt(fp - tp)", np.nan),
    ],
)
def test_values(formula, value):
    assert evaluate(parse(formula), CELLS) == pytest.approx(value, nan_ok=True)


@pytest.mark.parametrize(
    ("formula", "position"),
    [
        ("tp + exit()", 6),
        ("tp ** 2", 4),
        ("tp^2", 3),
        ("(tp + fp) % 2", 11),
        ("tp / 'n'", 6),
        ("fp + tq", 6),
        ("tp.real", 1),
    ],
)
def test_only_arithmetic_is_read(formula, position):
    with pytest.raises(fw.InputError, match=f"at character {position}"):
        parse(formula)


@pytest.mark.parametrize(
    ("formula", "cells"),
    [
        ("fp / (fp + tn)", (("fp",), ("fp", "tn"))),
        ("(tp + tn) / n", (("tp", "tn"), ("tp", "fp", "fn", "tn"))),
        ("fp / tn", ((), ())),
        ("(tp + tp) / (tp + tp + fp + fn)", ((), ())),
    ],
)
def test_a_proportion_is_some_people_out_of_more(formula, cells):
    assert as_proportion(parse(formula)) == cells
