"""The user's words for the decision and the outcome, bent into the phrases that sentences need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

from fairwidgets.core.errors import InputError, one_of

_IRREGULAR_PARTICIPLES = {"chosen", "given", "held", "kept", "let", "paid", "put", "sent", "shown"}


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
            states["positive"] = _as_outcome(self.outcome)
            states["negative"] = _as_outcome(self.no_outcome or _negate(self.outcome))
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
        stake = "benefit" if self.favorable else "penalty"
        return phrases | {"acted": acted, "people": self.people, "stake": stake}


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


def _as_participle(decision: str) -> str:
    first = decision.removeprefix("not ").split()[0].casefold()
    is_verb = first.endswith("ed") or first in _IRREGULAR_PARTICIPLES
    return decision if is_verb else f"rated {decision}"


def _as_outcome(outcome: str) -> tuple[str, str, str]:
    verb = outcome.removeprefix("who ")
    return verb, f"those {outcome}", verb if verb != outcome else f"were {outcome}"


def _negate(outcome: str) -> str:
    verb = outcome.removeprefix("who ")
    return f"not {outcome}" if verb == outcome else f"who had not {verb}"
