"""`fairwidgets gallery`: every view as a live page, for a class with no Python."""

import argparse
from pathlib import Path
from typing import Any

from fairwidgets import datasets
from fairwidgets.audit import Audit
from fairwidgets.core.state.policies import MinMax
from fairwidgets.sharing.export import write_page
from fairwidgets.sharing.report import page
from fairwidgets.widgets.exercise import Exercise
from fairwidgets.widgets.simulator import Simulator

_VIEWS = {
    "People": "Each group as 100 people",
    "ConfusionTables": "Right and wrong decisions, by group",
    "Disparities": "How large is each gap?",
    "Criteria": "Which criteria hold?",
    "Calibration": "Does a score mean the same in each group?",
    "ScoreDistribution": "How far apart are the scores?",
    "CutoffSweep": "What would another cutoff do?",
    "RocCurves": "How well does the score rank people?",
    "TradeOff": "Why the criteria cannot all hold",
    "ImpactReadout": "From error rates to months in prison",
    "Strata": "Does the gap remain among similar people?",
    "LabelBias": "What if the recorded outcomes are wrong?",
    "AdverseImpact": "The four-fifths rule",
    "ModelComparison": "COMPAS beside a count of priors",
}
_INDEX = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>fairwidgets gallery</title>
<body style="background: Canvas;
max-width: 42em; margin: 3em auto; padding: 0 1em; font: 17px/1.6 system-ui">
<main><h1>Fair prediction, live</h1>
<p>Each page works offline. Apart from the simulator, they show COMPAS scores and two-year rearrest
for 7,214 real people in Broward County, Florida, collected by ProPublica (Angwin, Larson, Mattu and
Kirchner, 2016). The methods follow Chouldechova (2017).</p>
<ul>{links}</ul></main></body></html>
"""


def add_to(commands: Any) -> None:
    about = "Write every view as a live page that needs no Python and no network."
    parser = commands.add_parser("gallery", help=about, description=about)
    parser.add_argument("folder", nargs="?", type=Path, default="gallery", help="default: gallery")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    audit = Audit(
        datasets.compas(),
        score=["decile_score", "priors_count"],
        outcome="two_year_recid",
        group="race",
        covariates=["priors_count", "c_charge_degree"],
        bins={"priors_count": [0, 3, 6, 10]},
        labels=("high risk", "rearrested", "defendants"),
        cutoff={"decile_score": 4, "priors_count": 2},
        reference="Caucasian",
        policy=MinMax(0, 24, unit="months"),
    )
    exercise = Exercise(audit, "Bring the FPR gap under 2 points. What happened to PPV?")
    pages = {"explorer": ("The whole audit", page(audit))}
    pages |= {
        view.lower(): (title, page(audit, view, title=title)) for view, title in _VIEWS.items()
    }
    task = page(audit, "Exercise", exercise._option_values(), "An exercise")
    pages["exercise"] = ("An exercise: equalize one error rate", task)
    audit.close()

    args.folder.mkdir(parents=True, exist_ok=True)
    for name, (_, html) in pages.items():
        write_page(args.folder / f"{name}.html", html)
    simulator = Simulator()
    simulator.to_html(args.folder / "simulator.html")
    simulator.close()
    titles = {name: title for name, (title, _) in pages.items()} | {"simulator": "The simulator"}
    links = "".join(f'<li><a href="{name}.html">{title}</a></li>' for name, title in titles.items())
    print(f"Open {write_page(args.folder / 'index.html', _INDEX.format(links=links))}")
    return 0
