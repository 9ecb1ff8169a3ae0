"""The questions that ask for a column. Each row of `ROLES` has one."""

from dataclasses import replace
from typing import Any, NamedTuple

from fairwidgets.ingest.arguments import DECISION_ROLES, ROLES
from fairwidgets.ingest.suggestions.guesses import likeliest_main_role, likely_columns
from fairwidgets.ingest.suggestions.profiles import MOST_CODES, Profile
from fairwidgets.widgets.form.answers import MAIN_ROLES, OUT_OF, Answers
from fairwidgets.widgets.form.previews import fewest_rows, preview
from fairwidgets.widgets.form.question import Choice, Question
from fairwidgets.widgets.form.sources import Table

# These only qualify an audit. Any other role may make one by itself, so `Audit` is left to judge.
_QUALIFYING_ROLES = ("outcome", "group", "covariates", "count", "weight", "cluster", "period")


def main_question(table: Table, answers: Answers) -> Question:
    """One question asks for whichever of `MAIN_ROLES` the audit is about."""
    profiles = list(table.profiles.values())
    chosen = answers.columns(answers.main_role) if answers.main_role else []
    likely = [*likely_columns("score", profiles), *likely_columns("prediction", profiles)]

    def changes(picked: list[Any]) -> dict[str, Any]:
        if not picked:
            return _with_main_role(answers, None, None)
        role = likeliest_main_role(table.profiles[picked[0]], profiles)
        return _with_main_role(answers, role, picked[0])

    return Question(
        name="score",
        text="Which column is the score or decision?",
        control="menu",
        choices=_choices(table, list(dict.fromkeys(likely))),
        chosen=chosen,
        blank="Choose a column",
        hint=_previews(table, answers, chosen) or "Or an amount, such as pay, or a number selected",
        is_needed=not any(answers.columns(role) for role in ROLES if role not in _QUALIFYING_ROLES),
        covers=[*MAIN_ROLES, "positive"],
        changes=changes,
    )


class _Kind(NamedTuple):
    """Something that the main column can hold."""

    name: str
    meaning: str
    role: str
    out_of: int | None = None


_SEVERAL_PEOPLE = "Each row stands for several people"
_SCORE = _Kind("A score", "A cutoff turns it into a decision", "score")
_DECISION = _Kind("A decision", "It has been made already, so there is no cutoff", "prediction")
_AMOUNT = _Kind("An amount", "Such as pay or months. The groups' means are compared", "amount")
_STAGE = _Kind("The first of several stages", "Such as screen, interview and offer", "stages")
_NUMBER = _Kind("A number selected", _SEVERAL_PEOPLE, "selected")
_SHARE = _Kind("A share selected", f"{_SEVERAL_PEOPLE}, and 1 is all", "selected", out_of=1)
_PERCENT = _Kind("A percent selected", f"{_SEVERAL_PEOPLE}, and 100 is all", "selected", out_of=100)


def kind_question(table: Table, answers: Answers) -> Question | None:
    """Numbers do not say what they are. A salary would pass for a score, with a cutoff."""
    if answers.main_role is None:
        return None
    [key] = answers.columns(answers.main_role)
    profile, has_count = table.in_full(key), "count" in answers.given
    highest = max(profile.numbers, default=0)
    may_be_rate = has_count and profile.is_numeric and table.can_compute_with(key)
    is_possible = {
        _SCORE: profile.suits("numbers"),
        _DECISION: profile.distinct <= MOST_CODES,
        _STAGE: profile.distinct == 2,
        _AMOUNT: profile.is_numeric and not profile.is_yes_or_no,
        _NUMBER: profile.is_numeric and (has_count or not profile.is_yes_or_no),
        _SHARE: may_be_rate and highest <= 1 and not profile.is_whole,
        _PERCENT: may_be_rate and highest <= 100 and not profile.is_yes_or_no,
    }
    answered = (answers.main_role, answers.given.get(OUT_OF))
    [present] = [kind for kind in is_possible if (kind.role, kind.out_of) == answered]
    kinds = [kind for kind in is_possible if is_possible[kind] or kind == present]
    if len(kinds) == 1:
        return None

    def changes(picked: list[_Kind]) -> dict[str, Any]:
        kind = picked[0] if picked else present
        return _with_main_role(answers, kind.role, key) | {OUT_OF: kind.out_of}

    return Question(
        name="kind",
        text="What does that column hold?",
        control="menu",
        choices=[Choice(kind.name, kind) for kind in kinds],
        chosen=[present],
        hint=present.meaning,
        changes=changes,
    )


def _with_main_role(answers: Answers, role: str | None, key: Any) -> dict[str, Any]:
    changes: dict[str, Any] = {answers.main_role: None} if answers.main_role else {}
    if role is None:
        return changes
    changes["stages"] = None
    # A guess may have given this column to a role that cannot share it.
    changes |= {other: None for other in ("outcome", "count") if key in answers.columns(other)}
    if role == "amount":  # An outcome is what a score or a decision is judged by.
        changes["outcome"] = None
    return changes | {role: key}


def column_question(role: str, table: Table, answers: Answers) -> Question:
    hint = _previews(table, answers, answers.columns(role))
    if role == "outcome" and not hint:
        hint = "With none, you can compare who is chosen, but not who suffers mistakes"
    is_needed = role == "group" or (role == "count" and answers.main_role == "selected")
    question = Question(
        name=role,
        text=ROLES[role].question,
        control="menus" if ROLES[role].several else "menu",
        choices=_choices(table, likely_columns(role, list(table.profiles.values()))),
        chosen=answers.columns(role),
        blank="Choose a column" if is_needed else "None",
        hint=hint,
        is_needed=is_needed,
        covers={"outcome": ["positive"], "group": ["bins"]}.get(role, []),
    )
    if role != "stages" or answers.main_role not in DECISION_ROLES:
        return question
    # Stages take the place of a score or a decision.
    return replace(question, changes=lambda picked: _with_main_role(answers, role, picked))


def _choices(table: Table, likely: list[Profile]) -> list[Choice]:
    """Every other column is offered too, since a judgement by type and name can be wrong."""
    rest = [profile for profile in table.profiles.values() if profile not in likely]
    return [
        *(Choice(p.name, p.key, "Likely columns") for p in likely),
        *(Choice(p.name, p.key, "Other columns") for p in rest if not p.identifies_people),
        *(Choice(p.name, p.key, "Names or ids") for p in rest if p.identifies_people),
    ]


def _previews(table: Table, answers: Answers, keys: list[Any]) -> str:
    """Only a column that is chosen has any of its values sent to the page."""
    bins = answers.arguments(table).get("bins", {})
    lines = []
    for key in keys:
        line = preview(table.in_full(key), fewest_rows(answers))
        if isinstance(bins.get(str(key)), int):
            line += f", cut into {bins[str(key)]} ranges of about equal size"
        lines.append(line if len(keys) == 1 else f"{key}: {line}")
    return "\n".join(lines)
