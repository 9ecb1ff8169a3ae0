"""Sentences and small tables of text, shown in a terminal or, escaped, in a notebook cell."""

import math
from collections.abc import Sequence
from html import escape

import pandas as pd

Block = str | pd.DataFrame

# Without these classes Jupyter would typeset whatever lies between two dollar signs in a label.
_OPENING = '<div class="tex2jax_ignore mathjax_ignore" style="font-variant-numeric:tabular-nums">'


def figure(value: float, form: str = ".3f") -> str:
    return "–" if math.isnan(value) else format(value, form)


def as_text(blocks: Sequence[Block]) -> str:
    return "\n".join(block if isinstance(block, str) else block.to_string() for block in blocks)


def as_html(blocks: Sequence[Block], markup: str = "") -> str:
    """The blocks, escaped, and then `markup` as it is."""
    parts = [
        f"<p>{escape(block)}</p>" if isinstance(block, str) else _table(block) for block in blocks
    ]
    return f"{_OPENING}{''.join(parts)}{markup}</div>"


def _table(table: pd.DataFrame) -> str:
    head = "".join(f'<th scope="col">{escape(str(name))}</th>' for name in table.columns)
    rows = [
        f'<tr><th scope="row">{escape(str(name))}</th>'
        + "".join(f"<td>{escape(str(cell))}</td>" for cell in cells)
        + "</tr>"
        for name, *cells in table.itertuples(name=None)
    ]
    # Notebook hosts style tables of this class as they do those of pandas.
    parts = f"<thead><tr><td></td>{head}</tr></thead><tbody>{''.join(rows)}</tbody>"
    return f'<table class="dataframe" style="white-space:nowrap">{parts}</table>'
