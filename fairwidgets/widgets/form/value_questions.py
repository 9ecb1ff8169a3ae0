"""The questions about the values of a decision or an outcome."""

from typing import Any

from fairwidgets.ingest.suggestions.call import has_literal
from fairwidgets.ingest.suggestions.profiles import MOST_CODES
from fairwidgets.widgets.form.answers import FLAGGING, MISSING_PREFIX, Answers
from fairwidgets.widgets.form.previews import label_of
from fairwidgets.widgets.form.question import Choice, Question
from fairwidgets.widgets.form.sources import Table
from fairwidgets.widgets.form.yes_no_columns import YesNoColumn, decision_column, outcome_column


def decision_questions(table: Table, answers: Answers) -> list[Question]:
    decision = decision_column(table, answers)
    if decision is None:
        return []
    hint = "The decision that you are asking about, such as hired or detained"
    return _questions(decision, FLAGGING, text="Which value counts as flagged?", hint=hint)


def outcome_questions(table: Table, answers: Answers) -> list[Question]:
    outcome = outcome_column(table, answers)
    if outcome is None:
        return []
    sign = "a high score" if answers.columns("score") else "a flag"
    hint = f"A flag then counts as right if {in_words(outcome)}" if outcome.chosen else ""
    return _questions(outcome, "positive", text=f"Which value does {sign} predict?", hint=hint)


def in_words(column: YesNoColumn) -> str:
    return f"{column.key} is {' or '.join(map(label_of, column.chosen))}"


def _questions(column: YesNoColumn, name: str, text: str, hint: str) -> list[Question]:
    if len(column.found) > MOST_CODES:  # The audit's own error says what to do.
        return []
    questions = [_unknown_question(column)] if len(column.found) > 2 else []
    if len(column.values) >= 2:
        questions.append(_yes_question(column, name, text, hint))
    return questions


def _unknown_question(column: YesNoColumn) -> Question:
    name = MISSING_PREFIX + column.role
    return Question(
        name=name,
        text="Does any value mean not known?",
        control="ticks",
        choices=[Choice(label_of(value), value) for value in column.found],
        chosen=[value for value in column.found if value not in column.values],
        hint="Such as pending or withdrawn",
        changes=lambda picked: {name: _written(picked) or None},
    )


def _yes_question(column: YesNoColumn, name: str, text: str, hint: str) -> Question:
    has_two = len(column.values) == 2

    def changes(picked: list[Any]) -> dict[str, Any]:
        if not picked or picked == column.usual:
            return {name: None}
        return {name: _written(picked)[0] if has_two else _written(picked)}

    return Question(
        name=name,
        text=text,
        control="buttons" if has_two else "ticks",
        choices=[Choice(label_of(value), value) for value in column.values],
        chosen=column.chosen,
        hint=hint if has_two else "Tick all that do. Any other value counts as the opposite",
        is_needed=True,
        changes=changes,
    )


def _written(values: list[Any]) -> list[Any]:
    return [value if has_literal(value) else str(value) for value in values]
