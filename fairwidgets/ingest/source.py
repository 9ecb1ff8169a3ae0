"""Send each kind of data to the code that counts it."""

import os
from typing import Any

from fairwidgets.core.counts.study import Study
from fairwidgets.ingest.arguments import Request
from fairwidgets.ingest.doubts import raise_doubts
from fairwidgets.ingest.engines.sources import lazy_source
from fairwidgets.ingest.memory import count_in_memory
from fairwidgets.ingest.rows import Rows


def count(data: Any, request: Request) -> tuple[Study, Rows | None]:
    """The counts, and the rows too where they are held in memory."""
    if source := lazy_source(data):
        from fairwidgets.ingest.engines.passes import count_lazily

        study = count_lazily(source, request)
        raise_doubts(study)
        return study, None
    if isinstance(data, str | os.PathLike):
        from fairwidgets.ingest.files.tables import read_for_audit

        data, request = read_for_audit(data, request)
    study, rows = count_in_memory(data, request)
    raise_doubts(study)
    return study, rows
