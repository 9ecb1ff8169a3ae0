"""The call of `Audit` that the answers amount to, as an audit and as code, side by side."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fairwidgets.audit import Audit
from fairwidgets.ingest.suggestions.call import keywords, literal
from fairwidgets.widgets.form.answers import Answers
from fairwidgets.widgets.form.sources import Table
from fairwidgets.widgets.form.yes_no_columns import translation

_LINE_LENGTH = 88
_INDENT = "    "


@dataclass(frozen=True)
class Call:
    table: Table
    arguments: dict[str, Any]
    # New values for the column that `prediction` names, if it needs them.
    translation: dict[Any, Any] | None

    @classmethod
    def of(cls, table: Table, answers: Answers) -> "Call":
        return cls(table, answers.arguments(table), translation(table, answers))

    def audit(self) -> Audit:
        if self.translation is None:
            return Audit(self.table.path or self.table.data, **self.arguments)
        decisions = self.table.data[self.arguments["prediction"]].map(self.translation)
        return Audit(self.table.data, **{**self.arguments, "prediction": decisions})

    def code(self, settings: Mapping[str, str | None]) -> str:
        """`settings` are as `later_settings` gives them."""
        lines = [
            f"# This leaves out the {name} that is now set, which has no short code."
            for name in settings
            if settings[name] is None
        ]
        data = literal(self.table.path) if self.table.path else self.table.code
        written = dict(zip(self.arguments, keywords(self.arguments), strict=True))
        written |= {name: f"{name}={code}" for name, code in settings.items() if code}
        if self.translation is not None:
            data = self.table.code
            if not data.isidentifier():
                lines.append(f"table = {data}")
                data = "table"
            column = f"{data}[{literal(self.arguments['prediction'])}]"
            lines.append("# Each decision is written as the outcome that it predicts.")
            lines.append(f"predicted = {column}.map({literal(self.translation)})")
            written["prediction"] = "prediction=predicted"
        inside = [f"{_INDENT}{data},", *_wrapped(list(written.values()))]
        return "\n".join([*lines, "audit = fw.Audit(", *inside, ")", "audit"])


def _wrapped(arguments: list[str]) -> list[str]:
    lines = [_INDENT]
    for argument in arguments:
        if lines[-1] != _INDENT and len(f"{lines[-1]}{argument},") > _LINE_LENGTH:
            lines.append(_INDENT)
        lines[-1] += f"{argument}, "
    return [line.rstrip() for line in lines]
