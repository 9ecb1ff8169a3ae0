"""The flags that describe an audit, and the audit that they describe."""

import argparse
import csv
import warnings
from decimal import Decimal
from typing import Any

from fairwidgets.audit import Audit
from fairwidgets.core.counts.timeline import UNITS
from fairwidgets.core.errors import DataWarning, InputError
from fairwidgets.core.state.fields import SETTINGS
from fairwidgets.core.state.policies import Interpolation, MinMax
from fairwidgets.ingest.arguments import ARGUMENTS, Arguments
from fairwidgets.ingest.files.formats import is_parquet
from fairwidgets.ingest.files.options import Options
from fairwidgets.ingest.files.tables import read_for_audit
from fairwidgets.ingest.overlapping.argument import Overlapping
from fairwidgets.ingest.probabilities.argument import Probabilities

_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}
_POLICIES = {"minmax": MinMax, "interpolation": Interpolation}


def add_audit_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="text, a workbook, Parquet, Stata, SPSS or SAS"
    )
    columns = parser.add_argument_group("columns")
    add = columns.add_mutually_exclusive_group().add_argument
    add("--score", metavar="COLUMN", help="scores; one column for each model", **_SEVERAL)
    add("--prediction", metavar="COLUMN", help="decisions already made", **_SEVERAL)
    add("--selected", metavar="COLUMN", help="in a summary table, how many of --count")
    add("--stages", metavar="COLUMN", help="yes-or-no columns, in order", **_SEVERAL)
    add = columns.add_argument
    add("--outcome", metavar="COLUMN", help="what happened")
    add(
        "--positive",
        metavar="VALUE",
        help="the outcome value that the score predicts; repeat for more",
        action="append",
    )
    add("--amount", metavar="COLUMN", help="months, prices or needs; may stand alone", **_SEVERAL)
    add("--group", metavar="COLUMN", help="several are crossed", **_SEVERAL)
    add("--probabilities", metavar="GROUP=COLUMN", help="chances of each group", **_SEVERAL)
    add("--overlapping", metavar="COLUMN", help="lists of groups, or yes-or-no columns", **_SEVERAL)
    add("--list-separator", metavar="TEXT", default=",", help="in those lists; default: a comma")
    add("--covariates", metavar="COLUMN", help="columns to filter and stratify by", **_SEVERAL)
    add("--period", metavar="COLUMN", help="dates or ordered values, to follow gaps over time")
    add("--bins", metavar="COLUMN=BINS", help="age=4, age=25,45 (edges), date=month", **_SEVERAL)
    add("--missing", metavar="COLUMN=VALUE", help="means not known; COLUMN= for none", **_SEVERAL)
    add("--count", metavar="COLUMN", help="people per row of a frequency table")
    add("--weight", metavar="COLUMN", help="sampling weights")
    add("--cluster", metavar="COLUMN", help="rows that share a value are not independent")
    add("--formulas", metavar="NAME=FORMULA", help="your own metrics, of tp fp fn tn n", **_SEVERAL)

    add = parser.add_argument_group("the decision").add_argument
    add("--cutoff", metavar="NUMBER", help="or MODEL=NUMBER for each model", **_SEVERAL)
    add("--cutoff-for", metavar="TARGET=NUMBER", help="selection_rate=5%%, flagged=200, tpr=0.9")
    add("--group-cutoffs", metavar="GROUP=NUMBER", help="groups' own cutoffs", **_SEVERAL)
    add("--inclusive", action="store_true", help="flag scores equal to the cutoff too")
    add("--favorable", action="store_const", const=True, help="a flag, or more, is a benefit")
    harm: dict[str, Any] = {"dest": "favorable", "action": "store_const", "const": False}
    add("--unfavorable", "--no-favorable", help="a flag, or more, is a harm", **harm)
    add("--labels", metavar="WORDS", nargs="+", help="for the decision, outcome and people")
    add("--model", metavar="COLUMN", help="one of several score columns")

    add = parser.add_argument_group("the comparison").add_argument
    add("--reference", metavar="GROUP", help="default: the largest known; if crossed, Female,Asian")
    add("--groups", metavar="GROUP", help="the groups to compare; default: all", **_SEVERAL)
    add("--group-by", metavar="COLUMN", help="some of the group columns", **_SEVERAL)
    add("--where", metavar="COLUMN=VALUE", help="keep only these rows", **_SEVERAL)
    add("--tolerance", type=number, metavar="RATIO", help="default: 0.8")
    add("--confidence", type=number, metavar="LEVEL", help="default: 0.95")
    add("--min-group-size", type=int, metavar="N", help="withhold smaller groups")

    add = parser.add_argument_group("reading an ambiguous file").add_argument
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--header-row", type=int, metavar="N", help="the row of column names, from 1")
    add("--separator", metavar="CHARACTER", help="between values; 'tab' for a tab")
    add("--decimal", metavar="MARK", help="'.' or ','")
    add("--encoding", metavar="NAME", help="such as cp1251")


def audit_from(args: argparse.Namespace, **settings: Any) -> Audit:
    """A flag that is named as an argument or a setting of `Audit` is passed on as that."""
    if not (args.score or args.prediction or args.selected or args.stages or args.amount):
        raise InputError("Give --score, --prediction, --selected, --stages or --amount.")
    if not (args.group or args.probabilities or args.overlapping):
        raise InputError("Give --group, the column that says who is compared, or --probabilities.")
    flags = {name: getattr(args, name, None) for name in (*ARGUMENTS, *SETTINGS)}
    flags |= _parsed(args) | settings
    given: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    # Filtering or stratifying by a column makes it a covariate.
    implied = [*given.get("where", ()), *filter(None, [getattr(args, "by", None)])]
    implied = [name for name in implied if name != args.period or name in given["where"]]
    given["covariates"] = list(dict.fromkeys([*given.get("covariates", ()), *implied])) or None
    separator = "\t" if args.separator in ("tab", r"\t") else args.separator
    options = Options(args.sheet, args.header_row, separator, args.decimal, args.encoding)
    if args.cutoff_for and (args.cutoff or args.group_cutoffs):
        raise InputError("--cutoff-for sets the cutoff. Leave out --cutoff and --group-cutoffs.")
    needs_rows = args.probabilities or args.overlapping or (args.amount and args.score)
    is_lazy = is_parquet(args.file) and not needs_rows
    data = args.file if is_lazy else read_for_audit(args.file, Arguments.among(given), options)
    with warnings.catch_warnings():
        if args.cutoff_for:
            warnings.filterwarnings("ignore", "The default cutoff", DataWarning)
        audit = Audit(data, **given)
    if args.cutoff_for:
        target, amount = _pair("--cutoff-for", args.cutoff_for)
        audit.cutoff = audit.cutoff_for(**{target: number(amount)})
    return audit


def number(text: str) -> float:
    try:
        return float(Decimal(text[:-1]) / 100 if text.endswith("%") else text)
    except (ValueError, ArithmeticError):
        raise InputError(f"{text!r} is not a number. Write it like 0.45 or 45%.") from None


def policy(text: str) -> Any:
    kind, _, ends = text.partition("=")
    if kind not in _POLICIES or ends.count(",") != 1:
        raise argparse.ArgumentTypeError("write it like minmax=0,24 or interpolation=0,24")
    try:
        return _POLICIES[kind](*map(number, ends.split(",")))
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error).removesuffix(".")) from None


def _group_columns(args: argparse.Namespace) -> list[Any]:
    columns: list[Any] = []
    if args.probabilities:
        chances = [_pair("--probabilities", text, last=False) for text in args.probabilities]
        columns.append(Probabilities(dict(chances)))
    if args.overlapping:
        first, *others = args.overlapping
        columns.append(Overlapping(args.overlapping if others else first, args.list_separator))
    return [*columns, *(args.group or ())]


def _parsed(args: argparse.Namespace) -> dict[str, Any]:
    group_columns = _group_columns(args)

    def group(text: str | None) -> Any:
        if text is None or len(args.group_by or group_columns) == 1:
            return text
        return tuple(next(csv.reader(text.splitlines(), skipinitialspace=True), ()))

    own = [_pair("--group-cutoffs", text) for text in args.group_cutoffs or ()]
    bins = [_pair("--bins", text) for text in args.bins or ()]
    return {
        "group": group_columns,
        "bins": {column: _bins(text) for column, text in bins},
        "positive": args.positive[0] if len(args.positive or ()) == 1 else args.positive,
        "formulas": dict(_pair("--formulas", text, last=False) for text in args.formulas or ()),
        "cutoff": _cutoff(args.cutoff or []),
        "group_cutoffs": {group(name): _number_or_band(cutoff) for name, cutoff in own},
        "groups": args.groups and [group(name) for name in args.groups],
        "reference": group(args.reference),
        "focus": group(getattr(args, "focus", None)),
        "where": _lists("--where", args.where),
        "missing": {
            name: list(filter(None, values))
            for name, values in _lists("--missing", args.missing).items()
        },
    }


def _lists(flag: str, texts: list[str] | None) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for text in texts or ():
        column, value = _pair(flag, text, last=False)
        found.setdefault(column, []).append(value)
    return found


def _pair(flag: str, text: str, last: bool = True) -> tuple[str, str]:
    name, sign, value = text.rpartition("=") if last else text.partition("=")
    if not sign:
        raise InputError(f"{flag} takes NAME=VALUE, not {text!r}.")
    return name, value


def _bins(text: str) -> int | str | list[float]:
    if text in UNITS:
        return text
    return int(text) if text.isdecimal() else [number(edge) for edge in text.split(",") if edge]


def _cutoff(texts: list[str]) -> Any:
    if len(texts) == 1 and "=" not in texts[0]:
        return _number_or_band(texts[0])
    pairs = (_pair("--cutoff", text) for text in texts)
    return {model: _number_or_band(cutoff) for model, cutoff in pairs} or None


def _number_or_band(text: str) -> float | str:
    return text if text[:1].isalpha() else number(text)
