import pytest

import fairwidgets as fw
from tests.mirror.cases import people


@pytest.fixture
def frame():
    return people(size=3000)


@pytest.fixture
def audit_of(frame):
    """An audit of a simulated probability in three groups, of which "a" is the reference."""
    usual = {"score": "risk", "outcome": "y", "group": "g", "cutoff": 0.5, "reference": "a"}
    return lambda data=frame, **settings: fw.Audit(data, **usual | settings)


@pytest.fixture
def reloaded(tmp_path):
    return lambda audit: fw.load(audit.save(tmp_path / "audit.json"))
