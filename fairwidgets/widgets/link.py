"""The hidden widget that an audit's views share: bundle, counts and state travel once.

A link closes with its last view. marimo and Shiny close all that a cell or an output made when it
runs again, so there each view has a link of its own, and the page joins those of one audit.
"""

import secrets
from typing import Any, ClassVar

import ipywidgets
import traitlets

from fairwidgets.coordinator import Coordinator, Event, Listener
from fairwidgets.core.counts.withholding import minimum_of
from fairwidgets.core.errors import InputError
from fairwidgets.core.schema import Json
from fairwidgets.widgets.requests import respond
from fairwidgets.wire import bundle, carried_answers, counts, messages
from fairwidgets.wire.questions import Asked

_OPEN: list["BundleHolder"] = []


def host_closes_widgets() -> bool:
    """Such a host has asked ipywidgets to tell it of every new widget. Jupyter has not."""
    return ipywidgets.Widget._widget_construction_callback is not None


class BundleHolder(ipywidgets.Widget):  # type: ignore[misc]
    """A hidden widget with the front end, which anywidget would send again with every view.

    It is no AnyWidget: on a page that is busy for two seconds, those stop hearing Python for good.
    """

    # Bytes travel as base64, since Jupyter drops a plain widget's buffers when it saves a notebook.
    bundle = traitlets.Unicode().tag(sync=True)
    digest = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        self.views: list[ipywidgets.Widget] = []
        _close_abandoned()
        packed = bundle.packed()
        super().__init__(bundle=packed.base64, digest=packed.digest, **traits)
        _OPEN.append(self)

    def release(self, view: ipywidgets.Widget) -> None:
        if view in self.views:
            self.views.remove(view)
            if not self.views:
                self.close()

    def close(self) -> None:
        if self in _OPEN:
            _OPEN.remove(self)
            self._let_go()
        super().close()

    def _let_go(self) -> None:
        views, self.views = self.views, []
        for view in views:
            view.close()
        # JupyterLab never lets go of a closed widget's state, nor of the state before that one.
        if not host_closes_widgets():
            with self.hold_sync():
                self.digest = "closing"
                self._empty()
            self.digest = "closed"

    def _empty(self) -> None:
        self.bundle = ""


class Link(BundleHolder):
    # The same in all the open links of one audit.
    audit_id = traitlets.Unicode().tag(sync=True)
    about = traitlets.Any().tag(sync=True)
    counts_layout = traitlets.Any().tag(sync=True)
    counts = traitlets.Unicode().tag(sync=True)
    current = traitlets.Any().tag(sync=True)
    notes = traitlets.Any().tag(sync=True)
    answers = traitlets.Any().tag(sync=True)
    # Whether an audit with a lower `min_group_size` was on the page before this one.
    follows_laxer = traitlets.Bool().tag(sync=True)

    # Whether later views of its audit may join it.
    takes_more_views: ClassVar[bool] = True

    def __init__(self, coordinator: Coordinator | None) -> None:
        """Only the link of `fw.explore` starts with no audit."""
        self._coordinator = coordinator
        # What a bare `audit` displays.
        self.default_view: ipywidgets.Widget | None = None
        super().__init__(**(_traits_of(coordinator) if coordinator else {}))
        self._start_listening()
        self.on_msg(self._receive)

    @classmethod
    def for_view(cls, coordinator: Coordinator) -> "Link":
        return shared_link_of(coordinator) or cls(coordinator)

    @property
    def coordinator(self) -> Coordinator:
        if self._coordinator is None:
            raise InputError("There is no audit yet. Answer the form first.")
        return self._coordinator

    def switch_to(self, coordinator: Coordinator) -> None:
        """Carry another audit from now on. No page may be showing the present one."""
        traits = _traits_of(coordinator)
        self._stop_listening()
        self._coordinator = coordinator
        with self.hold_sync():
            for name, value in traits.items():
                setattr(self, name, value)
        self._start_listening()

    def _let_go(self) -> None:
        self._stop_listening()
        super()._let_go()

    def _start_listening(self) -> None:
        if self._coordinator:
            for event, listener in self._listeners().items():
                self._coordinator.listen(event, listener)

    def _stop_listening(self) -> None:
        if self._coordinator:
            for event, listener in self._listeners().items():
                self._coordinator.forget(event, listener)

    def _listeners(self) -> dict[Event, Listener]:
        return {"state": self._send_state, "notes": self._send_notes, "close": self.close}

    def _send_state(self) -> None:
        _close_abandoned()
        with self.hold_sync():
            self.current = messages.current(self.coordinator)
            if self.coordinator.notes.path:  # Another program may have written to the file.
                self._send_notes()

    def _send_notes(self) -> None:
        self.notes = messages.notes(self.coordinator)

    def _empty(self) -> None:
        super()._empty()
        self.counts, self.counts_layout, self.answers = "", None, []

    def _receive(self, _: object, message: Json, __: object) -> None:
        response = respond(self.coordinator, message)
        if message.get("type") == "set":  # Some hosts deliver it before the change of the trait.
            response["current"] = self.current
        self.send(response)
        if "reply" in response:
            self.answers = carried_answers.with_reply(self.answers, message, response["reply"])

    def carry(self, asked: Asked) -> None:
        """Answer a question that a new view is about to ask."""
        self.answers = carried_answers.with_answers(self.answers, self.coordinator, [asked])


def _traits_of(coordinator: Coordinator) -> Json:
    siblings = _open_links_of(coordinator)
    packed = counts.pack(coordinator.study)
    return {
        "audit_id": siblings[0].audit_id if siblings else secrets.token_hex(8),
        "about": messages.about(coordinator),
        "counts_layout": packed.layout,
        "counts": packed.as_base64(),
        "current": messages.current(coordinator),
        "notes": messages.notes(coordinator),
        "answers": carried_answers.opening(coordinator),
        "follows_laxer": any(
            minimum_of(link.coordinator.study) < minimum_of(coordinator.study) for link in _links()
        ),
    }


def shared_link_of(coordinator: Coordinator) -> Link | None:
    """The open link that a new view can join, if there is one.

    A link from before the front end was rebuilt keeps its views, and takes no new ones.
    """
    if host_closes_widgets():
        return None
    digest = bundle.packed().digest
    links = [link for link in _open_links_of(coordinator) if link.takes_more_views]
    return next((link for link in links if link.digest == digest), None)


def _open_links_of(coordinator: Coordinator) -> list[Link]:
    return [link for link in _links() if link.coordinator is coordinator]


def _links() -> list[Link]:
    """The open links that carry an audit."""
    return [holder for holder in _OPEN if isinstance(holder, Link) and holder._coordinator]


def _close_abandoned() -> None:
    """marimo closes only a widget's comm, and does not tell the widget."""
    if host_closes_widgets():
        for holder in [each for each in _OPEN if getattr(each.comm, "_closed", False)]:
            holder.close()
