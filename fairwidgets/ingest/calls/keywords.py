"""Keywords that `Audit` does not have."""

import difflib
from collections.abc import Iterable

from fairwidgets.core.errors import InputError
from fairwidgets.core.state.fields import SETTINGS
from fairwidgets.ingest.arguments import ARGUMENTS

# What scikit-learn, fairlearn, Aequitas, AIF360 and R's fairness call them.
_OTHER_NAMES = {
    **dict.fromkeys(["X", "df", "dataset"], "data"),
    **dict.fromkeys(["threshold", "thresholds"], "cutoff"),
    **dict.fromkeys(["y_true", "y", "label", "label_col", "label_value", "target"], "outcome"),
    **dict.fromkeys(["label_name", "label_names"], "outcome"),
    **dict.fromkeys(["y_score", "y_prob", "probs", "scores", "score_col", "estimator"], "score"),
    **dict.fromkeys(["y_pred", "preds"], "prediction"),
    **dict.fromkeys(["sensitive_features", "protected_attribute", "attr_cols"], "group"),
    "protected_attribute_names": "group",
    **dict.fromkeys(["base", "privileged_groups", "ref_groups_dict"], "reference"),
    "control_features": "covariates",
    "tau": "tolerance",
    "pos_label": "positive",
    "sample_weight": "weight",
}
_KEYWORDS = list(dict.fromkeys([*ARGUMENTS, *SETTINGS]))


def check_keywords(given: Iterable[str]) -> None:
    """Refuse all that are no setting of the state, each with the keyword that was meant."""
    wrong = [name for name in given if name not in SETTINGS]
    if not wrong:
        return
    sentences = [_corrected(name) for name in wrong]
    if any(name not in _OTHER_NAMES for name in wrong):
        sentences.append(f"The keywords are {', '.join(_KEYWORDS)}.")
    raise InputError("\n".join(sentences))


def _corrected(name: str) -> str:
    refusal = f"There is no keyword {name!r}."
    if name in _OTHER_NAMES:
        return f"{refusal} Here it is {_OTHER_NAMES[name]}=."
    # A slip in another library's name counts too: "treshold" is the cutoff.
    typed, known = name.casefold(), [*_KEYWORDS, *_OTHER_NAMES]
    candidates = [
        *(keyword for keyword in known if keyword.startswith(typed)),
        *difflib.get_close_matches(typed, known, n=1),
        *(keyword for keyword in _KEYWORDS if keyword in typed.split("_")),
    ]
    if not candidates:
        return refusal
    return f"{refusal} Did you mean {_OTHER_NAMES.get(candidates[0], candidates[0])!r}?"
