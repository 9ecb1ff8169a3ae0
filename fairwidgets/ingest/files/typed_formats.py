"""Formats that store each column's type."""

import io
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from fairwidgets.core.errors import InputError


def _read_spss(file: io.BytesIO) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:  # pandas reads SPSS only from a path.
        (path := Path(folder, "table.sav")).write_bytes(file.getvalue())
        return pd.read_spss(path)


# These store each column's type. By their first bytes: a name, the extra needed, and the reader.
TYPED_FORMATS: dict[bytes, tuple[str, str, Callable[[Any], Any]]] = {
    rb"PAR1": ("Parquet", "parquet", pd.read_parquet),
    rb"<stata_dta>|[h-s][\x01\x02]\x01": ("Stata", "", pd.read_stata),
    rb"\$FL[23]": ("SPSS", "spss", _read_spss),
    rb"\0{12}\xc2\xea\x81\x60": (
        "SAS",
        "",
        lambda file: pd.read_sas(file, format="sas7bdat", encoding="infer"),
    ),
    rb"HEADER RECORD\*{7}LIB": (
        "SAS",
        "",
        lambda file: pd.read_sas(file, format="xport", encoding="cp1252"),
    ),
}


def read_typed(
    name: str, source: Any, kind: str, extra: str, read: Callable[[Any], Any]
) -> pd.DataFrame:
    try:
        table: pd.DataFrame = read(source)
    except ImportError:
        raise InputError(
            f'Reading {kind} needs the {extra} extra: pip install "fairwidgets[{extra}]".'
        ) from None
    except Exception as error:  # Each library has errors of its own.
        raise InputError(f"Cannot read {name} as {kind}: {error}") from None
    # Statistics programs have no missing text but the empty one.
    return table if kind == "Parquet" else table.mask(table.isin([""]))
