"""Formats that store each column's type, so that pandas's reading of them stands as it is."""

import io
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fairwidgets.ingest.files.messages import refusal


class TypedFormat(NamedTuple):
    name: str
    signature: bytes  # A regular expression for the first bytes of such a file.
    read: Callable[[Any], Any]
    extra: str = ""  # The extra of fairwidgets that installs the library which `read` needs.


def _read_spss(file: io.BytesIO) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:  # pandas reads SPSS only from a path.
        path = Path(folder, "table.sav")
        path.write_bytes(file.getvalue())
        return pd.read_spss(path)


PARQUET = TypedFormat(name="Parquet", signature=rb"PAR1", read=pd.read_parquet, extra="parquet")
TYPED_FORMATS = (
    PARQUET,
    TypedFormat(
        name="Stata",
        # Newer files start with a tag. Older ones start with their version and byte order.
        signature=rb"<stata_dta>|[h-s][\x01\x02]\x01",
        read=pd.read_stata,
    ),
    TypedFormat(name="SPSS", signature=rb"\$FL[23]", read=_read_spss, extra="spss"),
    TypedFormat(
        name="SAS",
        signature=rb"\0{12}\xc2\xea\x81\x60",
        read=lambda file: pd.read_sas(file, format="sas7bdat", encoding="infer"),
    ),
    TypedFormat(
        name="SAS",
        signature=rb"HEADER RECORD\*{7}LIB",
        read=lambda file: pd.read_sas(file, format="xport", encoding="cp1252"),
    ),
)


def read_typed(name: str, source: Path | io.BytesIO, kind: TypedFormat) -> pd.DataFrame:
    """The table in `source`. `name` is what messages call the file."""
    try:
        table: pd.DataFrame = kind.read(source)
    except ImportError:
        raise refusal(
            f"Reading {kind.name} needs the {kind.extra} extra: "
            f'pip install "fairwidgets[{kind.extra}]".'
        ) from None
    except Exception as error:  # Each library has errors of its own.
        raise refusal(f"Cannot read {name} as {kind.name}: {error}") from None
    if kind is PARQUET:
        return table
    # Stata, SPSS and SAS have no missing value for text, and store empty text in its place.
    return table.mask(table.isin([""]))
