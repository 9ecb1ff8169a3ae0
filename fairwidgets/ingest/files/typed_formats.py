"""Formats that store each column's type, so that a library's reading of them stands as it is."""

import io
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fairwidgets.ingest.files.archives import SYSTEM_FILES
from fairwidgets.ingest.files.messages import refusal, warn
from fairwidgets.ingest.files.value_labels import labelled

# How the names of other files in a Parquet folder start. Writers use _ and a dot for their markers
# and unfinished files.
NOT_PARQUET = ("_", ".", *SYSTEM_FILES)
_TRANSPORT_BLOCK_BYTES = 80


class TypedFormat(NamedTuple):
    name: str
    signature: bytes  # A regular expression for the first bytes of such a file.
    read: Callable[[Any], pd.DataFrame]


def _read_parquet(source: Path | io.BytesIO) -> pd.DataFrame:
    if isinstance(source, Path) and source.is_dir():
        return pd.read_parquet(source, engine="pyarrow", ignore_prefixes=list(NOT_PARQUET))
    return pd.read_parquet(source)


def _read_stata(file: io.BytesIO) -> pd.DataFrame:
    """Unlike pyreadstat, pandas keeps single precision, and knows all of Stata's dates."""
    reader: Any
    with pd.read_stata(file, convert_categoricals=False, iterator=True) as reader:
        table = _without_empty_text(reader.read())
        label_sets = reader.value_labels()
        # pandas has no public way to tell which set of labels a column uses.
        set_names = reader._lbllist
    for name, set_name in zip(table.columns, set_names, strict=True):
        if set_name in label_sets:
            table[name] = labelled(table[name], label_sets[set_name])
    return table


def _read_spss(file: io.BytesIO) -> pd.DataFrame:
    table, metadata = _with_pyreadstat("read_sav", file)
    for name, labels in metadata.variable_value_labels.items():
        is_ordinal = metadata.variable_measure[name] == "ordinal"
        table[name] = labelled(table[name], labels, ordered=is_ordinal)
    return _without_empty_text(table)


def _read_sas(file: io.BytesIO) -> pd.DataFrame:
    return _without_empty_text(pd.read_sas(file, format="sas7bdat", encoding="infer"))


def _read_sas_transport(file: io.BytesIO) -> pd.DataFrame:
    """pandas would read 0 as 5.4e-79, and can lose the last row of a narrow table."""
    # The format does not say how many rows it has, so only its length can show that some are lost.
    if len(file.getvalue()) % _TRANSPORT_BLOCK_BYTES:
        warn("The file seems to be cut short, so its last rows may be missing. Get it again.")
    options = {"encoding": "windows-1252", "disable_datetime_conversion": True}
    table, _ = _with_pyreadstat("read_xport", file, **options)
    return _without_empty_text(table)


def _with_pyreadstat(reader: str, file: io.BytesIO, **options: Any) -> tuple[pd.DataFrame, Any]:
    """The table and its metadata."""
    import pyreadstat

    with tempfile.TemporaryDirectory() as folder:  # Its older versions read only from a path.
        path = Path(folder, "table")
        path.write_bytes(file.getvalue())
        table, metadata = getattr(pyreadstat, reader)(str(path), **options)
    return table, metadata


def _without_empty_text(table: pd.DataFrame) -> pd.DataFrame:
    """Stata, SPSS and SAS have no missing value for text, and store empty text in its place."""
    return table.mask(table.isin([""]))


PARQUET = TypedFormat(name="Parquet", signature=rb"PAR1", read=_read_parquet)
TYPED_FORMATS = (
    PARQUET,
    # Newer files start with a tag. Older ones start with their version and byte order.
    TypedFormat(name="Stata", signature=rb"<stata_dta>|[h-s][\x01\x02]\x01", read=_read_stata),
    TypedFormat(name="SPSS", signature=rb"\$FL[23]", read=_read_spss),
    TypedFormat(name="SAS", signature=rb"\0{12}\xc2\xea\x81\x60", read=_read_sas),
    TypedFormat(name="SAS", signature=rb"HEADER RECORD\*{7}LIB", read=_read_sas_transport),
)


def read_typed(name: str, source: Path | io.BytesIO, kind: TypedFormat) -> pd.DataFrame:
    """The table in `source`. `name` is what messages call the file."""
    try:
        return kind.read(source)
    except Warning:  # The user has asked for warnings to be raised.
        raise
    except Exception as error:  # Each library has errors of its own.
        if kind is PARQUET and isinstance(error, ImportError):
            raise refusal(
                'Reading Parquet needs the parquet extra: pip install "fairwidgets[parquet]".'
            ) from None
        raise refusal(f"Cannot read {name} as {kind.name}: {error}") from None
