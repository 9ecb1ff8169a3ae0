"""What the benchmarks make of their results. Nothing here is timed."""

import pytest

from benchmarks import __main__ as command
from benchmarks.measure import CASES, Case, faster, within


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs the command on a case that gives one row, and returns its status and the page."""
    page = tmp_path / "performance.md"
    page.write_bytes(command._PAGE.read_bytes())
    monkeypatch.setattr(command, "_PAGE", page)
    monkeypatch.setattr(command, "_machine", lambda: "A machine.")
    # The real cases import their peers, which is slow. One stands in for them, and is never run.
    monkeypatch.setattr(command, "_import_cases", lambda: None)
    monkeypatch.setitem(CASES, "groupby", Case(list, slow=False))
    monkeypatch.setattr("sys.argv", ["benchmarks", "made_up", "--write"])

    def run(row):
        monkeypatch.setitem(CASES, "made_up", Case(lambda: [row], slow=False))
        return command.main(), page.read_text(encoding="utf-8")

    return run


@pytest.mark.parametrize(
    ("row", "status", "verdict"),
    [
        (within("A job", 2, "a peer", 1, target=2), 0, "at most 2× | yes | 3×"),
        (within("A job", 3, "a peer", 1, target=2), 0, "at most 2× | **no** | 3×"),
        (within("A job", 4, "a peer", 1, target=2), 1, "at most 2× | **no** | **past 3×**"),
        (within("A job", 4, "a peer", 1, target=2, ceiling=5), 0, "at most 2× | **no** | 5×"),
        (faster("A job", 1, "a peer", 25, target=30), 0, "30× faster | **no** | 20× faster"),
        (faster("A job", 1, "a peer", 15, target=30), 1, "**no** | **past 20× faster**"),
    ],
)
def test_only_a_result_past_its_ceiling_fails(run, row, status, verdict):
    found, page = run(row)
    assert found == status
    assert f"| {verdict} |\n" in page


def test_a_run_replaces_its_own_rows_and_keeps_the_others(run):
    def rows_of(page):
        return {line for line in page.splitlines() if line.startswith("| `")}

    before = rows_of(command._PAGE.read_text(encoding="utf-8"))
    run(within("An earlier job", 1, "a peer", 1, target=2))
    _, page = run(within("A later job", 1, "a peer", 1, target=2))
    [added] = rows_of(page) - before
    assert "A later job" in added
    assert rows_of(page) & before == {row for row in before if row.startswith("| `groupby` |")}
    assert "pandas groupby" in page
