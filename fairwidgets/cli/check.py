"""`fairwidgets check`: a gate for pipelines."""

import argparse
from typing import Any

import pandas as pd

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.audit.gate.check import judge
from fairwidgets.audit.gate.pooled import other_blocks, rows_of_metrics
from fairwidgets.audit.gate.scope import Scope
from fairwidgets.cli import output
from fairwidgets.cli.arguments import add_audit_flags, audit_from
from fairwidgets.cli.summary import gaps, preamble
from fairwidgets.core.errors import InputError
from fairwidgets.text.blocks import Block


def add_to(commands: Any) -> None:
    about = "Exit with status 1 when a gap is outside the tolerance, and 0 otherwise."
    parser = commands.add_parser("check", help=about, description=about)
    add_audit_flags(parser)
    add = parser.add_argument_group("the check").add_argument
    add(
        "--metric",
        nargs="+",
        action="extend",
        help="or an amount; default: fpr, selection_rate or every amount",
    )
    add("--by", metavar="COLUMN", help="check within each period, or each level of a column")
    add("--require", choices=["within"], help="also fail a gap that is inconclusive")
    add("--correction", metavar="simultaneous", help="allow for the number of gaps")
    add("--format", choices=["text", "json", "csv"], default="text")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    audit = audit_from(args, metric=None)
    coordinator = coordinator_of(audit)
    models = _models(audit, args)
    scope = Scope(coordinator.comparison, models, args.metric, args.require, args.correction)
    judgement = judge(coordinator, scope, args.by)
    table = pd.concat(judgement.tables, names=["model"])
    if not coordinator.study.has_decision:
        table = table.droplevel("model")
    if args.format == "json":
        result = {
            "verdict": judgement.verdict,
            "passed": judgement.passes,
            "conclusion": judgement.conclusion,
        }
        text = output.as_json(result | output.settings(audit) | {"gaps": output.records(table)})
    elif args.format == "csv":
        text = output.as_csv(table)
    else:
        parts = _in_full(scope) if judgement.is_pooled else map(_as_text, judgement.evidence)
        legend = "\n".join(map(output.printable, judgement.legend.splitlines()))
        text = "\n\n".join([*parts, legend, _as_text(judgement.conclusion)]) + "\n"
    output.write(text, None, for_programs=args.format != "text")
    return int(not judgement.passes)


def _in_full(scope: Scope) -> list[str]:
    """A log has room for more columns than a notebook shows."""
    parts = []
    for checked in scope.judged.values():
        parts.append(preamble(checked.comparison))
        if scope.names:
            table = rows_of_metrics(checked, scope.names)
            parts.append(output.as_text(gaps(table, [checked.comparison])))
        parts += map(_as_text, other_blocks(checked, scope.names))
    return parts


def _as_text(block: Block) -> str:
    if isinstance(block, str):
        return output.printable(block)
    return output.as_text(block if block.index.name else block.rename_axis("group"))


def _models(audit: Audit, args: argparse.Namespace) -> list[str]:
    models = [audit.model] if args.model else list(coordinator_of(audit).study.tallies)
    if len(models) > 1 and args.group_cutoffs:
        raise InputError("--group-cutoffs belong to one model. Name it with --model.")
    return models
