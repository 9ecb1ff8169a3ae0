"""The notebooks run cleanly and offline, and the teacher's guide is right about the lessons."""

import doctest
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[2] / "notebooks"
EXAMPLES = sorted(FOLDER.glob("*.ipynb"))
LESSONS = sorted(FOLDER.glob("course/*.ipynb"))
GUIDE = FOLDER / "course" / "teachers-guide.md"
WRITES = {
    "fair-lending.ipynb": ["lending-report.html"],
    "clinical-validation.ipynb": ["decision-curve.json", "validation-table.csv"],
    "pipeline-gate.ipynb": [".first-quarter.json.lock", "first-quarter.json"],
}

# These run in a notebook's kernel, after its own cells.
EXERCISES_START_UNMET = """
named = [(name, value) for name, value in globals().items() if not name.startswith("_")]
exercises = [(name, view) for name, view in named if isinstance(view, fw.Exercise)]
assert len(exercises) == {count}, "Give each exercise a name, so that the guide can answer it."
assert not [name for name, view in exercises if view.check()]
"""
EXERCISES_END_MET = "assert not [name for name, view in exercises if not view.check()]"
WORKED_ANSWERS = """
import doctest

answers = doctest.DocTestParser().get_doctest({text!r}, globals(), "the guide", None, 0)
assert not doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(answers).failed
"""


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


def read(path):
    return nbformat.read(path, as_version=4)


def code_of(path):
    return "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "code")


def guide_to(lesson):
    sections = GUIDE.read_text(encoding="utf-8").split("\n## ")
    (section,) = [text for text in sections if lesson.name in text.splitlines()[0]]
    return section


def run_cleanly(path, folder, *checks):
    notebook = read(path)
    notebook.cells += [nbformat.v4.new_code_cell(check) for check in checks]
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    # A fault in a view's display is an output, and does not stop the run.
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
    shown = [output["data"] for output in outputs if "data" in output]
    assert any("application/vnd.jupyter.widget-view+json" in data for data in shown)
    assert not any("<script" in data.get("text/html", "") for data in shown), "needs a network"
    assert sorted(file.name for file in folder.iterdir()) == WRITES.get(path.name, [])


def test_the_notebooks_are_found():
    assert (len(EXAMPLES), len(LESSONS)) == (7, 6)


@pytest.mark.slow
@each(EXAMPLES)
def test_an_example_runs_cleanly(path, tmp_path):
    run_cleanly(path, tmp_path)


@pytest.mark.slow
@each(LESSONS)
def test_a_lesson_runs_cleanly_and_the_guide_solves_it(path, tmp_path):
    answers = "\n".join(re.findall(r"```pycon\n(.*?)```", guide_to(path), re.DOTALL))
    count = code_of(path).count("fw.Exercise(")
    assert count
    assert doctest.DocTestParser().get_examples(answers)
    run_cleanly(
        path,
        tmp_path,
        EXERCISES_START_UNMET.format(count=count),
        WORKED_ANSWERS.format(text=answers),
        EXERCISES_END_MET,
    )


@each(LESSONS)
def test_the_guide_answers_every_exercise_in_45_minutes(path):
    text, guide = "\n".join(cell.source for cell in read(path).cells), guide_to(path)
    asked = re.findall(r"\*\*Exercise (\d\.\d)\.\*\*", text)
    assert asked
    assert re.findall(r"\*\*(\d\.\d)\.\*\*", guide) == asked
    assert sum(map(int, re.findall(r"^\| (\d+) \|", guide, re.MULTILINE))) == 45


@each(EXAMPLES + LESSONS)
def test_a_notebook_holds_no_outputs_or_widget_state(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


@each([*EXAMPLES, *LESSONS, GUIDE])
def test_links_lead_to_files_that_the_demo_copies(path):
    for link in re.findall(r"\]\(([^)]+)\)", path.read_text(encoding="utf-8")):
        target = (path.parent / link).resolve()
        assert target.is_file()
        assert target.is_relative_to(FOLDER.resolve())
