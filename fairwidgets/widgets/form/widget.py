"""The widget that is first a form, and then the Explorer."""

import sys
from typing import Any

import traitlets

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.schema import Json
from fairwidgets.text import snapshot
from fairwidgets.widgets.explorer import Explorer
from fairwidgets.widgets.form.dropped_file import DroppedFile
from fairwidgets.widgets.form.interview import Interview, interview_about
from fairwidgets.widgets.form.messages import described
from fairwidgets.widgets.form.requests import FORM_REQUESTS
from fairwidgets.widgets.form.sources import EXAMPLES, file_source, source_of
from fairwidgets.widgets.link import Link
from fairwidgets.widgets.requests import respond_from
from fairwidgets.widgets.view import BundledWidget

NEEDS_PYTHON = "This form needs a running notebook. Run its cell to answer it."


def explore(data: Any = None) -> "Form":
    """Ask which column is which in a short form, and then show the Explorer.

    The widget's `.audit` is the audit, and its `.code` the call that builds it. Both are None until
    the form is answered. The call follows whatever is then set in the Explorer.

    Parameters
    ----------
    data
        A frame that is in memory, or a file path. Left out, the form offers the built-in data
        sets, and takes a dropped file, which it copies to the working folder.

    Examples
    --------
    >>> form = fw.explore(fw.datasets.compas())
    >>> form.audit is None
    True
    """
    if data is None:
        return Form(None)
    caller = sys._getframe(1)
    return Form(interview_about(source_of(data, {**caller.f_globals, **caller.f_locals})))


class FormLink(Link):
    """It carries each audit in turn, since marimo lets only a running cell open a widget."""

    takes_more_views = False

    is_asking = traitlets.Bool(True).tag(sync=True)
    code = traitlets.Unicode().tag(sync=True)

    def _receive(self, sender: object, message: Json, buffers: object) -> None:
        if message.get("type") in FORM_REQUESTS:
            [form] = self.views
            self.send(respond_from(FORM_REQUESTS, form, message))
        else:
            super()._receive(sender, message, buffers)

    def _send_state(self) -> None:
        super()._send_state()
        for form in self.views:
            form._follow_audit()

    def _send_notes(self) -> None:
        super()._send_notes()
        for form in self.views:  # Its code names the notes' file, once they have one.
            form._follow_audit()


class Form(Explorer):
    audit: Audit | None  # type: ignore[assignment]

    def __init__(self, interview: Interview | None) -> None:
        self.audit = None
        self._present = interview
        self._offers_data = interview is None
        self._dropped = DroppedFile()
        # A view's own constructor needs an audit.
        BundledWidget.__init__(self, lambda: FormLink(None))

    @property
    def code(self) -> str | None:
        return self._link.code or None

    @property
    def _interview(self) -> Interview:
        if self._present is None:
            raise InputError("Choose the data first.")
        return self._present

    def _described(self) -> Json:
        examples = EXAMPLES.values() if self._offers_data else []
        return {
            "examples": [{"title": each.title, "summary": each.summary} for each in examples],
            "interview": described(self._present) if self._present else None,
        }

    def _use_example(self, title: str) -> None:
        self._check_offers_data()
        self._present = Interview(EXAMPLES[one_of("data set", title, list(EXAMPLES))].source())

    def _use_dropped(self, file: str) -> None:
        self._check_offers_data()
        self._present = Interview(file_source(str(self._dropped.keep(file))))

    def _check_offers_data(self) -> None:
        if not self._offers_data:
            raise InputError("This form was given its data. For other data, call fw.explore().")

    def _show_explorer(self) -> None:
        audit = self._interview.finish()
        if audit is None:
            return
        if audit is not self.audit:
            self._switch_to(audit)
        self._link.code = self._interview.code()
        self._link.is_asking = False

    def _show_form(self) -> None:
        self._link.is_asking = True
        self._interview.ask()

    def _switch_to(self, audit: Audit) -> None:
        coordinator = coordinator_of(audit)
        if self.audit is not None:
            self._coordinator.choosers.remove(self)
            # Nothing else may hold the earlier audit, and its notes would be lost with it.
            earlier = self._coordinator.notes
            if earlier.path:
                coordinator.notes.keep_in(earlier.path)
            else:
                coordinator.notes.merge(earlier.entries())
        self._coordinator, self.audit = coordinator, audit
        self._choices = {}
        coordinator.choosers.append(self)
        self._link.switch_to(coordinator)

    def _follow_audit(self) -> None:
        if self.audit is not None and self.audit is self._interview.trial.result:
            self._interview.follow(self.audit)
            self._link.code = self._interview.code()

    def _snapshot(self) -> str:
        return super()._snapshot() if self.audit else snapshot.html(NEEDS_PYTHON, None, "")
