"""`fairwidgets report`: an audit's results, for people or for programs."""

import argparse
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.cli import output
from fairwidgets.cli.amounts import KINDS, amounts_table, distances_table
from fairwidgets.cli.arguments import add_audit_flags, audit_from, policy
from fairwidgets.cli.summary import preamble, summary, with_expected_counts
from fairwidgets.core.errors import DataWarning, InputError
from fairwidgets.core.results.findings.subgroups import WORSE_SIGNS
from fairwidgets.core.results.gaps.disparities import CORRECTIONS
from fairwidgets.core.results.selection.adverse_impact import BENCHMARKS, FOUR_FIFTHS
from fairwidgets.core.results.selection.layouts import selection_table
from fairwidgets.core.results.selection.local_law_144 import MedianRule, median_for
from fairwidgets.text import numbers, selection
from fairwidgets.text.tables import with_formats, written

_FORMATS = {
    ".txt": "text",
    ".json": "json",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
    ".xlsx": "xlsx",
}
_STRATIFIED: dict[str, Callable[..., pd.DataFrame]] = {
    "metrics": Audit.metrics,
    "confusion": Audit.confusion,
    "disparities": Audit.disparities,
    "impact": Audit.impact,
    "criteria": Audit.criteria,
    "amounts": amounts_table,
}
_WHOLE: dict[str, Callable[..., pd.DataFrame]] = {
    "findings": lambda audit: _ranked(audit.findings()),
    "scan": lambda audit, **options: _ranked(audit.scan(**options)),
    "calibration": Audit.calibration,
    "calibration_summary": Audit.calibration_summary,
    "decision_curve": Audit.decision_curve,
    "distances": distances_table,
    "funnel": Audit.funnel,
    "sweep": Audit.sweep,
    "trend": Audit.trend,
    "models": Audit.compare_models,
}
_LAYOUTS = {"adverse_impact": "groups", "ll144": "ll144"}
_MEDIAN_RULES: dict[str, MedianRule] = {"all": True, "filtered": "filtered", "off": False}
_ROUNDED_AS_SENTENCES = ("metrics", "disparities", "criteria", "impact")


def add_to(commands: Any) -> None:
    about = "Summarise an audit as text, JSON, CSV, a workbook or a report in HTML."
    parser = commands.add_parser("report", help=about, description=about)
    add_audit_flags(parser)
    add = parser.add_argument_group("the report").add_argument
    add("--metric", help="the metric compared; default: the leading finding's")
    add("--focus", metavar="GROUP", help="the group that the leading sentence speaks of")
    add("--policy", type=policy, help="minmax=LOW,HIGH or interpolation=LOW,HIGH")
    add("--by", metavar="COLUMN", help="split the tables by a column")
    add(
        "--table",
        choices=[*_STRATIFIED, *_WHOLE, *_LAYOUTS],
        help="only this table; CSV's default: metrics, or amounts",
    )
    add(
        "--format",
        choices=list(dict.fromkeys(_FORMATS.values())),
        help="default: by --output, or text",
    )
    add("--notes", metavar="FILE", help="a file of notes to include")
    add("-o", "--output", type=Path, metavar="FILE", help="write here, and print nothing")
    add("--correction", choices=CORRECTIONS, help="for --table disparities")
    add("--overall", action="store_true", help="for --table metrics: add a row for everyone")
    add("--match", choices=["selection_rate"], help="for --table models: flag equal shares")
    add("--worse", choices=list(WORSE_SIGNS), help="for --table scan: the side to search for")
    add("--kind", choices=KINDS, help="for --table amounts; default: mean")
    add("--save", metavar="FILE", help="also save the audit, for compare or fw.load")

    add = parser.add_argument_group("an HTML report").add_argument
    add("--title", help="default: A fairness audit of the score's column")
    add("--author", help="shown under the title")
    add("--sections", metavar="VIEW", nargs="+", action="extend", help="views to print too")

    add = parser.add_argument_group("adverse impact").add_argument
    add("--against", choices=BENCHMARKS, default="highest", help="whose rate to divide by")
    add("--median-rule", choices=_MEDIAN_RULES, help="for ll144: whose median; off for the cutoff")
    add("--exclude-small", action="store_true", help="for ll144: no ratio under 2%% of people")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    kind = _format(args)
    if args.notes is not None and not Path(args.notes).is_file():
        raise InputError(f"There is no file of notes {args.notes!r}.")
    _refuse_unused_flags(args, kind)
    audit = audit_from(args)
    notes = [note.text for note in audit.notes] if args.notes else []
    if args.save:
        audit.save(args.save)
    if kind == "html":
        audit.to_html(args.output, title=args.title, author=args.author, sections=args.sections)
        return 0
    if kind == "xlsx":
        audit.to_excel(args.output)
        return 0
    if kind == "csv":
        usual = "metrics" if coordinator_of(audit).study.has_decision else "amounts"
        text = output.as_csv(_table(audit, args, args.table or usual, args.by))
    elif kind == "json":
        names = [args.table] if args.table else _usual_tables(audit, args.policy is not None)
        by = {
            name: args.by
            if args.table or name in {*_STRATIFIED, *_LAYOUTS} - {"criteria"}
            else None
            for name in names
        }
        if not args.table and coordinator_of(audit).study.outcome is not None:
            # Nobody asked for impact ratios here, and their rows name what they assume.
            warnings.filterwarnings("ignore", "Being .* was taken as the benefit", DataWarning)
        tables = {name: output.records(_table(audit, args, name, by[name])) for name in names}
        text = output.as_json(output.settings(audit) | {"notes": notes} | tables)
    elif args.table:
        text = _table_as_text(audit, args)
    else:
        text = summary(audit, args.by, args.policy is not None, args.against, notes)
    output.write(text, args.output, for_programs=kind != "text")
    return 0


def _table_as_text(audit: Audit, args: argparse.Namespace) -> str:
    comparison, is_ll144 = coordinator_of(audit).comparison, args.table == "ll144"
    rule = _MEDIAN_RULES[args.median_rule or "all"] if is_ll144 else False
    median = median_for(comparison, rule)
    heading = preamble(comparison, median)
    if rule == "filtered" and args.by and median is not None:
        heading = "\n".join(["Each stratum has its own median.", *heading.splitlines()[1:]])
    table = _table(audit, args, args.table, args.by)
    if args.table in _LAYOUTS:
        table = with_expected_counts(comparison, table)
    if args.table in _LAYOUTS and not args.by:
        layout = selection.Layout(args.against, is_ll144, median, args.exclude_small)
        heading += f"\n\n{output.printable(selection.lead(comparison, layout))}"
        table = selection.written_selections(comparison, layout, table)
    elif args.table in _LAYOUTS:
        forms = {
            "impact_ratio": numbers.ratio_format(FOUR_FIFTHS),
            "impact_ratio_linear": numbers.ratio_format(FOUR_FIFTHS),
            "selection_rate": numbers.fine_share,
        }
        table = with_formats(table, forms)
    elif args.table in _ROUNDED_AS_SENTENCES:
        strata = comparison.strata(args.by).values() if args.by else [comparison]
        table = written(table, list(strata))
    return f"{heading}\n\n{output.as_named_text(comparison, table, args.by)}\n"


def _format(args: argparse.Namespace) -> str:
    path, kind = args.output, args.format
    if path is not None:
        sources = [Path(name) for name in (args.file, args.notes) if name is not None]
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(f"--output would overwrite the input {str(path)!r}. Choose another.")
        if kind is None and path.suffix.lower() not in _FORMATS:
            raise InputError(f"End --output with {', '.join(_FORMATS)}, or give --format.")
        kind = kind or _FORMATS[path.suffix.lower()]
    whole = {"html": "An HTML report", "xlsx": "A workbook"}.get(kind)
    if whole and path is None:
        raise InputError(f"{whole} needs a file. Add -o report.{kind}.")
    if whole and args.table:
        raise InputError(f"{whole} holds every result. Leave out --table.")
    return str(kind or "text")


def _refuse_unused_flags(args: argparse.Namespace, kind: str) -> None:
    has_ratios = args.table in _LAYOUTS or (not args.table and kind in ("text", "json"))
    needs = {
        "--median-rule needs --table ll144.": args.median_rule and args.table != "ll144",
        "--exclude-small needs --table ll144.": args.exclude_small and args.table != "ll144",
        "--correction needs --table disparities.": args.correction and args.table != "disparities",
        "--overall needs --table metrics.": args.overall and args.table != "metrics",
        "--match needs --table models.": args.match and args.table != "models",
        "--kind needs --table amounts.": args.kind and args.table != "amounts",
        "--worse needs --table scan.": args.worse and args.table != "scan",
        "--against needs --table adverse_impact.": args.against != "highest" and not has_ratios,
        "--title, --author and --sections need an HTML report: -o report.html.": kind != "html"
        and (args.title or args.author or args.sections),
    }
    if unmet := [message for message, is_unmet in needs.items() if is_unmet]:
        raise InputError(unmet[0])


def _table(audit: Audit, args: argparse.Namespace, name: str, by: str | None) -> pd.DataFrame:
    options = {
        flag: getattr(args, flag)
        for flag in ("correction", "overall", "match", "worse", "kind")
        if getattr(args, flag)
    }
    if name in _LAYOUTS:
        comparison = coordinator_of(audit).comparison
        rule = _MEDIAN_RULES[args.median_rule or "all"]
        table = selection_table(
            comparison, _LAYOUTS[name], args.against, by, rule, args.exclude_small
        )
    elif name in _STRATIFIED:
        table = _STRATIFIED[name](audit, by=by, **options)
    elif by is None:
        table = _WHOLE[name](audit, **options)
    else:
        splits = ", ".join([*_STRATIFIED, *_LAYOUTS])
        raise InputError(f"--by splits the tables {splits}, but not {name}.")
    return output.keyed(audit, table, by)


def _ranked(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))


def _usual_tables(audit: Audit, has_policy: bool) -> list[str]:
    study = coordinator_of(audit).study
    if not study.has_decision:
        return ["findings", "amounts"]
    are_known = not coordinator_of(audit).comparison.is_estimated
    applies = {
        "amounts": bool(study.amounts),
        "confusion": study.outcome is not None,
        "impact": has_policy,
        "criteria": are_known,
        "models": len(study.tallies) > 1 and are_known,
    }
    usual = ["findings", *_STRATIFIED, "adverse_impact", "models"]
    return [name for name in usual if applies.get(name, True)]
