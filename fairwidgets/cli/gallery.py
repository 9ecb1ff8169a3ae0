"""`fairwidgets gallery`: every view as a live page, for a class with no Python."""

import argparse
from pathlib import Path
from typing import Any

from fairwidgets import datasets
from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.core.state.policies import MinMax
from fairwidgets.sharing.document import Outline
from fairwidgets.sharing.report import Pages, report, write_page
from fairwidgets.widgets.exercise import Exercise
from fairwidgets.widgets.simulator import Simulator
from fairwidgets.wire import catalogue

_INDEX = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>fairwidgets gallery</title>
<body style="background: Canvas;
max-width: 42em; margin: 3em auto; padding: 0 1em; font: 17px/1.6 system-ui">
<main><h1>Fair prediction, live</h1>
<p>Each page works offline. Most show COMPAS scores and two-year rearrest
for 7,214 real people in Broward County, Florida, collected by ProPublica (Angwin, Larson, Mattu and
Kirchner, 2016). Net benefit is shown on 1,000 German loans (Hofmann, UCI Machine Learning
Repository, CC BY 4.0). The methods follow Chouldechova (2017).</p>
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
        favorable=False,
        cutoff={"decile_score": 4, "priors_count": 2},
        reference="Caucasian",
        policy=MinMax(0, 24, unit="months"),
    )
    exercise = Exercise(audit, "Bring the FPR gap under 2 points. What happened to PPV?")
    loans = Audit(
        datasets.german_credit(),
        score="default_probability",
        outcome="default",
        group="age",
        bins={"age": [25]},
        labels=("declined", "who defaulted", "borrowers"),
        favorable=False,
        cutoff=0.3,
    )
    writer, of_loans = Pages(coordinator_of(audit)), Pages(coordinator_of(loans))
    pages = {"explorer": ("The whole audit", report(coordinator_of(audit), Outline()))}
    for view, listing in catalogue.results().items():
        source = of_loans if catalogue.Need.PROBABILITY in listing.needs else writer
        pages[view.lower()] = listing.question, source.view(view, listing.question)
    task = writer.view("Exercise", "An exercise", exercise._option_values())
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
