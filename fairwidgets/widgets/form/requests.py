"""What a page may ask of a form. The page never names a path or an argument's value."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from fairwidgets.core.schema import COUNT, TEXT, Json, many
from fairwidgets.widgets.form.messages import FORM
from fairwidgets.widgets.requests import Request

if TYPE_CHECKING:
    from fairwidgets.widgets.form.widget import Form


def _then_the_form(act: Callable[..., None], **shapes: Json) -> Request:
    """A request whose reply is the whole form, as it stands afterwards."""

    def serve(form: "Form", **arguments: Any) -> Json:
        act(form, **arguments)
        return form._described()

    return Request(serve, shapes, FORM)


FORM_REQUESTS = {
    "form": _then_the_form(lambda form: None),
    "use_example": _then_the_form(lambda form, title: form._use_example(title), title=TEXT),
    "add_piece": Request(
        lambda form, start, piece: form._dropped.add(start, piece), {"start": COUNT, "piece": TEXT}
    ),
    "use_dropped": _then_the_form(lambda form, file: form._use_dropped(file), file=TEXT),
    "answer": _then_the_form(
        lambda form, question, reply: form._interview.answer(question, reply),
        question=TEXT,
        reply=many(TEXT),
    ),
    "take_remedy": _then_the_form(
        lambda form, message, label: form._interview.take_remedy(message, label),
        message=TEXT,
        label=TEXT,
    ),
    "undo_remedy": _then_the_form(
        lambda form, label: form._interview.undo_remedy(label), label=TEXT
    ),
    "show_explorer": _then_the_form(lambda form: form._show_explorer()),
    "show_form": _then_the_form(lambda form: form._show_form()),
}
