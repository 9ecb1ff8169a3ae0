"""Yes-or-no columns in order, read as one score: the furthest stage that each person passed.

It is a score of ordered bands. The lowest, 1, is for those who passed no stage.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Floats, floats
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.scale import MOST_BANDS, scale_of
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Tally
from fairwidgets.core.errors import InputError, Remedy, concerning, listing, warn
from fairwidgets.core.state.kinds import as_list
from fairwidgets.ingest import values, yes_no
from fairwidgets.ingest.columns import Column, Columns
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.memory.counting import count_in_memory
from fairwidgets.ingest.memory.rows import Rows
from fairwidgets.ingest.missing import without
from fairwidgets.ingest.roles import Roles

_MODEL = "furthest stage"
_NO_STAGE = "no stage"
# Besides yes and no, these need no positive=.
_PASSES = {"pass": True, "passed": True, "fail": False, "failed": False}
_STOPPED = "Blank at a stage that was reached, and counted as not passing it: {counts}."
_SKIPPED = "Blank before a stage that was passed, and counted as passing: {counts}."
_ADVICE = (
    "A blank can also mean that someone withdrew, or is still waiting. Leave those rows out, or "
    "fill the blanks in, if they should count otherwise."
)


class Marks(NamedTuple):
    """What the columns say. Each has a row for each stage, and a column for each person."""

    is_yes: Bools
    is_blank: Bools

    @property
    def has_passed(self) -> Bools:
        """Whoever passed a stage got through all those before it."""
        from_the_last = np.flip(self.is_yes, axis=0)
        return np.flip(np.logical_or.accumulate(from_the_last, axis=0), axis=0)

    @property
    def has_entered(self) -> Bools:
        everyone = np.ones_like(self.is_yes[0])
        return np.vstack([everyone, self.has_passed[:-1]])

    @property
    def passes_after_failing(self) -> Bools:
        """True at a stage that someone failed, though they passed a later one."""
        return self.has_passed & ~self.is_yes & ~self.is_blank

    @property
    def scores(self) -> Floats:
        return floats(1 + self.has_passed.sum(axis=0))


def count_stages(frame: Frame | None, roles: Roles) -> tuple[Study, Rows]:
    stages, columns = roles.columns["stages"], Columns(frame)
    names = [stage.name for stage in stages]
    passing = _passing_values(roles)
    with concerning("stages"):
        _check_number(names)
        marks = _marks_in_order([columns.read(stage) for stage in stages], passing, frame)

    scores = pd.Series(marks.scores, index=columns.index)
    score = Column("stages", _MODEL, values=scores, has_index=columns.index is not None)
    as_a_score = Roles(replace(roles.arguments, inclusive=True), roles.columns | {"score": [score]})
    study, rows = count_in_memory(frame, as_a_score)
    # With no frame, `rows()` gives back the user's own columns, and the score is not one.
    del rows.columns.loose[_MODEL]
    rows.columns.loose.update(columns.loose)

    people = np.zeros(len(scores))
    counted = slice(None) if rows.kept is None else rows.kept
    people[counted] = 1 if rows.per_row is None else rows.per_row.people
    blanks = _blanks_in_words(names, marks, people)
    if blanks:
        warn(f"{blanks} {_ADVICE}", about="stages")
    study = replace(
        study,
        tallies={_MODEL: _with_every_stop(study.tallies[_MODEL], len(names))},
        band_names=[[_MODEL, [_NO_STAGE, *names]]],
        stages=names,
        blank_stages=blanks,
        stage_columns=[
            [str(stage.key or stage.name), passing, list(map(str, stage.missing or ()))]
            for stage in stages
        ],
    )
    return study, rows


def furthest_of(study: Study, stages: "Sequence[pd.Series[Any]]", frame: Frame) -> Floats:
    """The scores of new rows, which are read as the study's own were."""
    _, passing, _ = study.stage_columns[0]
    marks = _marks_in_order(stages, passing, frame)
    if blanks := _blanks_in_words(study.stages, marks, people=np.ones(len(frame.index))):
        warn(f"{blanks} {_ADVICE}")
    return marks.scores


def _marks_in_order(
    stages: "Sequence[pd.Series[Any]]", passing: Sequence[str], frame: Frame | None
) -> Marks:
    """`passing` is what `positive=` gave, in plain spelling."""
    marks = _marks_of(stages, passing)
    if marks.passes_after_failing.any():
        raise _out_of_order([str(stage.name) for stage in stages], marks, frame)
    return marks


def advise_if_stages(frame: Frame | None, roles: Roles) -> None:
    """Several decisions are read as rival models, and a row that lacks any is left out."""
    models, columns = roles.columns["prediction"], Columns(frame)
    if len(models) < 2:
        return

    def read(model: Column) -> "pd.Series[Any]":
        """Without the warnings about `missing=`, which the count itself will give."""
        series = columns.read(replace(model, missing=None))
        return without(series, model.missing) if model.missing else series

    try:
        given = _marks_of(list(map(read, models)), _passing_values(roles))
    except InputError:  # They are not yes and no, and so are no stages.
        return
    widest_first = np.argsort(-given.is_yes.sum(axis=1), kind="stable")
    marks = Marks(given.is_yes[widest_first], given.is_blank[widest_first])
    if not _look_like_stages(marks, has_outcome=bool(roles.columns["outcome"])):
        return
    keys = [models[place].key or models[place].name for place in widest_first]
    loss = ", and whoever is blank in one is left out of all" if marks.is_blank.any() else ""
    warn(
        f"{listing(keys)} look like the stages of one process: nobody has a yes after a no. "
        f"As prediction= they are rival models{loss}. To follow everyone through them, give "
        f"stages={keys} in its place (--stages on the command line).",
        about="prediction",
        remedies=[Remedy("They are stages, in order", {"prediction": None, "stages": keys})],
    )


def _look_like_stages(marks: Marks, has_outcome: bool) -> bool:
    is_no = ~marks.is_yes & ~marks.is_blank
    if marks.passes_after_failing.any() or not is_no[:-1].any():
        return False
    if marks.is_blank[1:][is_no[:-1]].mean() > 0.5:
        return True
    # One score at several cutoffs nests in the same way. That is most often two, with an outcome.
    does_narrow = (np.diff(marks.is_yes.sum(axis=1)) < 0).all()
    return bool(does_narrow) and len(marks.is_yes) > 2 and not has_outcome


def _passing_values(roles: Roles) -> list[str]:
    """With an outcome, `positive=` is about that."""
    if roles.columns["outcome"] or roles.arguments.positive is None:
        return []
    return list(map(values.plain_spelling, as_list(roles.arguments.positive)))


def _check_number(names: Sequence[str]) -> None:
    if len(names) < 2:
        raise InputError(
            f"stages= takes two columns or more, in order. Add the stage after {names[0]!r}, or "
            "give a single decision as prediction=."
        )
    if len(names) >= MOST_BANDS:
        raise InputError(f"stages= takes at most {MOST_BANDS - 1} columns, not {len(names):,}.")
    if _NO_STAGE in map(str.casefold, names):
        raise InputError(f"The name {_NO_STAGE!r} is taken. Give that stage another.")


def _marks_of(stages: "Sequence[pd.Series[Any]]", passing: Sequence[str]) -> Marks:
    is_yes, is_blank = [], []
    for stage in stages:
        codes, distinct = yes_no.binary(stage)
        meanings = _meanings(str(stage.name), distinct, passing)
        is_yes.append(yes_no.apply_meanings(codes, meanings))
        is_blank.append(codes == values.MISSING_CODE)
    return Marks(np.array(is_yes), np.array(is_blank))


def _meanings(name: str, distinct: list[Any], passing: Sequence[str]) -> list[bool]:
    """Whether each distinct value means that the stage was passed."""
    spellings = list(map(values.plain_spelling, distinct))
    if any(spelling in passing for spelling in spellings):
        return [spelling in passing for spelling in spellings]
    if yes_no.is_conventional(distinct):
        # positive=0 holds for a stage that is written as yes and no, too.
        positive = passing[0] if passing and yes_no.is_conventional(passing) else None
        return yes_no.outcome_meanings(name, distinct, positive)
    if set(spellings) <= _PASSES.keys():
        return [_PASSES[spelling] for spelling in spellings]
    if passing and len(distinct) == 1:  # Nobody passed, as in a few new rows to decide on.
        return [False]
    raise InputError(
        f"The stage {name!r} has the values {listing(distinct)}. Recode it as 1 for passed and 0 "
        "for not. Or, in an audit with no outcome, list the values that pass with positive=[...]. "
        f"If a value means a blank, give missing={{{name!r}: [...]}}."
    )


def _out_of_order(names: Sequence[str], marks: Marks, frame: Frame | None) -> InputError:
    wrong = np.flatnonzero(marks.passes_after_failing.any(axis=0))
    first = int(wrong[0])
    failed = np.flatnonzero(marks.passes_after_failing[:, first])[0]
    passed = np.flatnonzero(marks.is_yes[:, first])[-1]
    row = f"The row at position {first}" if frame is None else frame.row_name(first)
    in_all = (
        f" In all, {len(wrong):,} rows pass a stage after failing one." if wrong[1:].size else ""
    )
    return InputError(
        f"{row} passes {names[passed]!r} after failing {names[failed]!r}.{in_all} Check that the "
        "stages are in order, from first to last. If someone skipped a stage, leave it blank."
    )


def _blanks_in_words(names: Sequence[str], marks: Marks, people: Floats) -> str:
    """How many have a blank that could mean something else. `people` is each row's number."""
    doubtful = {
        _STOPPED: marks.is_blank & marks.has_entered & ~marks.has_passed,
        _SKIPPED: marks.is_blank & marks.has_passed,
    }
    said = []
    for wording, applies in doubtful.items():
        by_stage = {name: people[applies[at]].sum() for at, name in enumerate(names)}
        counts = [f"{count:,.0f} ({name})" for name, count in by_stage.items() if count]
        if counts:
            said.append(wording.format(counts=", ".join(counts)))
    return " ".join(said)


def _with_every_stop(tally: Tally, stages: int) -> Tally:
    """The slider stops at each stage, even one that is nobody's furthest."""
    every_band = Distribution(floats(np.arange(1, stages + 2)))
    scale = scale_of(every_band, tally.scale.precision, inclusive=True)
    return replace(tally, scale=replace(scale, median=tally.scale.median))
