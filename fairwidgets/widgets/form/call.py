"""The call of `Audit` that the answers amount to, as an audit and as code, side by side."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd
from pandas.api.types import is_numeric_dtype

from fairwidgets.audit import Audit
from fairwidgets.core.errors import InputError
from fairwidgets.ingest.suggestions.call import literal
from fairwidgets.widgets.form.answers import OUT_OF, Answers
from fairwidgets.widgets.form.memberships import group_argument, group_code
from fairwidgets.widgets.form.sources import Table
from fairwidgets.widgets.form.yes_no_columns import translation

_LINE_LENGTH = 88
_INDENT = "    "


class _Computed(NamedTuple):
    """An argument that is worked out from the table, since no column holds it as it is."""

    argument: str
    column: "pd.Series[Any]"
    # Lines of code that give it the name `variable`.
    lines: list[str]
    variable: str


class Call:
    def __init__(self, table: Table, answers: Answers) -> None:
        self._table = table
        self._arguments = answers.arguments(table)
        # The name of the frame, where the code has to take columns from it.
        self._frame = table.code if table.code.isidentifier() else "table"
        self._computed: _Computed | None = None
        if new_values := translation(table, answers):
            self._computed = self._translated_decisions(new_values)
        elif OUT_OF in answers.given:
            self._computed = self._numbers_selected(answers.given[OUT_OF])

    @property
    def reads_file(self) -> bool:
        """Whether `Audit` is given a path, and so reads it again."""
        return self._table.path is not None and self._computed is None

    def audit(self) -> Audit:
        arguments = self._arguments | {"group": group_argument(self._arguments["group"])}
        if self._computed is None:
            return Audit(self._table.path or self._table.data, **arguments)
        computed: dict[str, Any] = {self._computed.argument: self._computed.column}
        return Audit(self._table.data, **(arguments | computed))

    def code(self, settings: Mapping[str, str | None]) -> str:
        """`settings` are as `later_settings` gives them."""
        lines = [
            f"# This leaves out the {name} that is now set, which has no short code."
            for name in settings
            if settings[name] is None
        ]
        data = literal(self._table.path) if self._table.path else self._table.code
        written = {name: literal(value) for name, value in self._arguments.items()}
        written["group"] = group_code(self._arguments["group"])
        written |= {name: code for name, code in settings.items() if code}
        if self._computed:
            data = self._frame
            if data != self._table.code:
                lines.append(f"{data} = {self._table.code}")
            lines += self._computed.lines
            written[self._computed.argument] = self._computed.variable
        keywords = _wrapped([f"{name}={code}" for name, code in written.items()])
        return "\n".join(
            [*lines, "audit = fw.Audit(", f"{_INDENT}{data},", *keywords, ")", "audit"]
        )

    def _translated_decisions(self, new_values: dict[Any, Any]) -> _Computed:
        key = self._arguments["prediction"]
        # Codes for "not known" have no translation, and so are missing already.
        self._arguments.get("missing", {}).pop(str(key), None)
        if not self._arguments.get("missing"):
            self._arguments.pop("missing", None)
        return _Computed(
            argument="prediction",
            column=self._table.data[key].map(new_values),
            lines=[
                "# Each decision is written as the outcome that it predicts.",
                f"predicted = {self._frame}[{literal(key)}].map({literal(new_values)})",
            ],
            variable="predicted",
        )

    def _numbers_selected(self, out_of: int) -> _Computed:
        rate, count = self._arguments["selected"], self._arguments["count"]
        data = self._table.data
        for key in (rate, count):
            if not (self._table.can_compute_with(key) and is_numeric_dtype(data[key])):
                raise InputError(f"Every value of {key!r} must be a number.", about="selected")
        product = f"{self._frame}[{literal(count)}] * {self._frame}[{literal(rate)}]"
        return _Computed(
            argument="selected",
            column=data[count] * data[rate] / out_of,
            lines=[f"selected = {product}" + (f" / {out_of}" if out_of != 1 else "")],
            variable="selected",
        )


def _wrapped(arguments: list[str]) -> list[str]:
    lines = [_INDENT]
    for argument in arguments:
        if lines[-1] != _INDENT and len(f"{lines[-1]}{argument},") > _LINE_LENGTH:
            lines.append(_INDENT)
        lines[-1] += f"{argument}, "
    return [line.rstrip() for line in lines]
