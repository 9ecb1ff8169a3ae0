"""The hidden widget that an audit's views share: bundle, counts and state travel once."""

import base64
import itertools
import re
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from fairwidgets.audit import Audit
from fairwidgets.charts.templates import KIT
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.state import portable
from fairwidgets.core.state.portable import Json
from fairwidgets.sharing.report import page
from fairwidgets.wire import bundle, counts, messages, questions


class _Hosted(ipywidgets.Widget):  # type: ignore[misc]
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


class Closing(_Hosted, anywidget.AnyWidget):
    """A displayed widget that leaves nothing open behind it."""

    _own_layout = traitlets.Any()

    @traitlets.default("layout")
    def _make_layout(self) -> Any:
        self._own_layout = ipywidgets.Layout()
        return self._own_layout

    def _cell_ended(self) -> None:
        self.close()
        self._link._cell_ended()

    def close(self) -> None:
        """Close the widget in the kernel and on the page."""
        # ipywidgets gives each widget a Layout, which is a widget too and would stay for ever.
        layout = self._trait_values.get("_own_layout")
        if layout is not None:
            layout.close()
        super().close()


class Carrier(_Hosted):
    """Carries the front end, since anywidget would send it again with every view.

    It is no AnyWidget: on a page that is busy for two seconds, those stop hearing Python for good.
    """

    bundle = traitlets.Bytes().tag(sync=True)
    digest = traitlets.Unicode().tag(sync=True)
    kit = traitlets.Any().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        super().__init__(
            bundle=bundle.built("bundle.js.gz"), digest=bundle.digest(), kit=KIT, **traits
        )

    def close(self) -> None:
        # JupyterLab never lets go of a closed widget's state, nor of the state before that one.
        if self.comm is not None:
            with self.hold_sync():
                self.digest = "closing"
                self._empty()
            self.digest = "closed"
        super().close()

    def _empty(self) -> None:
        self.bundle, self.kit = b"", None


class Link(Carrier):
    about = traitlets.Any().tag(sync=True)
    counts_layout = traitlets.Any().tag(sync=True)
    counts = traitlets.Bytes().tag(sync=True)
    moment = traitlets.Any().tag(sync=True)
    notes = traitlets.Any().tag(sync=True)

    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        self.views: list[Closing] = []
        self.default_view: Closing | None = None
        packed = counts.pack(audit._now.study)
        super().__init__(
            about=messages.description(audit),
            counts_layout=packed.layout,
            counts=packed.data,
            moment=messages.moment(audit),
            notes=messages.notes(audit),
        )
        audit._listeners.append(self._refresh)
        self.on_msg(self._receive)

    @classmethod
    def of(cls, audit: Audit) -> "Link":
        if audit._link is None:
            audit._link = cls(audit)
        link: Link = audit._link
        return link

    def close(self) -> None:
        for view in list(self.views):
            view.close()
        if self.audit._link is self:
            self.audit._listeners.remove(self._refresh)
            self.audit._link = None
        super().close()

    def _empty(self) -> None:
        super()._empty()
        self.counts, self.counts_layout = b"", None

    def _cell_ended(self) -> None:
        if not self.views:  # Those in other cells still need it.
            self.close()

    def _refresh(self) -> None:
        with self.hold_sync():
            self.moment = messages.moment(self.audit)
            self.notes = messages.notes(self.audit)

    def _receive(self, _: object, message: Json, __: object) -> None:
        """Every request gets a reply, so that the page shows a fault and never waits for ever."""
        response: Json = {"id": message.get("id")}
        try:
            response["reply"] = self._serve(message)
        except (InputError, OSError) as error:
            response["error"] = str(error)
        except Exception as error:
            response["error"] = f"Python raised {type(error).__name__}: {error}"
            self.log.exception("A request from a view failed.")
        if message.get("type") == "set":
            response["moment"] = self.moment
        self.send(response)

    def _serve(self, message: Json) -> Json:
        audit = self.audit
        kind = one_of(
            "request", message["type"], ["set", "ask", "note", "restore", "report", "save"]
        )
        if kind == "ask":
            return questions.answer(audit, message["question"], message["args"], message["state"])
        if kind == "report":
            return {"html": page(audit)}
        if kind == "save":
            return {"path": _save_new(message["file"], base64.b64decode(message["content"]))}
        if kind == "note":
            audit._notebook.apply(message["change"])
        elif kind == "restore":
            audit.restore([note["id"] for note in audit._notebook.entries()].index(message["note"]))
        else:
            with audit._lock:
                study = audit._now.study
                wanted = portable.encode(study, audit._now.state) | message["patch"]
                audit._adopt(portable.decode(study, wanted, audit._functions))
        return {}


def _save_new(name: str, content: bytes) -> str:
    """Write into the working folder, under a plain name that no file has yet."""
    if not re.fullmatch(r"[a-z-]+\.(csv|svg|png|html|json|md)", name):
        raise InputError(f"A view cannot save a file named {name!r}.")
    wanted = Path(name)
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    path = next(path for path in itertools.chain([wanted], numbered) if not path.exists())
    with path.open("xb") as file:
        file.write(content)
    return str(path.resolve())
