"""The two ways in which the passes over a source can fail to add up to a count."""

from collections.abc import Iterator
from contextlib import contextmanager

from fairwidgets.core.errors import InputError

# No query may bring back more.
MOST_LINES = 10_000_000


class SourceChangedError(Exception):
    """Two passes over the source disagree."""


class TooManyLinesError(Exception):
    """A query has more lines than were allowed to come back."""


@contextmanager
def explaining_failures() -> Iterator[None]:
    """Turn either failure into a message that says what the user can do."""
    try:
        yield
    except SourceChangedError:
        raise InputError(
            "The data has changed since it was first counted, or gives different rows each time it "
            "is read. Build the audit again, from data that holds still."
        ) from None
    except TooManyLinesError:
        raise InputError(
            f"Groups, strata and scores combine into more than {MOST_LINES:,} counts. "
            "Use fewer covariates, merge values with bins=, or round the score."
        ) from None
