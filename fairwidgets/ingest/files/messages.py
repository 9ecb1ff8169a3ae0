"""Errors and warnings about a file. A form shows them beside it, and their remedies as buttons."""

from functools import partial

from fairwidgets.core import errors

refusal = partial(errors.InputError, about="data")
warn = partial(errors.warn, about="data")

RECALCULATE = "Open the file in a spreadsheet program, have it recalculate, and save it."


def how_to_set(option: str, example: object) -> str:
    """The end of a message, for callers in Python and on the command line alike."""
    return f"fw.read_table(path, {option}={example!r}) or --{option.replace('_', '-')}"
