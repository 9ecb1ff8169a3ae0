"""Who is compared: plain columns, and any columns of chances or of groups that overlap."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fairwidgets.ingest.suggestions.profiles import Profile
from fairwidgets.ingest.values import plain_spelling
from fairwidgets.widgets.form.answers import MAIN_ROLES, Answers
from fairwidgets.widgets.form.column_questions import column_question
from fairwidgets.widgets.form.memberships import Chances, Listed, Membership, Ticked
from fairwidgets.widgets.form.question import Choice, Question
from fairwidgets.widgets.form.sources import Table

_SECTION = "Not one group for each person"
_OF_LISTS = "A person counts in every group that they name"
# How far from 1 the chances of a row may sum, on average, for their columns to be suggested.
_NEARLY_ONE = 0.02
_ROWS_TO_SUM = 2000
# A model's chances of each class sum to 1 too. So only columns with such a word are taken unasked.
_GROUP_WORDS = {"bisg", "bifsg", "race", "white", "black", "hispanic", "asian", "female", "women"}


def group_questions(table: Table, answers: Answers) -> list[Question]:
    """A table with no such columns gets the one plain question."""
    plain, chosen = column_question("group", table, answers), answers.entries("group")
    choices = [*plain.choices, *_memberships_on_offer(table, answers)]
    of_lists = _OF_LISTS if any(isinstance(entry, Listed) for entry in chosen) else ""
    hint = "\n".join(filter(None, [of_lists, plain.hint]))
    questions = [replace(plain, choices=choices, chosen=chosen, hint=hint)]
    for entry in chosen:
        if isinstance(entry, Chances):
            questions.append(_chances_question(table, answers, entry))
        elif isinstance(entry, Ticked):
            questions.append(_ticked_question(table, answers, entry))
    return questions


def suggested_chances(table: Table) -> Chances | None:
    """Columns that sum to 1, if their names say that they are of groups."""
    keys = _summing_to_one(table)
    words = {word for key in keys for word in table.profiles[key].words}
    return Chances(keys) if words & _GROUP_WORDS else None


def _memberships_on_offer(table: Table, answers: Answers) -> list[Choice]:
    chosen = answers.entries("group")
    present = {type(entry): entry for entry in chosen}
    choices = []
    if Chances in present or len(_with_chances(table, answers)) > 1:
        chances = present.get(Chances) or Chances(_summing_to_one(table))
        choices.append(Choice("Probabilities", chances, _SECTION))
    if Ticked in present or len(_with_ticks(table, answers)) > 1:
        choices.append(Choice("Yes/no columns", present.get(Ticked, Ticked(())), _SECTION))
    lists = [*(entry for entry in chosen if isinstance(entry, Listed)), *map(Listed, table.lists)]
    for listed in dict.fromkeys(lists):
        choices.append(Choice(f"Each group in {listed.key}", listed, _SECTION))
    return choices


def _chances_question(table: Table, answers: Answers, entry: Chances) -> Question:
    return _which_columns(
        answers,
        entry,
        name="chances",
        text="Which columns hold each person's chances?",
        hint="One for each group, as BISG gives them",
        offered=_with_chances(table, answers),
    )


def _ticked_question(table: Table, answers: Answers, entry: Ticked) -> Question:
    return _which_columns(
        answers,
        entry,
        name="ticked",
        text="Which columns say who is in a group?",
        hint="A person counts in every group for which they have a yes",
        offered=_with_ticks(table, answers),
    )


def _which_columns(
    answers: Answers,
    entry: Chances | Ticked,
    *,
    name: str,
    text: str,
    hint: str,
    offered: Sequence[Any],
) -> Question:
    keys = [*offered, *(key for key in entry.keys if key not in offered)]

    def changes(picked: list[Any]) -> dict[str, Any]:
        now: Membership = replace(entry, keys=tuple(key for key in keys if key in picked))
        return {"group": [now if each == entry else each for each in answers.entries("group")]}

    return Question(
        name=name,
        text=text,
        control="ticks",
        choices=[Choice(str(key), key) for key in keys],
        chosen=entry.keys,
        hint=hint,
        is_needed=True,
        changes=changes,
    )


def _with_chances(table: Table, answers: Answers) -> list[Any]:
    return [profile.key for profile in _free(table, answers) if _holds_chances(profile)]


def _with_ticks(table: Table, answers: Answers) -> list[Any]:
    return [profile.key for profile in _free(table, answers) if _holds_ticks(profile)]


def _free(table: Table, answers: Answers) -> list[Profile]:
    """The columns that are not what is audited."""
    taken = [key for role in (*MAIN_ROLES, "stages", "outcome") for key in answers.columns(role)]
    return [profile for profile in table.profiles.values() if profile.key not in taken]


def _holds_chances(profile: Profile) -> bool:
    has_fractions = profile.is_numeric and not profile.is_whole
    return has_fractions and min(profile.numbers) >= 0 and max(profile.numbers) <= 1


def _holds_ticks(profile: Profile) -> bool:
    """A survey often leaves a blank for no."""
    spellings = [plain_spelling(value) for value in list(profile.rows_by_value)[:2]]
    return profile.is_yes_or_no or spellings in (["1"], ["yes"])


def _summing_to_one(table: Table) -> tuple[Any, ...]:
    """Among the columns from 0 to 1, the neighbours whose sum is nearest to 1, if any is near."""
    keys = [profile.key for profile in table.profiles.values() if _holds_chances(profile)]
    if len(keys) < 2:
        return ()
    rows = np.column_stack([table.first_numbers(key, _ROWS_TO_SUM) for key in keys])
    rows = rows[~np.isnan(rows).any(axis=1)]
    if not len(rows):
        return ()
    best, least_distance = keys[:0], _NEARLY_ONE
    for start in range(len(keys)):
        sums = rows[:, start]
        for end in range(start + 1, len(keys)):
            sums = sums + rows[:, end]
            distance = np.abs(sums - 1).mean()
            if distance < least_distance:
                best, least_distance = keys[start : end + 1], distance
            if sums.mean() > 1 + _NEARLY_ONE:
                break
    return tuple(best)
