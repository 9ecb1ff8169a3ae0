"""Where a form's data comes from, and how the pasted call will refer to it."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fairwidgets import datasets
from fairwidgets.core.arrays import Floats
from fairwidgets.core.errors import InputError
from fairwidgets.ingest.engines.sources import engine_for
from fairwidgets.ingest.files.options import Options
from fairwidgets.ingest.files.tables import read_for_decisions, read_table
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.suggestions.call import has_literal, keywords, literal
from fairwidgets.ingest.suggestions.profiles import Profile, profile_of, profiles_of

# The arguments that go to `read_table`, and not to `Audit`.
READING_OPTIONS = [each.name for each in fields(Options)]
# Of a column with more values than this, only the range matters, and listing them all is slow.
_MOST_LISTED = 1000


@dataclass(frozen=True, eq=False)
class Table:
    """A source that has been read."""

    # A frame of any library, and the code that gives it.
    data: Any
    code: str
    # The file, if `Audit` can read it with no options. It then reads each column as its role asks.
    path: str | None = None
    _full_profiles: dict[Any, Profile] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not len(self.frame.index):
            raise InputError("The table has no rows, so there is nobody to audit.")

    @cached_property
    def frame(self) -> Frame:
        return Frame(self.data)

    @cached_property
    def profiles(self) -> dict[Any, Profile]:
        """By column. One whose name cannot be written in the call is not offered."""
        return {each.key: each for each in profiles_of(self.frame) if has_literal(each.key)}

    @cached_property
    def lists(self) -> list[Any]:
        """The columns that hold a list for each person, and so have no profile."""
        others = [key for key in self.frame.names if key not in self.profiles and has_literal(key)]
        return [key for key in others if self.frame.names.count(key) == 1]

    def first_numbers(self, key: Any, rows: int) -> Floats:
        """A column's first values, with NaN for any that is no number."""
        first = self.frame.column(key).iloc[:rows].astype(object)
        return pd.to_numeric(first, errors="coerce").to_numpy(dtype=float)

    def in_full(self, key: Any) -> Profile:
        """A column's profile with its rare values, which the sample of rows can miss."""
        if key not in self._full_profiles:
            column = self.frame.column(key)
            if self.profiles[key].distinct > _MOST_LISTED:
                column = _sample_with_ends(column)
            self._full_profiles[key] = profile_of(key, column)
        return self._full_profiles[key]

    def can_compute_with(self, key: Any) -> bool:
        """Whether `data[key]` is this column as a pandas Series."""
        return isinstance(self.data, pd.DataFrame) and list(self.data.columns).count(key) == 1


def _sample_with_ends(column: "pd.Series[Any]") -> "pd.Series[Any]":
    sample = column.dropna().sample(_MOST_LISTED, random_state=0)
    if not pd.api.types.is_numeric_dtype(column):
        return sample
    return pd.Series([*sample, column.min(), column.max()])


class Source(NamedTuple):
    title: str
    # Takes `READING_OPTIONS`, which only a file has any use for.
    open: Callable[[Mapping[str, Any]], Table]
    # A comment for the top of the call.
    remark: str = ""
    # Answers that are known from the start.
    answers: Mapping[str, Any] = {}


def source_of(data: Any, variables: Mapping[str, Any]) -> Source:
    """`variables` are the caller's, among which a frame may have a name."""
    if engine_for(data) is not None:
        raise InputError(
            "fw.explore needs its rows in memory, and this data is lazy or very large. Explore a "
            "sample of it, and then put the whole in the call that you are given."
        )
    if isinstance(data, str | os.PathLike):
        return file_source(os.fspath(data))
    # Later edits to the caller's frame must not change what the answers refer to.
    snapshot = data.copy() if isinstance(data, pd.DataFrame) else data
    # IPython keeps earlier results under names such as _ and _3, which do not last.
    names = [name for name, value in variables.items() if value is data and name[0] != "_"]
    if names:
        return Source(title=names[0], open=lambda _: Table(snapshot, code=names[0]))
    # If the caller has other data under the stand-in's name, the call would audit that in silence.
    stand_in = "data"
    while stand_in in variables:
        stand_in = f"explored_{stand_in}"
    return Source(
        title="Your data",
        open=lambda _: Table(snapshot, code=stand_in),
        remark=f"First set {stand_in} to the frame that you gave fw.explore.",
    )


def file_source(path: str) -> Source:
    def open_file(options: Mapping[str, Any]) -> Table:
        code = f"fw.read_table({', '.join([literal(path), *keywords(options)])})"
        try:
            return Table(read_table(path, **options), code=code, path=None if options else path)
        except InputError as error:
            if options or error.remedies:
                raise
        # The fault may be in a column that the audit will not use, and then it does no harm.
        frame = read_for_decisions(path, wanted={})
        return Table({name: frame.column(name) for name in frame.names}, code=code, path=path)

    return Source(title=Path(path).name, open=open_file)


@dataclass(frozen=True, kw_only=True)
class Example:
    title: str
    summary: str
    load: Callable[[], pd.DataFrame]
    answers: Mapping[str, Any] = field(default_factory=dict)

    def source(self) -> Source:
        table = Table(self.load(), code=f"fw.datasets.{self.load.__name__}()")
        return Source(title=self.title, open=lambda _: table, answers=self.answers)


_EXAMPLES = [
    Example(
        title="COMPAS",
        summary="Risk scores and rearrests of 7,214 defendants in Florida",
        load=datasets.compas,
        answers={
            "labels.decision": "high risk",
            "labels.outcome": "rearrested",
            "labels.people": "defendants",
        },
    ),
    Example(
        title="German credit",
        summary="The chance of default on 1,000 loans, and which went bad",
        load=datasets.german_credit,
        answers={
            "labels.decision": "refused",
            "labels.outcome": "who defaulted",
            "labels.people": "applicants",
        },
    ),
    Example(
        title="FICO",
        summary="Credit scores and repayment of 174,047 people in the United States",
        load=datasets.fico,
        answers={"labels.decision": "approved", "labels.outcome": "who repaid"},
    ),
]
EXAMPLES = {example.title: example for example in _EXAMPLES}
