"""Which values of the decision flag, and which values of the outcome a flag predicts.

`Audit` has one `positive=` for both columns. Where that cannot say what the user has answered, as
when "deny" predicts "default", the call translates the decisions into the outcome's values.
"""

from dataclasses import dataclass
from typing import Any

from fairwidgets.core.errors import InputError
from fairwidgets.core.state.kinds import as_list
from fairwidgets.ingest import yes_no
from fairwidgets.ingest.factors import natural_order
from fairwidgets.ingest.suggestions.call import has_literal
from fairwidgets.ingest.values import plain_spelling
from fairwidgets.widgets.form.answers import FLAGGING, Answers
from fairwidgets.widgets.form.sources import Table


@dataclass(frozen=True)
class YesNoColumn:
    role: str
    key: Any
    # All that it has, and those of them that are not said to mean "not known".
    found: list[Any]
    values: list[Any]
    # The values that count as yes unless the user says otherwise. Empty if nothing tells.
    usual: list[Any]
    # Those that count as yes now.
    chosen: list[Any]

    @property
    def others(self) -> list[Any]:
        return [value for value in self.values if value not in self.chosen]


def outcome_column(table: Table, answers: Answers) -> YesNoColumn | None:
    if not answers.columns("outcome"):
        return None
    return _column(table, answers, role="outcome", answer="positive")


def decision_column(table: Table, answers: Answers) -> YesNoColumn | None:
    if not answers.columns("prediction"):
        return None
    return _column(table, answers, role="prediction", answer=FLAGGING)


def translation(table: Table, answers: Answers) -> dict[Any, Any] | None:
    """The outcome that each decision predicts. None if `Audit` reads them rightly as they are."""
    decision, outcome = decision_column(table, answers), outcome_column(table, answers)
    if not (decision and decision.chosen and outcome and outcome.chosen):
        return None
    if decision.chosen == _flags_as_audit_reads_them(decision, outcome, answers):
        return None
    can_be_written = all(map(has_literal, [*decision.values, *outcome.values]))
    if not (outcome.others and can_be_written and table.can_compute_with(decision.key)):
        raise InputError(
            f"Recode {decision.key!r} as 1 for flagged and 0 for not, and {outcome.key!r} as 1 for "
            "what a flag predicts and 0 for the rest. Then explore the data again.",
            about="prediction",
        )
    return {
        value: outcome.chosen[0] if value in decision.chosen else outcome.others[0]
        for value in decision.values
    }


def _column(table: Table, answers: Answers, role: str, answer: str) -> YesNoColumn:
    [key] = answers.columns(role)
    missing = answers.arguments(table).get("missing", {}).get(str(key), [])
    found = list(table.in_full(key).rows_by_value)
    found = [found[position] for position in natural_order(found)]
    unknown = _among(found, missing)
    values = [value for value in found if value not in unknown]
    try:
        usual = _marked(values, yes_no.outcome_meanings(str(key), values, None))
    except InputError:  # The values are not 0 and 1, or yes and no.
        usual = []
    chosen = _among(values, answers.given.get(answer, []))
    return YesNoColumn(
        role=role, key=key, found=found, values=values, usual=usual, chosen=chosen or usual
    )


def _flags_as_audit_reads_them(
    decision: YesNoColumn, outcome: YesNoColumn, answers: Answers
) -> list[Any]:
    name, positive = str(decision.key), answers.given.get("positive")
    try:
        flags = yes_no.decision_meanings(name, decision.values, outcome.values, positive)
    except InputError:
        return []
    return _marked(decision.values, flags)


def _among(values: list[Any], wanted: Any) -> list[Any]:
    spellings = {plain_spelling(value) for value in as_list(wanted)}
    return [value for value in values if plain_spelling(value) in spellings] if spellings else []


def _marked(values: list[Any], marks: list[bool]) -> list[Any]:
    return [value for value, is_marked in zip(values, marks, strict=True) if is_marked]
