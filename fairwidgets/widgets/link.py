"""The hidden widget that an audit's views share: bundle, counts and state travel once."""

from typing import Any

import ipywidgets
import traitlets

from fairwidgets.coordinator import Coordinator, Event, Listener
from fairwidgets.core.counts.withholding import minimum_of
from fairwidgets.core.schema import Json
from fairwidgets.widgets.requests import respond
from fairwidgets.wire import bundle, counts, messages


class ClosesWithCell(ipywidgets.Widget):  # type: ignore[misc]
    """marimo closes only the comm when a widget's cell runs again. The widget must hear of it."""

    @traitlets.observe("comm")
    def _watch_comm(self, change: Json) -> None:
        if getattr(change["new"], "kernel", None) == "marimo":
            change["new"].close = self._cell_ended

    def _cell_ended(self) -> None:
        self.close()

    def close(self) -> None:
        """Close the widget in the kernel and on the page."""
        if getattr(self.comm, "close", None) == self._cell_ended:
            del self.comm.close
        super().close()


class BundleHolder(ClosesWithCell):
    """A hidden widget with the front end, which anywidget would send again with every view.

    It is no AnyWidget: on a page that is busy for two seconds, those stop hearing Python for good.
    """

    # Bytes travel as base64, since Jupyter drops a plain widget's buffers when it saves a notebook.
    bundle = traitlets.Unicode().tag(sync=True)
    digest = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        super().__init__(bundle=bundle.as_base64(), digest=bundle.digest(), **traits)

    def close(self) -> None:
        # JupyterLab never lets go of a closed widget's state, nor of the state before that one.
        if self.comm is not None:
            with self.hold_sync():
                self.digest = "closing"
                self._empty()
            self.digest = "closed"
        super().close()

    def _empty(self) -> None:
        self.bundle = ""


class Link(BundleHolder):
    about = traitlets.Any().tag(sync=True)
    counts_layout = traitlets.Any().tag(sync=True)
    counts = traitlets.Unicode().tag(sync=True)
    current = traitlets.Any().tag(sync=True)
    notes = traitlets.Any().tag(sync=True)
    # Whether an audit with a lower `min_group_size` was on the page before this one.
    follows_laxer = traitlets.Bool().tag(sync=True)

    def __init__(self, coordinator: Coordinator) -> None:
        self.coordinator = coordinator
        self.views: list[ClosesWithCell] = []
        # What a bare `audit` displays.
        self.default_view: ClosesWithCell | None = None
        packed = counts.pack(coordinator.study)
        super().__init__(
            about=messages.about(coordinator),
            counts_layout=packed.layout,
            counts=packed.as_base64(),
            current=messages.current(coordinator),
            notes=messages.notes(coordinator),
            follows_laxer=any(
                minimum_of(other.study) < minimum_of(coordinator.study) for other in _OPEN_LINKS
            ),
        )
        for event, listener in self._listeners().items():
            coordinator.listen(event, listener)
        self.on_msg(self._receive)

    @classmethod
    def of(cls, coordinator: Coordinator) -> "Link":
        if coordinator not in _OPEN_LINKS:
            _OPEN_LINKS[coordinator] = cls(coordinator)
        return _OPEN_LINKS[coordinator]

    def close(self) -> None:
        for view in list(self.views):
            view.close()
        if _OPEN_LINKS.get(self.coordinator) is self:
            del _OPEN_LINKS[self.coordinator]
            for event, listener in self._listeners().items():
                self.coordinator.forget(event, listener)
        super().close()

    def _listeners(self) -> dict[Event, Listener]:
        return {"state": self._send_state, "notes": self._send_notes, "close": self.close}

    def _send_state(self) -> None:
        with self.hold_sync():
            self.current = messages.current(self.coordinator)
            if self.coordinator.notes.path:  # Another program may have written to the file.
                self._send_notes()

    def _send_notes(self) -> None:
        self.notes = messages.notes(self.coordinator)

    def _empty(self) -> None:
        super()._empty()
        self.counts, self.counts_layout = "", None

    def _cell_ended(self) -> None:
        if not self.views:  # Those in other cells still need it.
            self.close()

    def _receive(self, _: object, message: Json, __: object) -> None:
        response = respond(self.coordinator, message)
        if message.get("type") == "set":  # Some hosts deliver it before the change of the trait.
            response["current"] = self.current
        self.send(response)


_OPEN_LINKS: dict[Coordinator, Link] = {}
