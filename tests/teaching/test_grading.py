import io
import json
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import fairwidgets as fw
from tests.samples.homework import KEY, homework

# As the page wrote it. Every later release must mark it.
SAMPLE = Path(__file__).with_name("answers-1.json")


@pytest.fixture
def hand_in(tmp_path):
    def write(file, tasks=(), encoding="utf-8", **changes):
        answers = json.loads(SAMPLE.read_bytes()) | {"name": file} | changes
        for place, work in dict(tasks).items():
            answers["tasks"][place - 1] |= work
        (tmp_path / file).write_text(json.dumps(answers), encoding=encoding)

    return write


def test_the_first_format_is_marked(audit, tmp_path):
    shutil.copy(SAMPLE, tmp_path)
    assert fw.grade(homework(audit), tmp_path)[["status", "passed"]].to_numpy().tolist() == [
        ["marked", 4]
    ]


def test_the_page_holds_no_key_and_none_of_the_teachers_work(audit, tmp_path):
    assignment = homework(audit)
    before = assignment.to_html(tmp_path / "before.html").read_text(encoding="utf-8")
    audit.group_cutoffs = {"African-American": 6}
    audit.annotate("The answer is six and four")
    assert assignment.to_html(tmp_path / "after.html").read_text(encoding="utf-8") == before
    assert str(KEY) not in before
    pages = {
        fw.Assignment([{"question": "Which?", "choices": ["a", "b"], "answer": key}], title="T")
        .to_html(tmp_path / "t.html")
        .read_bytes()
        for key in "ab"
    }
    assert len(pages) == 1


def test_goals_are_judged_again(audit, tmp_path, hand_in):
    hand_in(
        "a",
        {1: {"cutoffs": [4, 4], "passed": True}, 4: {"prevalence": [0.6, 0.2], "passed": True}},
        passed=4,
    )
    hand_in("b", {1: {"cutoffs": [10, 10]}})
    marks = fw.grade(homework(audit), tmp_path)
    assert marks["passed"].tolist() == [2, 3]
    assert "21.4 points" in marks.loc["a", "task_1_reason"]


@pytest.mark.parametrize(
    ("typed", "is_right"),
    [
        *((text, True) for text in ("0.448", " .45 ", "44.8 %", "0,448", "805 / 1,795")),
        *((text, True) for text in ("44.8 percent", "0.448.", "805/1795 = 0.448", "about 45%.")),
        *((text, True) for text in ("0.448 percent", "0.448 (805 of 1,795)", ".٤٥")),
        *((text, False) for text in ("0.448 = 0.9", "not 0.448", "0.448 or 0.9")),
        *((text, False) for text in ("44.8", "0.448%", "1/0", "1/2/3", "0.46", "", "nan", "1.2.3")),
    ],
)
def test_a_number_as_people_type_it(audit, tmp_path, hand_in, typed, is_right):
    hand_in("a", {2: {"answer": typed}})
    assert fw.grade(homework(audit), tmp_path).loc["a", "task_2_passed"] == is_right


def test_the_teacher_sees_how_each_number_was_read(audit, tmp_path, hand_in):
    for name, typed in {"a": "45%", "b": "nearly half", "c": " ", "d": "1,795"}.items():
        hand_in(name, {2: {"answer": typed}})
    marks = fw.grade(homework(audit), tmp_path)
    assert marks["task_2_read_as"].tolist() == ["0.45", "unreadable", "", "1795 or 1.795"]
    assert "Task 2: 1 of 4 passed. Unreadable, so mark by hand: b." in marks.attrs["class"]


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        *((text, "unreadable") for text in ("1 1/2", "5 6", "45k", "2 million")),
        ("1 795", "1795"),
        ("805 1795 = 0.448", "0.448"),
        ("4.5 m", "4.5"),
    ],
)
def test_a_space_or_a_word_never_makes_another_number(audit, tmp_path, hand_in, typed, read_as):
    hand_in("a", {2: {"answer": typed}})
    assert fw.grade(homework(audit), tmp_path).loc["a", "task_2_read_as"] == read_as


def test_a_name_is_one_student_however_its_accent_is_stored(audit, tmp_path, hand_in):
    hand_in("a", name="St\u00fcdent", time="2026-01-01T00:00:00Z")
    hand_in("b", name="Stu\u0308dent", time="2026-01-02T00:00:00Z")
    assert fw.grade(homework(audit), tmp_path)["status"].tolist() == ["duplicate", "marked"]


def test_another_kind_of_file_is_called_that_and_a_system_file_is_passed_over(audit, tmp_path):
    files = {"essay.pdf": b"%PDF-1.7", "all.zip": b"PK\x03\x04\xff\xfe", "Thumbs.db": b"\xd0\xcf"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    notes = fw.grade(homework(audit), tmp_path)["note"]
    assert notes.index.tolist() == ["all.zip", "essay.pdf"]
    assert notes.str.contains("it is no answers file").all()


def test_no_file_stops_the_rest(audit, tmp_path, hand_in):
    hand_in("early", name="Student  a", time="2026-01-01T00:00:00Z")
    hand_in("late", name="student A", time="2026-01-02T00:00:00Z", encoding="utf-16")
    hand_in("other", assignment="0" * 16, title="Week 2")
    hand_in("newer", version=2)
    hand_in("odd", {1: {"cutoffs": ["six", 4]}})
    hand_in("wild", {4: {"prevalence": [7, 7]}})
    hand_in("vast", {1: {"cutoffs": [10**400, 4]}})
    for name, content in {
        "cut": b'{"format": "fair',
        "deep": b"[" * 10**5,
        "photo": b"\xff\xd8\xff",
        "empty": b"",
    }.items():
        (tmp_path / name).write_bytes(content)
    marks = fw.grade(homework(audit), tmp_path)
    assert len(marks) == 11
    assert marks.query("status != 'damaged'")["status"].to_dict() == {
        "early": "duplicate",
        "late": "marked",
        "other": "another assignment",
    }
    assert marks.drop("late")["note"].str.len().all()


def test_the_class_at_a_glance(audit, tmp_path, hand_in):
    for name, prediction, cutoffs in (
        ("a", "grow", [6, 4]),
        ("b", "grow", [6, 4]),
        ("c", "stay", [5, 4]),
    ):
        hand_in(name, {1: {"prediction": prediction, "cutoffs": cutoffs}})
    marks = fw.grade(homework(audit), tmp_path)
    expected = (
        "Task 1: 2 of 3 passed. Predicted for the PPV gap: grow (2), stay (1). "
        "Cutoffs for African-American and Caucasian: 6 and 4 (2), 5 and 4 (1)."
    )
    assert expected in repr(marks)
    assert expected in marks._repr_html_()


def test_students_text_stays_text(audit, tmp_path, hand_in):
    hand_in("=1+1", {5: {"answer": "=SUM(A1)\x1b<script>"}})
    marks = fw.grade(homework(audit), tmp_path)
    assert "<script>" not in marks._repr_html_()
    part = marks[["name", "task_5_answer"]]
    assert pd.read_csv(io.StringIO(part.to_csv())).iloc[0].str.startswith("'=").all()
    marks.to_excel(tmp_path / "marks.xlsx")
    kinds = {
        cell.data_type
        for row in openpyxl.load_workbook(tmp_path / "marks.xlsx").active
        for cell in row
    }
    assert "f" not in kinds
    assert {"n", "b"} <= kinds


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (3, "A task is"),
        ({"question": "How many?", "answer": 3}, "tolerance"),
        ({"question": "Which?", "choices": ["a", "b"], "answer": "c"}, "choice"),
        ({"question": "Which?", "choices": "ab"}, "must be a list"),
        ({"questoin": "Why?"}, "question"),
    ],
)
def test_a_bad_task_is_refused(task, cause):
    with pytest.raises(fw.InputError, match=cause):
        fw.Assignment([task], title="T")


def test_a_simulator_that_is_solved_already_gets_a_warning():
    with pytest.warns(fw.DataWarning, match="solved as it stands"):
        fw.Assignment([fw.Simulator(prevalence=0.4)], title="Week 3")


def test_a_kept_answer_does_not_become_the_next_exercises_start(audit, monkeypatch):
    prompt = "Bring the FPR gap under 2 points."
    audit.group_cutoffs = {"African-American": 6}
    kept = {"prompt": prompt, "prediction": "grow", "answer": "Raised."}
    with monkeypatch.context() as patch:
        patch.setattr(audit._coordinator, "restored_choices", {"exercise": kept})
        audit.annotate("My answer.")
    audit.group_cutoffs = {}
    assert fw.Exercise(audit, prompt).check()
    second = fw.Exercise(audit, "Now the FNR gap.", metric="fnr", gap=0.05)
    assert second._start.cutoffs.tolist() == [4, 4]
