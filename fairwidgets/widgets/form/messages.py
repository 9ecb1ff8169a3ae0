"""What the page is told about a form. It travels in replies, which no notebook saves."""

from typing import get_args

from fairwidgets.core.errors import InputError
from fairwidgets.core.schema import FLAG, TEXT, Json, among, many, named, nullable, record
from fairwidgets.widgets.form.attempt import as_shown
from fairwidgets.widgets.form.interview import Interview
from fairwidgets.widgets.form.question import Control, Question

_COMPLAINT = record({"message": TEXT, "is_error": FLAG, "remedies": many(TEXT)})
# The errors and warnings for one place on the form, and the remedies that were taken there.
_REMARKS = named("FormRemarks", record({"complaints": many(_COMPLAINT), "settled": many(TEXT)}))
_QUESTION = named(
    "FormQuestion",
    record(
        {
            "name": TEXT,
            "text": TEXT,
            "control": among(*get_args(Control)),
            "choices": many(record({"key": TEXT, "label": TEXT, "section": TEXT})),
            "chosen": many(TEXT),
            "blank": TEXT,
            "hint": TEXT,
            "remarks": _REMARKS,
        }
    ),
)
_INTERVIEW = named(
    "Interview",
    record(
        {
            "title": TEXT,
            "size": TEXT,
            "on_data": _REMARKS,
            "usual": many(_QUESTION),
            "rare": many(_QUESTION),
            "at_foot": _REMARKS,
        }
    ),
)
FORM = named(
    "FormState",
    record(
        {
            # Empty if the data was given in the call.
            "examples": many(record({"title": TEXT, "summary": TEXT})),
            # Null until there is data.
            "interview": nullable(_INTERVIEW),
        }
    ),
)
_DATA, _FOOT = "data", None


def described(interview: Interview) -> Json:
    remarks = _remarks_by_place(interview)
    table = interview.reading.result
    return {
        "title": interview.source.title,
        "size": f"{len(table.frame.index):,} rows" if table else "",
        "on_data": remarks[_DATA],
        "usual": [_question(question, remarks[question.name]) for question in interview.usual],
        "rare": [_question(question, remarks[question.name]) for question in interview.rare],
        "at_foot": remarks[_FOOT],
    }


def _question(question: Question, remarks: Json) -> Json:
    return {
        "name": question.name,
        "text": question.text,
        "control": question.control,
        "choices": [
            {"key": key, "label": choice.label, "section": choice.section}
            for key, choice in question.keyed.items()
        ],
        "chosen": question.chosen_keys,
        "blank": question.blank,
        "hint": question.hint,
        "remarks": remarks,
    }


def _remarks_by_place(interview: Interview) -> dict[str | None, Json]:
    """A place is a question's name, the data, or the foot for whatever has no other."""
    questions = [*interview.usual, *interview.rare]
    place_of: dict[str | None, str] = {_DATA: _DATA}
    place_of |= {covered: question.name for question in questions for covered in question.covers}
    place_of |= {question.name: question.name for question in questions}
    remarks: dict[str | None, Json] = {
        place: {"complaints": [], "settled": []} for place in (*place_of.values(), _FOOT)
    }
    for complaint in interview.complaints():
        remarks[place_of.get(complaint.about, _FOOT)]["complaints"].append(
            {
                "message": as_shown(complaint),
                "is_error": isinstance(complaint, InputError),
                "remedies": [remedy.label for remedy in complaint.remedies],
            }
        )
    for about, remedy in interview.answers.in_force():
        remarks[place_of.get(about, _FOOT)]["settled"].append(remedy.label)
    return remarks
