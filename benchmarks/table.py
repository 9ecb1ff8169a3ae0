"""The table of results in Markdown, and its place in docs/performance.md."""

from collections.abc import Mapping

from benchmarks.measure import Row

HEADING = (
    "| Case | What | fairwidgets | Beside a peer | Target | Met | Ceiling |\n"
    "|---|---|---|---|---|---|---|"
)
_START = "<!-- `python -m benchmarks --write` writes from here to the next comment. -->\n"
_END = "<!-- End of the results. -->\n"


def line(case: str, row: Row) -> str:
    verdict = ["", "", ""]
    if goal := row.goal:
        ceiling = f"**past {goal.ceiling}**" if goal.is_past_ceiling else goal.ceiling
        verdict = [goal.target, "yes" if goal.is_met else "**no**", ceiling]
    return f"| `{case}` | {' | '.join([row.what, row.ours, row.beside, *verdict])} |"


def with_results(page: str, machine: str, results: Mapping[str, list[Row] | None]) -> str:
    """The page with new results. A case that was not run has None, and keeps its lines."""
    before, rest = page.split(_START)
    earlier, after = rest.split(_END)
    lines = []
    for case, rows in results.items():
        if rows is None:
            lines += [each for each in earlier.splitlines() if each.startswith(f"| `{case}` |")]
        else:
            lines += [line(case, row) for row in rows]
    table = "\n".join([HEADING, *lines])
    return f"{before}{_START}\n{machine}\n\n{table}\n\n{_END}{after}"
