"""Errors and warnings about a file. A form shows them beside it, and their remedies as buttons."""

import re
from functools import partial

from fairwidgets.core import errors

refusal = partial(errors.InputError, about="data")
warn = partial(errors.warn, about="data")

RECALCULATE = "Open the file in a spreadsheet program, have it recalculate, and save it."


def with_data_line(advice: str) -> str:
    """Advice that was worded for a frame called `data`, for someone who gave a path."""
    return re.sub(r"(?<=: )(?=data\[)", "data = fw.read_table(path); ", advice, count=1)


def how_to_set(option: str, example: object) -> str:
    """The end of a message, for callers in Python and on the command line alike."""
    return f"fw.read_table(path, {option}={example!r}) or --{option.replace('_', '-')}"
