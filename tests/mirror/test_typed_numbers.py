"""What a student is told of a number is what it is marked as."""

import numpy as np
import pytest

from fairwidgets.teaching.typed_numbers import readings

pytestmark = pytest.mark.xdist_group("mirror")

PIECES = [
    *"0178.,%/=−-~$() ",
    "85",
    "1,795",
    "٨٥",
    "\uff18",
    " Percent",
    "about ",
    " 795",
    "k",
    "percentage points",
]


def test_typed_numbers_are_read_alike(ask_deno):
    rng = np.random.default_rng(0)
    typed = ["".join(rng.choice(PIECES, rng.integers(1, 6))) for _ in range(3000)]
    expected = [[reading.value for reading in readings(text)] for text in typed]
    assert sum(map(bool, expected)) > 500
    assert ask_deno(typed=typed) == expected
