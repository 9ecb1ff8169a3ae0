"""A form of `fw.explore`, worked through the messages that its page would send."""

import json

import fairwidgets as fw
from fairwidgets.core import schema
from fairwidgets.widgets.form.requests import FORM_REQUESTS


class FormUser:
    def __init__(self, form):
        self.form = form
        self.heard = []
        form._link.send = self.heard.append
        self.ask("form")

    def respond(self, kind, **arguments):
        self.form._link._receive(None, {"id": "1", "type": kind, **arguments}, [])
        return json.loads(json.dumps(self.heard[-1]))

    def ask(self, kind, **arguments):
        response = self.respond(kind, **arguments)
        assert "error" not in response, response["error"]
        schema.check(response["reply"], FORM_REQUESTS[kind].reply)
        self.interview = response["reply"].get("interview")
        return self

    @property
    def questions(self):
        return {each["name"]: each for each in [*self.interview["usual"], *self.interview["rare"]]}

    def chosen(self, name):
        question = self.questions[name]
        labels = {choice["key"]: choice["label"] for choice in question["choices"]}
        return [labels.get(key, key) for key in question["chosen"]]

    def answer(self, **replies):
        for name, reply in replies.items():
            keys = {choice["label"]: choice["key"] for choice in self.questions[name]["choices"]}
            labels = reply if isinstance(reply, list) else [reply]
            self.ask("answer", question=name, reply=[keys[x] if keys else x for x in labels])
        return self

    def complaints(self, place):
        remarks = self.interview.get(place) or self.questions[place]["remarks"]
        return remarks["complaints"]

    def press(self, place, label):
        [message] = [
            each["message"] for each in self.complaints(place) if label in each["remedies"]
        ]
        return self.ask("take_remedy", message=message, label=label)

    def finish(self, **variables):
        """The audit, once its code is seen to give the same. `variables` are the notebook's."""
        self.ask("show_explorer")
        assert not self.form._link.is_asking, self.interview
        assert_same(self.form.audit, pasted(self.form.code, **variables))
        return self.form.audit


def pasted(code, **variables):
    names = {"fw": fw, **variables}
    exec(code, names)
    return names["audit"]


def assert_same(audit, other):
    assert audit._comparison.study.fingerprint == other._comparison.study.fingerprint
    assert audit.rule == other.rule
    assert audit._comparison.state == other._comparison.state
