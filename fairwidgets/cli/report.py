"""`fairwidgets report`: an audit's results, for people or for programs."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.cli import output
from fairwidgets.cli.arguments import add_audit_flags, audit_from, policy
from fairwidgets.cli.summary import preamble, summary
from fairwidgets.core.errors import InputError

_FORMATS = {".txt": "text", ".json": "json", ".csv": "csv", ".html": "html", ".htm": "html"}
_STRATIFIED: dict[str, Callable[..., pd.DataFrame]] = {
    "metrics": Audit.metrics,
    "confusion": Audit.confusion,
    "disparities": Audit.disparities,
    "impact": Audit.impact,
}
_WHOLE: dict[str, Callable[[Audit], pd.DataFrame]] = {
    "criteria": Audit.criteria,
    "calibration": Audit.calibration,
    "sweep": Audit.sweep,
    "models": Audit.compare_models,
    "adverse_impact": Audit.adverse_impact,
    "ll144": lambda audit: audit.adverse_impact(layout="ll144"),
}


def add_to(commands: Any) -> None:
    about = "Summarise an audit as text, JSON, CSV or an interactive HTML page."
    parser = commands.add_parser("report", help=about, description=about)
    add_audit_flags(parser)
    add = parser.add_argument_group("the report").add_argument
    add("--metric", help="the metric compared; default: fpr, or selection_rate with no outcome")
    add("--focus", metavar="GROUP", help="the group that the leading sentence speaks of")
    add("--policy", type=policy, help="minmax=LOW,HIGH or interpolation=LOW,HIGH")
    add("--by", metavar="COLUMN", help="split the tables by a covariate")
    add("--table", choices=[*_STRATIFIED, *_WHOLE], help="only this table; CSV's default: metrics")
    add("--format", choices=["text", "json", "csv", "html"], help="default: by --output, or text")
    add("--notes", metavar="FILE", help="a file of notes to include")
    add("-o", "--output", type=Path, metavar="FILE", help="write here, and print nothing")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    kind = _format(args)
    if args.notes is not None and not Path(args.notes).is_file():
        raise InputError(f"There is no file of notes {args.notes!r}.")
    audit = audit_from(args)
    notes = [note.text for note in audit.notes] if args.notes else []
    if kind == "html":
        audit.to_html(args.output)
        return 0
    if kind == "csv":
        text = output.as_csv(_table(audit, args.table or "metrics", args.by))
    elif kind == "json":
        names = [args.table] if args.table else _usual_tables(audit, args.policy is not None)
        by = {name: args.by if args.table or name in _STRATIFIED else None for name in names}
        tables = {name: output.records(_table(audit, name, by[name])) for name in names}
        text = output.as_json(output.settings(audit) | {"notes": notes} | tables)
    elif args.table:
        heading = preamble(audit, by_median=args.table == "ll144")
        text = f"{heading}\n\n{output.as_text(_table(audit, args.table, args.by))}\n"
    else:
        text = summary(audit, args.by, args.policy is not None, notes)
    output.write(text, args.output, for_programs=kind != "text")
    return 0


def _format(args: argparse.Namespace) -> str:
    path, kind = args.output, args.format
    if path is not None:
        sources = [Path(name) for name in (args.file, args.notes) if name is not None]
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(f"--output would overwrite the input {str(path)!r}. Choose another.")
        if kind is None and path.suffix.lower() not in _FORMATS:
            raise InputError(f"End --output with {', '.join(_FORMATS)}, or give --format.")
        kind = kind or _FORMATS[path.suffix.lower()]
    if kind == "html" and path is None:
        raise InputError("An HTML report needs a file. Add -o report.html.")
    if kind == "html" and args.table:
        raise InputError("An HTML report holds every view. Leave out --table.")
    return str(kind or "text")


def _table(audit: Audit, name: str, by: str | None) -> pd.DataFrame:
    if name in _STRATIFIED:
        return output.keyed(audit, _STRATIFIED[name](audit, by=by), by)
    if by is not None:
        raise InputError(f"--by splits the tables {', '.join(_STRATIFIED)}, but not {name}.")
    return output.keyed(audit, _WHOLE[name](audit))


def _usual_tables(audit: Audit, has_policy: bool) -> list[str]:
    study = coordinator_of(audit).study
    applies = {
        "confusion": study.outcome is not None,
        "impact": has_policy,
        "models": len(study.tallies) > 1,
    }
    usual = [*_STRATIFIED, "criteria", "adverse_impact", "models"]
    return [name for name in usual if applies.get(name, True)]
