"""Figures in the course's prose. Those in the guide's code are run with the lessons."""

from pathlib import Path

import nbformat
import pytest

import fairwidgets as fw

COURSE = Path(__file__).parents[2] / "notebooks" / "course"
BLACK, WHITE = "African-American", "Caucasian"


@pytest.fixture(scope="module")
def unsaid():
    """Those of the phrases that neither a lesson nor the guide holds."""
    cells = [
        cell.source for path in COURSE.glob("*.ipynb") for cell in nbformat.read(path, 4).cells
    ]
    text = " ".join(" ".join([*cells, (COURSE / "teachers-guide.md").read_text("utf-8")]).split())
    return lambda *phrases: [phrase for phrase in phrases if phrase not in text]


def rates(audit, black, white):
    table = audit.copy(group_cutoffs={BLACK: black, WHITE: white}).metrics()
    return table.loc[BLACK], table.loc[WHITE]


def points(own, base, name):
    return f"{100 * abs(own[name] - base[name]):.1f}"


def test_by_sex(compas, unsaid):
    audit = fw.Audit(compas, score="decile_score", outcome="two_year_recid", group="sex", cutoff=4)
    (_, women), (_, men) = audit.metrics().iterrows()
    tp, fp, _, tn = audit.confusion().loc["Female"]
    costs = [
        audit.sweep().eval(f"{ratio} * fp + fn").groupby("cutoff").sum() for ratio in (1, 3, 0.33)
    ]
    assert not unsaid(
        f"scores of {len(compas):,} people",
        f"false positive rate is {women.fpr:.0%}",
        f"{fp} of {fp + tn}",
        f"{fp} of {fp + tp}, or {women.fdr:.0%}",
        f"falls from {points(women, men, 'ppv')} points",
        f"grows from {points(women, men, 'fpr')} to",
        "cheapest cutoffs are {:g}, {:g} and {:g}".format(*(cost.idxmin() for cost in costs)),
    )


def test_by_race(audit, unsaid):
    (a, b), (a7, b7), (a8, b8) = rates(audit, 4, 4), rates(audit, 7, 7), rates(audit, 8, 7)
    own, base = (audit.confusion().loc[group] for group in (BLACK, WHITE))
    at_six = audit.calibration().xs(6, level=1)["rate"]
    native = audit.disparities("fpr").loc[("Native American", "fpr")]

    def fractions(part, rest):
        return " against ".join(f"{c[part]:,}/{c[part] + c[rest]:,}" for c in (own, base))

    assert not unsaid(
        f"FPR is {fractions('fp', 'tn')}, and FNR {fractions('fn', 'tp')}",
        f"PPV is {fractions('tp', 'fp')}",
        f"{at_six[BLACK]:.1%} and {at_six[WHITE]:.1%} were rearrested",
        f"FPRs fall to {a7.fpr:.0%} and {b7.fpr:.0%}",
        f"grows from {points(a, b, 'ppv')} to {points(*rates(audit, 6, 4), 'ppv')}",
        f"{a.prevalence:.0%} of the {BLACK} defendants and {b.prevalence:.0%}",
        f"FNR of {b.fnr:.0%} and PPV of {b.ppv:.0%}",
        f"flag {a8.selection_rate:.0%} and {b8.selection_rate:.0%}",
        f"miss {a8.fnr:.0%} and {b8.fnr:.0%}",
        f"FPRs are {a8.fpr:.1%} and {b8.fpr:.1%}",
        f"rates are {a.fpr:.0%} and {b.fpr:.0%}",
        f"about {24 * round(a.fpr, 2):.1f} and {24 * round(b.fpr, 2):.1f} months",
        f"Δ of {audit.impact(lambda score: 24 * (score >= 9)).loc[(BLACK, 0), 'delta']:.2f} months",
        f"the FPR gap is {points(a, b, 'fpr')} points",
        f"{native.value:.0%}, with an interval from {native.low:.0%} to {native.high:.0%}",
    )


@pytest.mark.parametrize(
    ("goal", "pairs", "phrase"),
    [
        ({}, [[5, 3], [6, 4], [7, 5], [8, 6], [9, 8]], "5 and 3, 7 and 5, 8 and 6, and 9 and 8"),
        ({"metric": "ppv", "gap": 0.01}, [[1, 3], [2, 4]], "Cutoffs of 2 and 4, or 1 and 3"),
        ({"metric": ["fpr", "fnr", "ppv"], "gap": 0.06}, [[8, 7]], "Only cutoffs of 8 and 7"),
        (
            {"metric": ["fpr", "fnr"]},
            [[5, 3], [6, 4], [7, 5], [9, 8]],
            "5 and 3, 7 and 5, and 9 and 8",
        ),
    ],
)
def test_the_guide_lists_every_solution(audit, unsaid, goal, pairs, phrase):
    assert fw.Exercise(audit, "", **goal).solutions().iloc[:, :2].to_numpy().tolist() == pairs
    assert not unsaid(phrase)


def test_the_simulator_and_the_lender(unsaid):
    simulator = fw.Simulator()
    (_, a), (_, b) = simulator.to_audit().metrics().iterrows()
    simulator.close()
    table = fw.datasets.fico()
    lender = fw.Audit(
        table,
        score="score",
        outcome="repaid",
        group="race",
        count="count",
        cutoff=40,
        focus="Black",
    )
    found = fw.Exercise(lender, "", metric="tpr").solutions().query("reference_cutoff == 40")
    scores = found["focus_cutoff"][found["focus_cutoff"].isin(table["score"])]
    start = lender.metrics()
    lender.close()
    assert not unsaid(
        f"about {a.fpr:.0%} each, and leave PPV at {a.ppv:.0%} against {b.ppv:.0%}",
        f"scores of {table['count'].sum():,} people",
        f"cutoff from {scores.min():g} to {scores.max():g}",
        f"grown from {points(start.loc['Black'], start.loc['White'], 'ppv')} points",
    )
