"""`fairwidgets check`: a gate for pipelines."""

import argparse
from typing import Any

import pandas as pd

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.cli import output
from fairwidgets.cli.arguments import add_audit_flags, audit_from
from fairwidgets.cli.summary import gaps, legend, preamble
from fairwidgets.core.errors import InputError


def add_to(commands: Any) -> None:
    about = "Exit with status 1 when a gap is outside the tolerance, and 0 otherwise."
    parser = commands.add_parser("check", help=about, description=about)
    add_audit_flags(parser)
    add = parser.add_argument_group("the check").add_argument
    add("--metric", nargs="+", action="extend", help="default: fpr, or else selection_rate")
    add("--format", choices=["text", "json", "csv"], default="text")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    audit = audit_from(args, metric=None)
    if len(audit.groups) < 2:
        raise InputError(f"There is only the group {audit.reference!r}, so no gap can be checked.")
    settings, tables, texts = output.settings(audit), {}, []
    for model in _models(audit, args):
        audit.model = model
        tables[model] = audit.disparities(args.metric or audit.metric)
        texts += [preamble(audit), output.as_text(gaps(tables[model]))]
    table = pd.concat(tables, names=["model"])
    verdict, sentence = _conclusion(table["verdict"].tolist())
    if args.format == "json":
        text = output.as_json({"verdict": verdict, **settings, "gaps": output.records(table)})
    elif args.format == "csv":
        text = output.as_csv(table)
    else:
        text = "\n\n".join([*texts, legend(audit), sentence]) + "\n"
    output.write(text, None, for_programs=args.format != "text")
    return int(verdict == "outside")


def _models(audit: Audit, args: argparse.Namespace) -> list[str]:
    models = [audit.model] if args.model else list(coordinator_of(audit).study.tallies)
    if len(models) > 1 and args.group_cutoffs:
        raise InputError("--group-cutoffs belong to one model. Name it with --model.")
    return models


def _conclusion(verdicts: list[str]) -> tuple[str, str]:
    outside, unsure = verdicts.count("outside"), verdicts.count("inconclusive")
    total = len(verdicts) - verdicts.count("reference")
    doubt = f"For {unsure} of {total} gaps the evidence is inconclusive: it cannot tell either way."
    if outside:
        found = f"OUTSIDE the tolerance: {outside} of {total} gaps."
        return "outside", f"{found} {doubt}" if unsure else found
    if unsure:
        return "inconclusive", f"INCONCLUSIVE. {doubt}"
    return "within", f"WITHIN the tolerance: {total} of {total} gaps."
