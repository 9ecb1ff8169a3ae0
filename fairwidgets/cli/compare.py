"""`fairwidgets compare`: has the gap changed between two saved audits?"""

import argparse
from typing import Any

from fairwidgets.audit.audit import coordinator_of, load
from fairwidgets.audit.compare import compare
from fairwidgets.cli import output
from fairwidgets.text.named_table import with_names
from fairwidgets.text.sentences import small_names


def add_to(commands: Any) -> None:
    about = "Show how each gap changed between two audits that report --save wrote."
    parser = commands.add_parser("compare", help=about, description=about)
    add = parser.add_argument
    add("before", metavar="BEFORE")
    add("after", metavar="AFTER")
    add("--metric", nargs="+", action="extend", help="default: all that both have")
    add("--format", choices=["text", "json", "csv"], default="text")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    before, after = load(args.before), load(args.after)
    table = compare(before, after, args.metric)
    if args.format == "json":
        text = output.as_json({"changes": output.records(table)})
    elif args.format == "csv":
        text = output.as_csv(table)
    else:
        earlier, later = coordinator_of(before).comparison, coordinator_of(after).comparison
        small = small_names(earlier) | small_names(later)
        text = f"{output.as_text(with_names(earlier, table, renamed=small))}\n"
    output.write(text, None, for_programs=args.format != "text")
    return 0
