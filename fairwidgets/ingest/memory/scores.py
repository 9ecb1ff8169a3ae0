"""Read a score column that is in memory: numbers, ordered bands, or codes that have labels."""

from typing import Any, NamedTuple

import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.errors import listing, warn
from fairwidgets.ingest import values
from fairwidgets.ingest.bands import as_bands, band_order, places_among
from fairwidgets.ingest.files.value_labels import as_codes, value_labels


class Scores(NamedTuple):
    # NaN where a row has none.
    of_rows: NDArray[Any]
    # The names of the scores 1, 2, 3 and so on, if the column holds bands.
    bands: list[str]
    # The label of each code that has one, if the column came from Stata or SPSS.
    labels: dict[float, str]


def read_scores(series: "pd.Series[Any]") -> Scores:
    labels = value_labels(series)
    # A user who has put the labels in another order means that order.
    if labels and list(labels) == sorted(labels):
        return _labelled_scores(series, labels)
    if bands := as_bands(series):
        return Scores(bands.scores, bands=bands.names, labels={})
    return Scores(values.numbers("score", series), bands=[], labels={})


def _labelled_scores(series: "pd.Series[Any]", labels: dict[float, str]) -> Scores:
    present = values.factorize(series)[1]
    by_code = [str(label) for label in series.cat.categories if label in present]
    by_words = band_order(by_code)
    if by_words and by_words != by_code:
        warn(
            f"The codes of {series.name!r} do not rise with its labels, so the labels give the "
            f"order: {listing(by_words)}. Name a label as the cutoff."
        )
        return Scores(places_among(by_words, series), bands=by_words, labels={})
    return Scores(as_codes(series).to_numpy(), bands=[], labels=labels)
