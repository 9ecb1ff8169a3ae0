import pytest

from tests.mirror.cases import CASES
from tests.widgets.views import LACKS, open_widgets


@pytest.fixture(scope="module", params=list(LACKS))
def awkward(request):
    """An audit, and the names of the views that it cannot have."""
    audit = CASES[request.param]()
    yield audit, LACKS[request.param]
    audit.close()


@pytest.fixture
def newly_open():
    """Lists the widgets that were opened during the test and are still open."""
    before = set(open_widgets())
    return lambda: [each for name, each in open_widgets().items() if name not in before]
