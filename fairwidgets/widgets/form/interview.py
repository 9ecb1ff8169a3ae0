"""One form's progress: its source, the answers so far, and the audit that they give.

The audit is tried again after every answer, so that its errors and warnings show at once.
"""

from dataclasses import replace
from typing import Any

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.core.errors import DataWarning, InputError
from fairwidgets.core.state.fields import State
from fairwidgets.core.state.group_kinds import DefaultGroup
from fairwidgets.ingest.arguments import ROLES
from fairwidgets.ingest.suggestions.guesses import guess_roles
from fairwidgets.widgets.form import questions
from fairwidgets.widgets.form.answers import Answers
from fairwidgets.widgets.form.attempt import Attempt, Complaint, as_shown, attempt
from fairwidgets.widgets.form.call import Call
from fairwidgets.widgets.form.group_questions import suggested_chances
from fairwidgets.widgets.form.later_settings import later_settings
from fairwidgets.widgets.form.question import Question
from fairwidgets.widgets.form.sources import Source, Table


class Interview:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.answers = Answers()
        self.reading: Attempt[Table] = Attempt()
        self.trial: Attempt[Audit] = Attempt()
        self._call: Call | None = None
        # The state of the trial's audit when it was built.
        self._first_state: State | None = None
        self.usual: list[Question] = []
        self.rare: list[Question] = []
        self._suggested: list[str] = []
        # Once the user has tried to go on, a question that is still open counts as an error.
        self._is_insisting = False
        self._read()
        self._try()

    def answer(self, name: str, reply: list[str]) -> None:
        asked = {question.name: question for question in (*self.usual, *self.rare)}
        if name not in asked:
            raise InputError("That question is no longer asked.")
        self._take(self.answers.changed(asked[name].changes_for(reply)))

    def take_remedy(self, message: str, label: str) -> None:
        for complaint in self.complaints():
            for remedy in complaint.remedies:
                if (as_shown(complaint), remedy.label) == (message, label):
                    return self._take(self.answers.with_remedy(complaint.about, remedy))
        raise InputError("That is no longer offered.")

    def undo_remedy(self, label: str) -> None:
        self._take(self.answers.without_remedy(label))

    def finish(self) -> Audit | None:
        """The audit, or None while something stands in its way."""
        self._is_insisting = self.trial.result is None or "favorable" not in self.answers.given
        return None if self._is_insisting else self.trial.result

    def follow(self, audit: Audit) -> None:
        """Take up the cutoff, reference and direction, if they have been set on the audit since."""
        study, state = coordinator_of(audit).study, coordinator_of(audit).state
        changes: dict[str, Any] = {"favorable": state.favorable}
        if self.answers.columns("score"):
            changes["cutoff"] = questions.cutoff_of(audit) if state.cutoffs_chosen else None
        # A group of some other grouping would mean nothing to the call.
        if state.group_by == tuple(factor.name for factor in study.groups):
            reference = questions.reference_of(study.grouping(state.group_by), state.reference)
            changes["reference"] = None if isinstance(state.reference, DefaultGroup) else reference
        self.answers = self.answers.changed(changes)

    def ask(self) -> None:
        """Bring the questions up to date with the answers."""
        self.usual, self.rare = [], []
        if table := self.reading.result:
            audit = self.trial.result
            self.usual = questions.usual_questions(table, self.answers, audit, self._suggested)
            self.rare = questions.rare_questions(table, self.answers, self._suggested)

    def complaints(self) -> list[Complaint]:
        table = self.reading.result
        # An audit of a path reads the file again, and warns only of the columns that it uses.
        is_read_again = self._call is not None and self._call.reads_file
        found = [*([] if is_read_again else self.reading.complaints), *self.trial.complaints]
        if table:
            found += _identifier_warnings(table, self.answers)
        if self._is_insisting:
            found += [
                InputError("Answer this to go on.", about=question.name)
                for question in self.usual
                if (question.is_needed or question.name == "favorable") and not question.chosen
            ]
        return found

    def code(self) -> str:
        table = self.reading.result
        assert table is not None
        assert self.trial.result is not None
        assert self._first_state is not None
        remark = f"# {self.source.remark}\n" if self.source.remark else ""
        settings = later_settings(self.trial.result, self._first_state)
        return remark + Call(table, self.answers).code(settings)

    def _take(self, answers: Answers) -> None:
        before, self.answers = self.answers, answers
        if answers.reading_options != before.reading_options:
            self._read()
        if answers != before:
            self._try()

    def _read(self) -> None:
        before = self.reading.result
        self.reading = attempt(lambda: self.source.open(self.answers.reading_options))
        table = self.reading.result
        if table is None:
            for complaint in self.reading.complaints:
                complaint.about = "data"
        elif before is None or before.profiles.keys() != table.profiles.keys():
            guessed = _guessed_roles(table)
            self._suggested = list(guessed)
            afresh = replace(self.answers, given={})
            self.answers = afresh.changed({**guessed, **self.source.answers})

    def _try(self) -> None:
        self.trial, self._call = Attempt(), None
        self.ask()
        table = self.reading.result
        if table and all(question.chosen for question in self.usual if question.is_needed):
            self.trial = attempt(lambda: self._build(table))
            if audit := self.trial.result:
                self._first_state = coordinator_of(audit).state
            self.ask()

    def _build(self, table: Table) -> Audit:
        for role in ("prediction", "outcome"):
            for key in self.answers.columns(role):
                if table.profiles[key].identifies_people:  # The audit's own error would quote some.
                    message = f"{key!r} seems to hold names or ids. Choose another column."
                    raise InputError(message, about=role)
        self._call = Call(table, self.answers)
        return self._call.audit()


def interview_about(source: Source) -> Interview:
    """Raises if the data cannot be read, and nothing on a form could settle that."""
    interview = Interview(source)
    for complaint in interview.reading.complaints:
        if isinstance(complaint, InputError) and not complaint.remedies:
            raise complaint
    return interview


def _guessed_roles(table: Table) -> dict[str, Any]:
    chances = suggested_chances(table)
    if chances is None:
        return guess_roles(list(table.profiles.values()))
    # Or else one of them would pass for the score.
    others = [profile for profile in table.profiles.values() if profile.key not in chances.keys]
    return guess_roles(others) | {"group": chances}


def _identifier_warnings(table: Table, answers: Answers) -> list[DataWarning]:
    return [
        DataWarning(
            f"{key!r} seems to hold names or ids. The Explorer would list them, and a notebook or "
            "report that is saved with it would hold each person's figures.",
            about=role,
        )
        for role in ROLES
        for key in answers.columns(role)
        if ROLES[role].holds == "levels" and table.profiles[key].identifies_people
    ]
