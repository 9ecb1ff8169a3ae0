"""The back matter of a report or a workbook: its terms, its method and its limits."""

import re

from fairwidgets._version import __version__
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.amount import FEWEST_SHOWN
from fairwidgets.core.counts.factor import NOT_SHOWN
from fairwidgets.core.counts.names import quoted
from fairwidgets.core.results.amounts.gaps import amount_gaps, worse_side
from fairwidgets.core.results.gaps.direction import is_benefit
from fairwidgets.text import amount_words, numbers, sentences, setting
from fairwidgets.text.estimated import words

# A heading and its text.
Entry = tuple[str, str]

_MOST_SIZES = 12

_DECISION_TERMS = {
    "Selection rate": "The share of a group who {were_flagged}.",
    "Points": "Percentage points. From 20% to 25% is 5 points.",
    "Impact ratio": (
        "How often a group gets the favourable decision, divided by how often the best-placed "
        "group does. US hiring guidelines treat a ratio under 0.8 as a sign of adverse impact: "
        "the four-fifths rule."
    ),
}
_TERMS = {
    "Reference": "The group that the others are compared with. Here it is {base}.",
    "Interval": (
        "The range in which the true figure lies with {level} confidence. Few people give a wide "
        "one."
    ),
    "Tolerance": (
        "The ratios between two groups that count as near enough: {tolerance}. A gap is within "
        "tolerance when its whole interval lies in that range, outside when none of it does, and "
        "otherwise inconclusive."
    ),
    "p": "How often chance alone would give so large a gap, if there were truly none.",
}
_AMOUNT_TERMS = {
    "Standard deviations": (
        "A measure of how far people within a group typically lie from its mean. A gap of 0.5 is "
        "half that distance."
    ),
}
_SCORE_TERMS = {"Cutoff": "The score beyond which people are {acted}."}
_PROBABILITY_TERMS = {
    "Net benefit": (
        "True positives per person, less false positives counted at the odds of the cutoff."
    ),
    "Observed over expected": "The share who {were_positive}, over the mean score. It should be 1.",
    "Intercept and slope": "Of the outcome's log-odds on the score's. They should be 0 and 1.",
    "Brier score": "The mean squared distance between score and outcome. Lower is better.",
}
_COVARIATE_TERMS = {"Strata": "Sets of people who share one value of a column, such as {column}."}
_OUTCOME_TERMS = {
    "Prevalence": "The share of a group who {were_positive}.",
    "False positive rate (FPR)": "Of {those_negative}, the share who {were_flagged}.",
    "False negative rate (FNR)": "Of {those_positive}, the share who {were_clear}.",
    "True positive rate (TPR)": "Of {those_positive}, the share who {were_flagged}. Also: recall.",
    "Positive predictive value (PPV)": (
        "Of {those_flagged}, the share who {were_positive}. Also: precision."
    ),
    "Calibration": "Whether, at any one score, the same share of each group {were_positive}.",
    "AUC": (
        "How often one of {those_positive} scores higher than one of {those_negative}. A coin "
        "gives 0.5, and a perfect score 1."
    ),
    "Δ (delta)": (
        "How much more of the {stake} a group gets than the reference, on average, among people "
        "with the same outcome."
    ),
}
# No view or sheet has these where groups are estimated.
_OF_KNOWN_GROUPS = (*_PROBABILITY_TERMS, "Calibration", "Δ (delta)")
_CELLS = "tp, fp, fn and tn count true and false positives and negatives, and n all four."
_LIMIT_OF_GAP = (
    "A gap is a difference in rates. It does not show what caused it, and the absence of one "
    "does not show that a decision is fair."
)
_LIMIT_OF_ANY_GAP = (
    "A gap does not show what caused it, and the absence of one does not show that people were "
    "treated fairly."
)
_LIMIT_OF_SAMPLE = (
    "The figures describe the people in this data. Intervals allow for chance, and not for who "
    "was left out of the data, or for rows that belong together, unless the method says so."
)
_LIMIT_OF_LAW = "These are figures, not legal advice."
_LIMIT_OF_OUTCOME = (
    "Outcomes are taken as recorded. Where the record depends on the group, or on the decision "
    "itself, the error rates carry that bias."
)
_LIMIT_OF_NO_OUTCOME = (
    "No outcome was given, so nothing here says whether a decision was right, or whether the "
    "groups were alike in what the decision should rest on."
)
_LIMIT_OF_GIVEN = (
    "The groups may differ in what {amounts} should rest on. No finding allows for that."
)
_LIMIT_OF_PREDICTED = (
    "The figures trust {amounts} as a record of what the score should predict. If that record "
    "depends on a person's group, they carry the same bias."
)
_LIMIT_OF_COUNTS = (
    "This file holds counts, and no one's record. A very small count can still identify a person."
)
_LIMIT_OF_MEANS = "It holds no mean of fewer than {least} {counted}."
_OF_MEANS = "For a gap in an amount they span Welch's and Hall's, which allows for skew."
_OF_OVERLAP = "Groups that share people are taken as separate samples, which errs on the wide side."
_OF_SAME_SCORE = (
    "The gap at the same score is the group's coefficient in a regression on the score, band by "
    "band, with robust errors."
)
_OF_COLUMNS = "Columns that end in _linear are by regression. Other estimates are by weighting."
_DIRECTIONS = {
    1: "More is worse.",
    -1: "More is better.",
    0: "Nobody said whether more is better or worse.",
}


def who_is_counted(comparison: Comparison) -> str:
    state, people = comparison.state, comparison.study.words.people or sentences.counted(comparison)
    total = numbers.count(comparison.once_each.totals.people.sum())
    return f"{total} {people}, compared by {sentences.first_few(state.group_by)}."


def terms(comparison: Comparison) -> list[Entry]:
    study, tolerance = comparison.study, comparison.state.tolerance
    used = _TERMS | ({} if study.decided else _SCORE_TERMS)
    used |= _DECISION_TERMS if study.has_decision else {}
    used |= _AMOUNT_TERMS if study.amounts else {}
    used |= {} if study.outcome is None else _OUTCOME_TERMS
    if study.outcome is not None and not study.decided and comparison.scale.is_probability:
        used |= _PROBABILITY_TERMS
    used |= _COVARIATE_TERMS if study.covariates else {}
    blanks = {
        "column": next((factor.name for factor in study.covariates), ""),
        "base": comparison.labels[comparison.reference],
        "level": sentences.confidence_level(comparison),
        "tolerance": numbers.tolerance_range(tolerance),
    }
    if study.estimated:
        used = {term: used[term] for term in used if term not in _OF_KNOWN_GROUPS}
    ordered = sorted(used, key=str.casefold)
    own = [(name, f"The author's own: {formula}. {_CELLS}") for name, formula in study.formulas]
    return [*((term, sentences.say(comparison, used[term], **blanks)) for term in ordered), *own]


def terms_used(comparison: Comparison, text: str) -> list[Entry]:
    """The terms that occur in some text, in full or by the short name in their brackets."""

    def is_used(term: str) -> bool:
        names = term.removesuffix(")").split(" (")
        return any(re.search(rf"\b{re.escape(name)}\b", text, re.IGNORECASE) for name in names)

    return [(term, meaning) for term, meaning in terms(comparison) if is_used(term)]


def in_short(comparison: Comparison, comparisons: int) -> list[Entry]:
    """The method behind a report's findings, which came of so many comparisons."""
    study = comparison.study
    search = sentences.joined(
        f"Comparisons made: {numbers.count(comparisons)}. A finding is a gap that stands out from "
        f"chance at {sentences.confidence_level(comparison)} confidence, allowing for them all. "
        "Its intervals, in brackets, allow for them too"
        + (", and are built on Clopper and Pearson's." if study.has_decision else "."),
        _on_amounts(comparison),
        "The first page calls the tolerance the limit for a gap." if study.has_decision else "",
        "Weights enter through an effective sample size." if study.weighted else "",
        setting.clustering(comparison),
    )
    return [
        ("Groups", sentences.joined(_groups_with_sizes(comparison), _without_amounts(comparison))),
        ("Rule", sentences.joined(setting.setting(comparison), direction(comparison))),
        *_on_estimates(comparison),
        ("Findings", search),
        ("Limits", sentences.joined(_LIMIT_OF_SAMPLE, _limit_of_file(comparison), _LIMIT_OF_LAW)),
        ("Made with", f"fairwidgets {__version__}, on data with fingerprint {study.fingerprint}."),
    ]


def _on_estimates(comparison: Comparison, more: str = "") -> list[Entry]:
    if not comparison.study.estimated:
        return []
    return [("Two estimates", sentences.joined(words.method(comparison), more))]


def _on_amounts(comparison: Comparison) -> str:
    study = comparison.study
    if not study.amounts or study.estimated:
        return ""
    return sentences.joined(_OF_MEANS, "" if study.decided else _OF_SAME_SCORE)


def _without_amounts(comparison: Comparison) -> str:
    """For every amount, with a finding or not: how many lack it, or have it withheld."""
    said = []
    for name in comparison.study.amounts:
        gaps = amount_gaps(comparison, name, least=FEWEST_SHOWN)
        said.append(amount_words.left_out(comparison, name, gaps, comparison.ranked))
    return sentences.joined(*said)


def _limit_of_file(comparison: Comparison) -> str:
    of_means = _LIMIT_OF_MEANS.format(least=FEWEST_SHOWN, counted=sentences.counted(comparison))
    return sentences.joined(_LIMIT_OF_COUNTS, of_means if comparison.study.amounts else "")


def _groups_with_sizes(comparison: Comparison) -> str:
    people = comparison.totals.people
    sizes = []
    for group in sorted(range(len(people)), key=lambda group: -people[group]):
        size = (
            NOT_SHOWN
            if comparison.is_withheld(group)
            else sentences.count_format(comparison)(people[group])
        )
        sizes.append(f"{quoted(comparison.labels[group])} ({size})")
    if len(sizes) > _MOST_SIZES:
        sizes[_MOST_SIZES:] = [sentences.AND_MORE.format(count=len(sizes) - _MOST_SIZES)]
    return f"{sentences.listed(sizes)}."


def facts(comparison: Comparison) -> list[Entry]:
    study = comparison.study
    left_out = sentences.joined(setting.who_is_left_out(comparison), _without_amounts(comparison))
    return [
        ("Data", who_is_counted(comparison)),
        ("Rule", setting.setting(comparison, shows_delta=True)),
        ("Direction", direction(comparison)),
        ("Outcome", "None." if study.outcome is None else f"The column {study.outcome}."),
        ("Left out", left_out or "No rows."),
        *([("Groups", setting.OVERLAP)] if comparison.grouping.overlaps else []),
        *_on_estimates(comparison, _OF_COLUMNS),
        ("Intervals", intervals(comparison)),
        ("Data fingerprint", f"{study.fingerprint}. The same counts always give the same one."),
        ("Made with", f"fairwidgets {__version__}"),
    ]


def limits(comparison: Comparison) -> list[str]:
    study = comparison.study
    of_gap = _LIMIT_OF_ANY_GAP if study.amounts else _LIMIT_OF_GAP
    of_data = limit_of_amounts(comparison) or _LIMIT_OF_NO_OUTCOME
    if study.outcome is not None:
        of_data = _LIMIT_OF_OUTCOME
    return [of_gap, _LIMIT_OF_SAMPLE, of_data, _limit_of_file(comparison), _LIMIT_OF_LAW]


def amounts_named(comparison: Comparison) -> str:
    return sentences.first_few_phrases([f"“{name}”" for name in comparison.study.amounts])


def limit_of_amounts(comparison: Comparison) -> str:
    """What the figures on amounts take on trust. It is empty for an audit that has none."""
    study = comparison.study
    if not study.amounts:
        return ""
    wording = _LIMIT_OF_GIVEN if study.decided else _LIMIT_OF_PREDICTED
    return wording.format(amounts=amounts_named(comparison))


def direction(comparison: Comparison) -> str:
    if not comparison.study.has_decision:
        return _DIRECTIONS[worse_side(comparison, "mean")]
    wording = "Being {acted} is a {side}."
    if "favorable" in comparison.filled_in:
        wording = "Nobody said whether being {acted} is a benefit or a harm. It counts as a {side}."
    return sentences.say(comparison, wording, side=setting.SIDES[is_benefit(comparison)])


def intervals(comparison: Comparison) -> str:
    study = comparison.study
    methods = ["Wilson's for a rate", "Newcombe's for a difference", "Katz's for a ratio"]
    if comparison.is_estimated:
        methods = ["each spans the interval by weighting and that by regression"]
    elif study.knows_errors:
        methods += ["DeLong's for AUC", "Welch's for Δ", "seeded resampling for other metrics"]
    level = sentences.confidence_level(comparison)
    corrected = "Findings, subgroups and ratios to the highest rate"
    return sentences.joined(
        f"{level}: {sentences.listed(methods)}." if study.has_decision else f"{level}.",
        _on_amounts(comparison),
        f"{corrected if study.has_decision else 'Findings'} allow for every comparison made. "
        "Other figures do so only where they say it.",
        _OF_OVERLAP if comparison.grouping.overlaps else "",
        "Weights enter through an effective sample size." if study.weighted else "",
        setting.clustering(comparison),
    )
