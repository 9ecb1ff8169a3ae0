"""What the user can say about a file where the file itself is ambiguous."""

from dataclasses import dataclass

from fairwidgets.ingest.files.messages import refusal


@dataclass(frozen=True)
class Options:
    """The keywords of `read_table`. Whatever is None is worked out from the file."""

    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise refusal(f"decimal must be '.' or ',', not {self.decimal!r}.")
        separator = self.separator
        if separator is not None and not _can_separate(separator):
            raise refusal(f"separator must be one character, such as ';', not {separator!r}.")
        row = self.header_row
        if row is not None and (not isinstance(row, int) or row < 1):
            raise refusal(f"header_row must be a row number, counted from 1, not {row!r}.")


def _can_separate(separator: object) -> bool:
    """Quotes and line breaks already mean something else."""
    return isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n'
