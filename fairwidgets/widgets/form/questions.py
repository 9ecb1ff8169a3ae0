"""What the form asks, given the answers so far: the usual questions, and the rarer ones."""

from typing import Any

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.core.counts.grouping import Codes, Grouping
from fairwidgets.ingest.arguments import ROLES
from fairwidgets.ingest.suggestions.call import has_literal
from fairwidgets.ingest.suggestions.profiles import MOST_CODES, MOST_LEVELS
from fairwidgets.text import numbers
from fairwidgets.widgets.form.answers import LABEL_PREFIX, Answers
from fairwidgets.widgets.form.column_questions import column_question, kind_question, main_question
from fairwidgets.widgets.form.group_questions import group_questions
from fairwidgets.widgets.form.previews import FEWEST_PEOPLE, label_of
from fairwidgets.widgets.form.question import Choice, Question, as_typed
from fairwidgets.widgets.form.sources import Table
from fairwidgets.widgets.form.value_questions import decision_questions, in_words, outcome_questions
from fairwidgets.widgets.form.yes_no_columns import decision_column

# Every other row of `ROLES` is asked for under "More questions".
_USUAL_ROLES = ("score", "prediction", "selected", "group", "outcome")
# For each entry of `labels`, its question and an example.
_WORDS = {
    "decision": ("What is being flagged called?", "refused"),
    "outcome": ("What is the outcome called?", "rearrested"),
    "people": ("What are the people called?", "applicants"),
}


def usual_questions(
    table: Table, answers: Answers, audit: Audit | None, suggested: list[str]
) -> list[Question]:
    """`audit` is what the answers give, if they give one."""
    in_sight, _ = _other_roles(answers, suggested)
    questions = [
        None if answers.columns("stages") else main_question(table, answers),
        kind_question(table, answers),
        *decision_questions(table, answers),
        _cutoff_question(table, answers, audit),
        *(column_question(role, table, answers) for role in in_sight),
        _direction_question(table, answers),
        *group_questions(table, answers),
        _reference_question(answers, audit),
        None if answers.main_role == "amount" else column_question("outcome", table, answers),
        *outcome_questions(table, answers),
    ]
    return [question for question in questions if question]


def _other_roles(answers: Answers, suggested: list[str]) -> tuple[list[str], list[str]]:
    """The rarer roles: those that are asked in sight, and those that are folded away.

    One that was `suggested` is in sight, so that no guess goes unseen.
    """
    roles = [role for role in ROLES if role not in (*_USUAL_ROLES, answers.main_role)]
    if answers.main_role is None:  # The first question asks for an amount that stands alone.
        roles.remove("amount")
    wanted = [*suggested, "count"] if answers.main_role == "selected" else suggested
    if answers.columns("stages"):
        wanted = [*wanted, "stages"]
    in_sight = [role for role in roles if role in wanted]
    return in_sight, [role for role in roles if role not in in_sight]


def rare_questions(table: Table, answers: Answers, suggested: list[str]) -> list[Question]:
    _, folded = _other_roles(answers, suggested)
    questions = [column_question(role, table, answers) for role in folded]
    if answers.columns("score"):
        questions.append(
            Question(
                name="inclusive",
                text="Is a score right at the cutoff flagged?",
                control="buttons",
                choices=[Choice("No", False), Choice("Yes", True)],
                chosen=[answers.given.get("inclusive", False)],
                changes=lambda picked: {"inclusive": True if any(picked) else None},
            )
        )
    for entry, (text, example) in _WORDS.items():
        name = LABEL_PREFIX + entry
        has_subject = {
            "decision": answers.main_role != "amount",
            "outcome": "outcome" in answers.given,
        }
        if has_subject.get(entry, True):
            chosen = _given(answers, name)
            blank = f"such as {example}"
            questions.append(
                Question(name=name, text=text, control="text", chosen=chosen, blank=blank)
            )
    return questions


def reference_of(grouping: Grouping, codes: Codes) -> Any:
    """A group as the call names it: by its values, or by its labels if those are dates, say."""
    if has_literal(key := grouping.key(codes)):
        return key
    labels = grouping.labels(codes)
    return tuple(labels) if len(labels) > 1 else labels[0]


def cutoff_of(audit: Audit) -> Any:
    """The audit's cutoff as the form has it: a band's name, or else a number."""
    study, state = coordinator_of(audit).study, coordinator_of(audit).state
    cutoff = state.cutoffs[state.model]
    return study.band_at(state.model, cutoff) or as_typed(cutoff)


def _given(answers: Answers, name: str) -> list[Any]:
    return [answers.given[name]] if name in answers.given else []


def _reference_question(answers: Answers, audit: Audit | None) -> Question:
    chosen = _given(answers, "reference")
    choices = [Choice(label_of(value), value) for value in chosen]
    if audit is not None:
        study = coordinator_of(audit).study
        grouping = study.grouping(tuple(factor.name for factor in study.groups))
        choices = [
            Choice(grouping.label(codes), reference_of(grouping, codes))
            for rank, codes in enumerate(grouping.by_size)
            if (rank < MOST_LEVELS and grouping.people[codes] >= FEWEST_PEOPLE)
            or reference_of(grouping, codes) in chosen
        ]
    return Question(
        name="reference",
        text="Who is the reference?",
        control="menu",
        choices=choices,
        chosen=chosen,
        blank="The largest group",
        hint="The other groups are compared with this one",
    )


def _cutoff_question(table: Table, answers: Answers, audit: Audit | None) -> Question | None:
    if not answers.columns("score"):
        return None
    bands = table.profiles[answers.columns("score")[0]].bands
    chosen = _given(answers, "cutoff")
    side = "at or above" if answers.given.get("inclusive") else "above"
    blank, hint = "", f"Scores {side} it are flagged"
    if audit is not None:
        cutoff = label_of(cutoff_of(audit))
        hint = f"Scores {side} {cutoff} are flagged: {numbers.share(_share_flagged(audit))}"
        hint += " of people" if chosen else " of people. Give the cutoff that is really used"
        blank = "" if chosen else cutoff
    return Question(
        name="cutoff",
        text="What is the cutoff?",
        control="menu" if bands else "number",
        choices=[Choice(band, band) for band in bands],
        chosen=chosen,
        blank="The default" if bands else blank,
        hint=hint,
        covers=["inclusive"],
    )


def _share_flagged(audit: Audit) -> float:
    """Of everyone, whatever filter or groups' own cutoffs the Explorer has been given since."""
    study, state = coordinator_of(audit).study, coordinator_of(audit).state
    tally = study.tallies[state.model]
    cutoff = tally.scale.exact(state.cutoffs[state.model])
    parts = [part for bucket in tally.buckets for part in bucket.parts]
    unflagged = sum(part.below(cutoff, study.inclusive).people for part in parts)
    return float(1 - unflagged / tally.people.sum())


def _direction_question(table: Table, answers: Answers) -> Question:
    """Nothing but the user ever answers this."""
    text = "Is being flagged good or bad for the person?"
    hint = "A job offer is good, and a refused loan is bad"
    decision = decision_column(table, answers)
    if decision and 0 < len(decision.chosen) <= MOST_CODES:
        hint = f"Flagged means that {in_words(decision)}"
    elif answers.columns("stages"):
        text = "Is passing a stage good or bad for the person?"
        hint = "Getting to an interview is good, and being sent to trial is bad"
    elif answers.main_role == "selected":
        text = "Is being selected good or bad for the person?"
    elif answers.main_role == "amount":
        text = "Is a higher amount good or bad for the person?"
        hint = "More pay is good, and a longer sentence is bad"
    return Question(
        name="favorable",
        text=text,
        control="buttons",
        choices=[Choice("Good", True), Choice("Bad", False)],
        chosen=_given(answers, "favorable"),
        hint=hint,
    )
