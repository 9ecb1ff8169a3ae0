"""A hundred million rows of Parquet, beside the one group-by that DuckDB needs for one cutoff."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import CUTOFF, people
from benchmarks.measure import Row, at_most, case, duration, fastest, in_new_process, within
from benchmarks.subjects import full_audit

_FILES, _ROWS_PER_FILE = 20, 5_000_000


@case(slow=True)
def parquet() -> Iterator[Row]:
    with tempfile.TemporaryDirectory(prefix="fairwidgets-bench-") as folder:
        for part in range(_FILES):
            people(_ROWS_PER_FILE, seed=part).to_parquet(Path(folder) / f"{part}.parquet")
        # In a process of its own, whose peak memory is that of this case alone.
        found = in_new_process(__name__, folder)
    peer = "DuckDB group-by, one cutoff"
    yield within("Full audit, 1e8 rows of Parquet", found["ours"], peer, found["theirs"], 3)
    gigabytes = found["peak"] / 1e9
    yield Row("Its peak memory", f"{gigabytes:.2f} GB", goal=at_most(gigabytes, 2, " GB"))
    yield Row("A cutoff between its stops", duration(found["recount"]))


def _measure(folder: str) -> None:
    import duckdb

    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    connection.execute("SET enable_external_file_cache = false")
    query = 'SELECT "group", outcome, score > ?, count(*) FROM read_parquet(?) GROUP BY ALL'

    def bare() -> list[tuple[str, int, bool, int]]:
        return connection.execute(query, [CUTOFF, f"{folder}/*.parquet"]).fetchall()

    audit = full_audit(folder)
    false_positives = {group: n for group, outcome, flagged, n in bare() if flagged and not outcome}
    assert audit.confusion()["fp"].to_dict() == false_positives
    ours, theirs = fastest(lambda: full_audit(folder), bare, repeats=3)
    [recount] = fastest(lambda: audit.update(cutoff=0.123456), repeats=1)
    print(json.dumps({"ours": ours, "theirs": theirs, "recount": recount, "peak": _peak_bytes()}))


def _peak_bytes() -> int:
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, `getrusage` would include the parent's peak.
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    _measure(sys.argv[1])
