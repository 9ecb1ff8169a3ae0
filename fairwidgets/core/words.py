"""The user's words for the decision and the outcome, bent into the phrases that sentences need."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from fairwidgets.core.errors import InputError, one_of

LABELS = ("decision", "outcome", "people", "no_decision", "no_outcome")
_MOST_VALUES_NAMED = 3
_IRREGULAR_PARTICIPLES = {
    *("chosen", "cut", "given", "held", "kept", "laid", "let", "paid", "put", "sent", "shown"),
    *("taken", "withdrawn", "withheld"),
}
# Outcomes that people do, and not ones that are done to them: "repaid", as against "rearrested".
_ACTIVE = re.compile(
    r"(re-?)?(paid|defaulted|offended|cidivated|lapsed|signed|covered|turned|sponded|appeared)\b"
    r"|(died|survived|graduated|passed|failed|succeeded|churned|quit|left|stayed|dropped|absconded"
    r"|completed|finished|performed|improved|developed|committed|missed|attended|enrolled)\b"
)
_ADJECTIVE = re.compile(
    r"(good|bad|late|ill|sick|well|dead|alive|absent|delinquent|violent|fraudulent|overdue|in|on"
    r"|at|\w+(ful|ous|ive|ble|worthy))\b"
)


class Forms(NamedTuple):
    """One state that a person can be in: "rearrested", "those rearrested", "were rearrested"."""

    heading: str
    subject: str
    verb: str


_UNNAMED_OUTCOME = (
    Forms("with the outcome", "those with the outcome", "had the outcome"),
    Forms("without the outcome", "those without the outcome", "did not have the outcome"),
)


@dataclass(frozen=True)
class Words:
    decision: str = ""
    outcome: str = ""
    people: str = ""
    no_decision: str = ""
    no_outcome: str = ""
    favorable: bool = False
    # These two stand in for an `outcome` that has no label: its column, and the values that
    # `positive=` gave. An older file has neither, so its sentences say "the outcome".
    outcome_column: str = ""
    positive: str = ""

    @cached_property
    def phrases(self) -> dict[str, str]:
        """Each state as a heading (`flagged`), a subject (`those_...`), a verb (`were_...`)."""
        decision = self.decision or ("selected" if self.favorable else "flagged")
        acted = _as_participle(decision)
        spared = _as_participle(self.no_decision) if self.no_decision else f"not {acted}"
        positive, negative = _UNNAMED_OUTCOME
        if self.outcome:
            positive, negative = _outcome_forms(self.outcome)
            if self.no_outcome:
                negative, _ = _outcome_forms(self.no_outcome)
        elif self.outcome_column:
            positive, negative = _column_forms(self.outcome_column, self.positive)
        not_decided = self.no_decision or f"not {decision}"
        states = {
            "flagged": Forms(decision, f"those {acted}", f"were {acted}"),
            "clear": Forms(not_decided, f"those {spared}", f"were {spared}"),
            "positive": positive,
            "negative": negative,
        }
        phrases = {}
        for state, forms in states.items():
            phrases[state] = forms.heading
            phrases[f"those_{state}"] = forms.subject
            phrases[f"were_{state}"] = forms.verb
        # Why a figure is undefined.
        for state, forms in states.items():
            phrases[f"none_{state}"] = f"the group has none of {forms.subject}"
        phrases["none_at_all"] = "nobody is in this group"
        phrases["none_to_divide_by"] = "its formula has no value for this group"
        return phrases | {"acted": acted, "spared": spared, "people": self.people}


def words_from(labels: object, favorable: bool) -> Words:
    names = list(LABELS)
    if labels is None:
        labels = {}
    elif isinstance(labels, Sequence) and not isinstance(labels, str) and 1 <= len(labels) <= 3:
        labels = dict(zip(names, labels, strict=False))
    if not isinstance(labels, Mapping) or not all(isinstance(v, str) for v in labels.values()):
        raise InputError(
            "labels must be words for the decision and the outcome, such as "
            f"('high risk', 'rearrested'), or a dict with keys from {names}."
        )
    chosen = {one_of("label", key, names): text.strip() for key, text in labels.items()}
    return Words(**chosen, favorable=favorable)


def with_outcome_column(words: Words, column: str, positive: Sequence[object]) -> Words:
    """`positive` is empty for a column of yes and no, however it spells them."""
    # "outcome" is what values that came with no name are called.
    if words.outcome or (column == "outcome" and not positive):
        return words
    values = sorted(map(str, positive))
    if len(values) > _MOST_VALUES_NAMED + 1:
        values[_MOST_VALUES_NAMED:] = [f"{len(values) - _MOST_VALUES_NAMED} more"]
    return replace(words, outcome_column=column, positive=" or ".join(values))


def _column_forms(column: str, positive: str) -> tuple[Forms, Forms]:
    """A column's name can be anything, so it is quoted with its value unless it is a known verb."""
    verb = column.casefold().removesuffix("?")
    if not positive and _ACTIVE.fullmatch(verb):
        return _outcome_forms(verb)

    def forms(condition: str) -> Forms:
        return Forms(f"“{condition}”", f"those with “{condition}”", f"had “{condition}”")

    if not positive:
        return forms(f"{column} = yes"), forms(f"{column} = no")
    return forms(f"{column} = {positive}"), forms(f"{column} other than {positive}")


def _is_participle(phrase: str) -> bool:
    first, *rest = phrase.casefold().removeprefix("not ").split()
    is_verb = re.fullmatch(r".+[^e]ed", first) or first in _IRREGULAR_PARTICIPLES
    return bool(is_verb) and rest != ["risk"]  # "Elevated risk" is a rating.


def _as_participle(decision: str) -> str:
    return decision if _is_participle(decision) else f"rated {decision}"


def _outcome_forms(outcome: str) -> tuple[Forms, Forms]:
    """For those who have the outcome, and for those who do not."""
    if outcome.startswith("not "):
        opposite, own = _outcome_forms(outcome.removeprefix("not "))
        return own, opposite
    if outcome.startswith("who ") or _ACTIVE.match(outcome.casefold()):
        did = outcome.removeprefix("who ")
        did_not = f"had not {did}"
        return Forms(did, f"those who {did}", did), Forms(did_not, f"those who {did_not}", did_not)
    if _is_participle(outcome) or _ADJECTIVE.match(outcome.casefold()):
        return (
            Forms(outcome, f"those {outcome}", f"were {outcome}"),
            Forms(f"not {outcome}", f"those not {outcome}", f"were not {outcome}"),
        )
    # Most likely a noun. Quoted, it reads well whatever it is.
    named = f"the outcome “{outcome}”"
    return (
        Forms(outcome, f"those with {named}", f"had {named}"),
        Forms(f"not “{outcome}”", f"those without {named}", f"did not have {named}"),
    )
