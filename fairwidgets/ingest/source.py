"""Open the data, settle the columns' roles, and count it in memory or in its engine."""

import os
from typing import Any

from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.withholding import withhold
from fairwidgets.ingest.arguments import Arguments
from fairwidgets.ingest.data_warnings import warn_about_data, warn_of_unknown_labels
from fairwidgets.ingest.engines.sources import engine_for
from fairwidgets.ingest.files.tables import read_for_audit
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.memory import count_in_memory
from fairwidgets.ingest.roles import Header, header_of, resolve
from fairwidgets.ingest.rows import Rows


def count(data: Any, arguments: Arguments) -> tuple[Study, Rows | None]:
    """The counts, and the rows too where they are held in memory."""
    rows = None
    if type(data).__module__.startswith("narwhals"):
        data = data.to_native()
    if engine := engine_for(data):
        from fairwidgets.ingest.engines.passes import count_in_engine  # It imports narwhals.

        study = count_in_engine(engine, resolve(arguments, Header(engine.column_names(), None)))
    else:
        if isinstance(data, str | os.PathLike):
            data = read_for_audit(data, arguments)
        frame = data if data is None or isinstance(data, Frame) else Frame(data)
        study, rows = count_in_memory(frame, resolve(arguments, header_of(frame)))
    warn_about_data(study)
    if arguments.min_group_size is not None:
        study, moved = withhold(study, arguments.min_group_size)
        rows = rows and rows.regrouped(moved)
    warn_of_unknown_labels(study)
    return study, rows
