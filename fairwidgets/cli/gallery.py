"""`fairwidgets gallery`: the lessons and every view as live pages, for a class with no Python."""

import argparse
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from fairwidgets import datasets
from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.cli.demo import notebooks
from fairwidgets.core.state.policies import MinMax
from fairwidgets.sharing.document import Outline
from fairwidgets.sharing.report import (
    SHARED_SCRIPT,
    Pages,
    report,
    shared_script,
    standalone,
    write_page,
)
from fairwidgets.storage import disk
from fairwidgets.teaching.lessons import lesson
from fairwidgets.widgets.exercise import Exercise
from fairwidgets.widgets.simulator import Simulator
from fairwidgets.wire import catalogue

_INDEX = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>fairwidgets gallery</title>
<body style="background: Canvas;
max-width: 42em; margin: 3em auto; padding: 0 1em; font: 17px/1.6 system-ui">
<main><h1>Fair prediction, live</h1>
<p>The pages work offline, while they stay together in this folder.
Most show COMPAS scores and two-year rearrest
for 7,214 real people in Broward County, Florida, collected by ProPublica (Angwin, Larson, Mattu and
Kirchner, 2016). Net benefit and amounts are shown on 1,000 German loans (Hofmann, UCI Machine
Learning Repository, CC BY 4.0). The year of hiring is made up.
The methods follow Chouldechova (2017).</p>
<h2>The course</h2><ul>{lessons}</ul>
<h2>The views</h2><ul>{views}</ul></main></body></html>
"""
_HOME = [("index.html", "All pages")]
# By file name: the title, and the page.
_Pages = dict[str, tuple[str, str]]


def add_to(commands: Any) -> None:
    about = "Write the lessons and every view as live pages that need no Python and no network."
    parser = commands.add_parser("gallery", help=about, description=about)
    parser.add_argument("folder", nargs="?", type=Path, default="gallery", help="default: gallery")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    parts = {"lessons": _lessons(), "views": _views()}
    args.folder.mkdir(parents=True, exist_ok=True)
    disk.write_atomically(disk.as_path(args.folder / SHARED_SCRIPT), shared_script())
    links = dict.fromkeys(parts, "")
    for part, pages in parts.items():
        for name, (title, html) in pages.items():
            write_page(args.folder / f"{name}.html", html)
            links[part] += f'<li><a href="{name}.html">{escape(title)}</a></li>'
    print(f"Open {write_page(args.folder / 'index.html', _INDEX.format(**links))}")
    return 0


def _lessons() -> _Pages:
    paths, pages = sorted((notebooks() / "course").glob("*.ipynb")), {}
    for path in paths:
        title, body, payload = lesson(path)
        others = [(f"{each.stem}.html", f"Lesson {each.stem[0]}") for each in paths if each != path]
        pages[path.stem] = title, standalone(title, payload, body, [*_HOME, *others])
    return pages


def _year_of_hiring() -> Audit:
    """Made up, since none of the built-in data has dates."""
    men = [121, 117, 126, 119, 114, 123, 120, 125, 118, 122, 116, 124]
    women = [117, 120, 118, 122, 111, 116, 121, 119, 97, 88, 84, 80]
    return Audit(
        {
            "month": [f"2024-{month:02}" for month in range(1, 13)] * 2,
            "sex": ["Male"] * 12 + ["Female"] * 12,
            "hired": men + women,
            "applied": [400] * 24,
        },
        selected="hired",
        count="applied",
        group="sex",
        period="month",
        reference="Male",
        favorable=True,
        labels={"decision": "hired", "people": "applicants"},
    )


def _views() -> _Pages:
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
    sums_lent = Audit(
        datasets.german_credit(),
        amount={"Deutsche Mark lent": "amount", "months to repay": "duration_months"},
        group="age",
        bins={"age": [25, 35, 50]},
        labels={"people": "borrowers"},
    )
    defendants = datasets.compas()
    bands = pd.cut(defendants["decile_score"], [0, 4, 7, 10], labels=["Low", "Medium", "High"])
    tiers = Audit(
        defendants.assign(risk=bands),
        score="risk",
        group="race",
        labels={"people": "defendants"},
        favorable=False,
        cutoff="Low",
        reference="Caucasian",
    )
    writer = Pages(coordinator_of(audit))
    by_need = {
        catalogue.Need.PROBABILITY: Pages(coordinator_of(loans)),
        catalogue.Need.STAGES: Pages(coordinator_of(tiers)),
        catalogue.Need.PERIOD: Pages(coordinator_of(_year_of_hiring())),
        catalogue.Need.AMOUNT: Pages(coordinator_of(sums_lent)),
    }
    pages = {"explorer": ("The whole audit", report(coordinator_of(audit), Outline(), site=_HOME))}
    for view, listing in catalogue.results().items():
        source = next((by_need[need] for need in listing.needs if need in by_need), writer)
        pages[view.lower()] = listing.question, source.view(view, listing.question, _HOME)
    task = writer.view("Exercise", "An exercise", _HOME, exercise._option_values())
    pages["exercise"] = ("An exercise: equalize one error rate", task)
    audit.close()
    simulator = Simulator()
    pages["simulator"] = "The simulator", simulator._page(_HOME)
    simulator.close()
    return pages
