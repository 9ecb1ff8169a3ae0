"""A call that does not say which column is which."""

import os
import warnings
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from fairwidgets.core.errors import DataWarning, InputError, listing
from fairwidgets.ingest.arguments import ROLES, lacking_roles
from fairwidgets.ingest.engines.sources import engine_for
from fairwidgets.ingest.files.tables import read_table
from fairwidgets.ingest.frames import Frame
from fairwidgets.ingest.suggestions import suggested_call

_MOST_COLUMNS_LISTED = 60


def check_roles_given(data: Any, given: Mapping[str, Any]) -> None:
    """Refuse a call that lacks a role which every audit needs, and show what the data offers."""
    lacking = lacking_roles(given)
    if not lacking:
        return
    lines = [" ".join(lacking.values())]
    about = next(iter(lacking))
    if data is None:
        raise InputError(f"{lines[0]} To be asked for each, call fw.explore().", about=about)
    if type(data).__module__.startswith("narwhals"):
        data = data.to_native()
    if engine := engine_for(data):
        raise InputError(f"{lines[0]}\n{_columns(engine.column_names())}", about=about)

    is_path = isinstance(data, str | os.PathLike)
    code = repr(os.fspath(data)) if is_path else "data"
    frame = _frame_of(data)
    lines.append(_columns(frame.names))
    if all(given.get(role) is None for role in ROLES):
        lines.append(f"A guess, to check and then paste:\n    {suggested_call(frame, code)}")
    lines.append(f"Or answer a few questions in a form:\n    fw.explore({code})")
    raise InputError("\n".join(lines), about=about)


def _frame_of(data: Any) -> Frame:
    if isinstance(data, str | os.PathLike):
        with warnings.catch_warnings():  # The real call will warn, of the columns that it uses.
            warnings.simplefilter("ignore", DataWarning)
            return Frame(read_table(data))
    return data if isinstance(data, Frame) else Frame(data)


def _columns(names: Sequence[Hashable]) -> str:
    return f"The columns are {listing(names, _MOST_COLUMNS_LISTED)}."
