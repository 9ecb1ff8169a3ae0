"""One Deno process that runs the browser's core on what Python would send it."""

import json
import os
import shutil
import subprocess
import sysconfig
import warnings
from pathlib import Path

import pytest

import fairwidgets as fw
from tests.mirror.cases import CASES, sent_to_page

JS = Path(__file__).parents[2] / "js"


@pytest.fixture(scope="session")
def ask_deno():
    deno = shutil.which("deno", path=sysconfig.get_path("scripts")) or "deno"
    command = [deno, "run", "--quiet", "--frozen-lockfile", "test/driver.ts"]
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
def stored(request):
    """An audit, and what a page is sent of it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", fw.DataWarning)
        audit = CASES[request.param]()
    return audit, sent_to_page(audit)


@pytest.fixture(scope="session")
def case(stored, ask_deno):
    """An audit, and the browser's figures for it."""
    audit, sent = stored
    return audit, ask_deno(audit=sent)
