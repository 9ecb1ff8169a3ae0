import pytest

import fairwidgets as fw

pytestmark = pytest.mark.xdist_group("mirror")
SIZE = 10**9


@pytest.mark.parametrize(
    ("prevalence", "separation", "cutoffs"),
    [
        ((0.6, 0.2), (1.5, 1.5), (50, 50)),
        ((0.05, 0.95), (0.1, 3), (31, 68)),
        ((0.5, 0.4), (8, 8), (0, 99)),
        ((0.5, 0.4), (8, 5), (100, 100)),
    ],
)
def test_the_page_shows_the_population_of_to_audit(ask_deno, prevalence, separation, cutoffs):
    simulator = fw.Simulator(prevalence=prevalence, separation=separation, cutoffs=cutoffs)
    audit = simulator.to_audit(SIZE)
    simulator.close()
    for group, *setting in zip("AB", prevalence, separation, cutoffs, strict=True):
        browser = ask_deno(simulate=setting)
        # Whole scores tie some pairs that the curves do not.
        assert browser.pop("auc") == pytest.approx(audit.metrics().loc[group, "auc"], abs=5e-4)
        assert browser == pytest.approx((audit.confusion().loc[group] / SIZE).to_dict(), abs=1e-9)
