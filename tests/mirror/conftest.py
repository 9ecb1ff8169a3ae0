"""One Deno process that runs the browser's core on what Python would send it."""

import base64
import json
import os
import shutil
import subprocess
import sysconfig
import warnings
from pathlib import Path

import pytest

import fairwidgets as fw
from fairwidgets.wire import counts, messages, questions
from tests.mirror.cases import CASES

JS = Path(__file__).parents[2] / "js"


@pytest.fixture(scope="session")
def ask_deno():
    deno = shutil.which("deno", path=sysconfig.get_path("scripts")) or "deno"
    command = [deno, "run", "--quiet", "--no-config", "--no-lock", "test/driver.ts"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    env = os.environ | {"DENO_NO_UPDATE_CHECK": "1"}
    with subprocess.Popen(command, cwd=JS, env=env, **pipes) as process:

        def ask(**message):
            print(json.dumps(message, allow_nan=False), file=process.stdin, flush=True)
            reply = json.loads(process.stdout.readline(), object_hook=_unmarked)
            assert "failure" not in reply, reply["failure"]
            return reply

        yield ask


def _unmarked(entry):
    return float(entry["float"]) if list(entry) == ["float"] else entry


@pytest.fixture(scope="session", params=list(CASES))
def case(request, ask_deno):
    """An audit, and the browser's figures for it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", fw.DataWarning)
        audit = CASES[request.param]()
    packed, moment = counts.pack(audit._now.study), messages.moment(audit)
    return audit, ask_deno(
        about=messages.description(audit),
        layout=packed.layout,
        counts=base64.b64encode(packed.data).decode(),
        moment=moment,
        auc=questions.answer(audit, "auc", {}, moment["state"]),
    )
