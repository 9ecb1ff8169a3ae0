"""Files, beside pandas reading the same file."""

import json
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import fairwidgets as fw
from benchmarks.data import people
from benchmarks.measure import Row, case, faster, fastest, in_new_process, within, within_memory
from benchmarks.subjects import audit_of

_JOBS = {"audit": audit_of, "pandas": pd.read_csv}


def _decisions(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    return people(rows).assign(
        id=np.arange(rows),
        sex=rng.choice(["Female", "Male"], rows),
        age=rng.integers(18, 80, rows),
        income=rng.lognormal(10, 1, rows).round(2),
        region=rng.choice(["north", "east", "south", "west"], rows),
    )


@case()
def csv() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        plain, german, frame = (
            Path(folder, "plain.csv"),
            Path(folder, "german.csv"),
            _decisions(10**6),
        )
        frame.to_csv(plain, index=False)
        frame.to_csv(german, index=False, sep=";", decimal=",")
        for path in (plain, german):
            pd.testing.assert_frame_equal(audit_of(path).metrics(), audit_of(frame).metrics())
        audit, table, theirs, in_german, their_german = fastest(
            lambda: audit_of(plain),
            lambda: fw.read_table(plain),
            lambda: pd.read_csv(plain),
            lambda: audit_of(german),
            lambda: pd.read_csv(german, sep=";", decimal=","),
            clock=time.process_time,
        )
        peaks = [in_new_process(__name__, job, plain)[1] for job in _JOBS]
    yield within(
        "`Audit(path)`, CSV of 1e6 rows and 8 columns", audit, "`read_csv`", theirs, 2, ceiling=4
    )
    yield within_memory("Its peak extra memory", peaks[0], "`read_csv`", peaks[1], 1)
    yield within("With semicolons and decimal commas", in_german, "`read_csv`", their_german, 3)
    yield within("`read_table`, that CSV", table, "`read_csv`", theirs, 3.5)


@case()
def csv_scaling() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        _decisions(10**6).to_csv(small, index=False)
        header, body = small.read_bytes().split(b"\n", 1)
        large.write_bytes(header + b"\n" + body * 10)
        (seconds, peak), (more_seconds, higher) = (
            in_new_process(__name__, "audit", path) for path in (small, large)
        )
    yield within("`Audit(path)`, CSV of 1e7 rows", more_seconds, "1e6 rows", seconds, 13)
    yield within_memory("Its peak extra memory", higher, "1e6 rows", peak, 13)


@case()
def workbook() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        _decisions(20_000).to_excel(path := Path(folder, "decisions.xlsx"), index=False)
        ours, theirs = fastest(
            lambda: audit_of(path), lambda: pd.read_excel(path, engine="openpyxl"), repeats=3
        )
    yield faster(
        "`Audit(path)`, a workbook of 20,000 rows", ours, "pandas with openpyxl", theirs, 3
    )


def _time_and_peak(job: str, path: str) -> tuple[float, int]:
    """Resident memory is sampled, since parsers allocate where tracemalloc cannot see."""
    with tempfile.NamedTemporaryFile(suffix=".csv") as few:  # So that imports are not counted.
        pd.read_csv(path, nrows=5000).to_csv(few.name, index=False)
        _JOBS[job](few.name)
    process, worker = psutil.Process(), threading.Thread(target=_JOBS[job], args=[path])
    before = peak = process.memory_info().rss
    start = time.process_time() - time.thread_time()
    worker.start()
    while worker.is_alive():
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.001)
    return time.process_time() - time.thread_time() - start, peak - before


if __name__ == "__main__":
    print(json.dumps(_time_and_peak(*sys.argv[1:])))
