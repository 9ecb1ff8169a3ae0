"""`fairwidgets check`: a gate for pipelines."""

import argparse
from typing import Any

import pandas as pd

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.audit.gate_by_stratum import checked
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
    comparison = coordinator_of(audit).comparison
    check = checked(
        coordinator_of(audit),
        _models(audit, args),
        args.metric,
        by=args.by,
        require=args.require,
        correction=args.correction,
    )
    table = pd.concat(check._tables, names=["model"])
    if not comparison.study.has_decision:
        table = table.droplevel("model")
    if args.format == "json":
        result = {"verdict": check.verdict, "passed": bool(check), "conclusion": check._conclusion}
        text = output.as_json(result | output.settings(audit) | {"gaps": output.records(table)})
    elif args.format == "csv":
        text = output.as_csv(table)
    elif args.by:
        conclusion, *blocks = check._blocks()
        text = "\n\n".join(map(_as_text, [*blocks, conclusion])) + "\n"
    else:
        parts = []
        for model, amounts in check._amounts.items():
            judged = comparison.at(model=model)
            parts.append(preamble(judged))
            if model in check._named_tables:
                parts.append(output.as_text(gaps(check._named_tables[model], [judged])))
            parts += map(_as_text, [*check._stages[model], *amounts.blocks()])
        text = "\n\n".join([*parts, check._legend, output.printable(check._conclusion)]) + "\n"
    output.write(text, None, for_programs=args.format != "text")
    return int(not check)


def _as_text(block: Block) -> str:
    if isinstance(block, str):
        return output.printable(block)
    return output.as_text(block if block.index.name else block.rename_axis("group"))


def _models(audit: Audit, args: argparse.Namespace) -> list[str]:
    models = [audit.model] if args.model else list(coordinator_of(audit).study.tallies)
    if len(models) > 1 and args.group_cutoffs:
        raise InputError("--group-cutoffs belong to one model. Name it with --model.")
    return models
