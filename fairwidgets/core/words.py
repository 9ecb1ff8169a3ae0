"""The user's words for the decision and the outcome, bent into the phrases that sentences need."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

from fairwidgets.core.errors import InputError, one_of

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

# A heading, a subject and a verb.
Forms = tuple[str, str, str]


@dataclass(frozen=True)
class Words:
    decision: str = ""
    outcome: str = ""
    people: str = ""
    no_decision: str = ""
    no_outcome: str = ""
    favorable: bool = False

    @cached_property
    def phrases(self) -> dict[str, str]:
        """Each state as a heading (`flagged`), a subject (`those_...`), a verb (`were_...`)."""
        decision = self.decision or ("selected" if self.favorable else "flagged")
        acted = _as_participle(decision)
        spared = _as_participle(self.no_decision) if self.no_decision else f"not {acted}"
        states = {
            "flagged": (decision, f"those {acted}", f"were {acted}"),
            "clear": (self.no_decision or f"not {decision}", f"those {spared}", f"were {spared}"),
            "positive": ("with the outcome", "those with the outcome", "had the outcome"),
            "negative": (
                "without the outcome",
                "those without the outcome",
                "did not have the outcome",
            ),
        }
        if self.outcome:
            states["positive"], states["negative"] = _outcome_forms(self.outcome)
            if self.no_outcome:
                states["negative"] = _outcome_forms(self.no_outcome)[0]
        phrases = {
            prefix + state: phrase
            for state, forms in states.items()
            for prefix, phrase in zip(("", "those_", "were_"), forms, strict=True)
        }
        # Why a figure is undefined.
        for state in states:
            phrases[f"none_{state}"] = f"the group has none of {phrases[f'those_{state}']}"
        phrases["none_at_all"] = "nobody is in this group"
        phrases["none_to_divide_by"] = "its formula has no value for this group"
        return phrases | {"acted": acted, "spared": spared, "people": self.people}


def words_from(labels: object, favorable: bool) -> Words:
    names = [field.name for field in fields(Words) if field.name != "favorable"]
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


def _is_participle(phrase: str) -> bool:
    first, *rest = phrase.casefold().removeprefix("not ").split()
    is_verb = re.fullmatch(r".+[^e]ed", first) or first in _IRREGULAR_PARTICIPLES
    return bool(is_verb) and rest != ["risk"]  # "Elevated risk" is a rating.


def _as_participle(decision: str) -> str:
    return decision if _is_participle(decision) else f"rated {decision}"


def _outcome_forms(outcome: str) -> tuple[Forms, Forms]:
    """For those who have the outcome, and for those who do not."""
    if outcome.startswith("not "):
        return _outcome_forms(outcome.removeprefix("not "))[::-1]
    verb, start = outcome.removeprefix("who "), outcome.casefold()
    if verb != outcome or _ACTIVE.match(start):
        negated = f"had not {verb}"
        return (verb, f"those who {verb}", verb), (negated, f"those who {negated}", negated)
    if _is_participle(outcome) or _ADJECTIVE.match(start):
        own, other = (
            (text, f"those {text}", f"were {text}") for text in (outcome, f"not {outcome}")
        )
        return own, other
    # Most likely a noun. Quoted, it reads well whatever it is.
    named = f"the outcome “{outcome}”"
    return (
        (outcome, f"those with {named}", f"had {named}"),
        (f"not “{outcome}”", f"those without {named}", f"did not have {named}"),
    )
