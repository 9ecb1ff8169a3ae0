"""Open the data, settle the columns' roles, and count it in memory or in its engine."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.counts.remaining_scale import with_remaining_scales
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Split
from fairwidgets.core.counts.withholding import withhold
from fairwidgets.core.errors import concerning, warn
from fairwidgets.ingest.arguments import Arguments
from fairwidgets.ingest.data_warnings import (
    warn_about_data,
    warn_of_groups_named_total,
    warn_of_heavy_rows,
    warn_of_unknown_labels,
)
from fairwidgets.ingest.engines.sources import engine_for
from fairwidgets.ingest.files.tables import read_for_audit, read_table
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.memory.counting import count_in_memory
from fairwidgets.ingest.memory.estimators import has_estimator
from fairwidgets.ingest.memory.rows import Rows
from fairwidgets.ingest.memory.stages import advise_if_stages, count_stages
from fairwidgets.ingest.overlapping.advice import advise_if_overlapping
from fairwidgets.ingest.probabilities.checks import warn_if_vague
from fairwidgets.ingest.probabilities.counting import with_expected_counts
from fairwidgets.ingest.roles import Header, header_of, resolve


def count(data: Any, arguments: Arguments) -> tuple[Study, Rows | None]:
    """The counts, and the rows too where they are held in memory."""
    study, rows = _count_everyone(data, arguments)
    if study.outcomes_unknown == study.any_tally.people.sum():
        study, rows = _without_outcome(study, rows)
    warn_about_data(study)
    if rows is not None:
        study, rows = with_expected_counts(study, rows)
    if arguments.min_group_size is not None:
        study, new_buckets = withhold(study, arguments.min_group_size)
        if (new_buckets < 0).any():
            study = with_remaining_scales(study, cutoffs={})
        if rows is not None:
            rows = rows.regrouped(new_buckets)
    warn_of_unknown_labels(study)
    warn_of_groups_named_total(study, arguments)
    advise_if_overlapping(study)
    warn_of_heavy_rows(study)
    warn_if_vague(study)
    return study, rows


def _without_outcome(study: Study, rows: Rows | None) -> tuple[Study, Rows | None]:
    """An outcome column that is wholly empty is as good as none."""
    warn(
        f"The outcome {study.outcome!r} is missing in every row, so only selection is audited.",
        about="outcome",
    )

    def all_negative(split: Split) -> Split:
        assert split.unknown is not None
        return Split(negatives=split.unknown, positives=split.positives)

    tallies = {name: tally.map(all_negative) for name, tally in study.tallies.items()}
    if rows is not None:
        rows = replace(rows, outcome=np.zeros(len(rows.outcome), dtype=bool))
    timeline = study.timeline and study.timeline.map(all_negative)
    return replace(study, outcome=None, formulas=(), tallies=tallies, timeline=timeline), rows


def _count_everyone(data: Any, arguments: Arguments) -> tuple[Study, Rows | None]:
    if type(data).__module__.startswith("narwhals"):
        data = data.to_native()
    engine = engine_for(data)
    if engine is not None:
        # Imported late, so that an audit of a pandas frame never waits for narwhals to load.
        from fairwidgets.ingest.engines.counting import count_in_engine

        header = Header(names=engine.column_names(), length=None)
        return count_in_engine(engine, resolve(arguments, header)), None
    with concerning("data"):
        frame = _frame_of(data, arguments)
    roles = resolve(arguments, header_of(frame))
    if roles.columns["stages"]:
        return count_stages(frame, roles)
    advise_if_stages(frame, roles)
    return count_in_memory(frame, roles)


def _frame_of(data: Any, arguments: Arguments) -> Frame | None:
    if data is None or isinstance(data, Frame):
        return data
    # A model needs columns that no argument names, with nothing in them emptied.
    has_model = has_estimator(arguments.score)
    if isinstance(data, str | os.PathLike):
        return Frame(read_table(data)) if has_model else read_for_audit(data, arguments)
    if has_model and isinstance(data, np.ndarray):
        return Frame(pd.DataFrame(data))
    return Frame(data)
