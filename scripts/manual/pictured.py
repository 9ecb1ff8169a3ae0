"""The code behind the manual's pictures. `make pictures` photographs it, and the site runs it."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]

# Each picture in docs/pictures/compas is a view of this audit.
COMPAS = "from tests.samples.compas import compas_with_two_models, fw\ncompas_with_two_models()"

# By the name of the picture. Each runs after the code above.
OTHERS = {
    "Simulator": "fw.Simulator()",
    "Trend": """\
from tests.samples.over_time import monitored, year_of_loans
fw.Trend(monitored(year_of_loans(), groups=["A", "B"]))""",
    "DecisionCurve": """\
fw.DecisionCurve(fw.Audit(fw.datasets.german_credit(), score="default_probability",
    outcome="default", group="age", bins={"age": [25]}, favorable=False, cutoff=0.3))""",
    "Amounts": """\
from tests.samples.amounts import priced_loans
fw.Amounts(fw.Audit(priced_loans(), amount="rate", group="race", favorable=False))""",
    "AmountsByScore": """\
from tests.samples.amounts import patients
fw.Amounts(fw.Audit(patients(), score="score", amount=["illnesses", "cost"], group="group",
    cutoff=7000, favorable=True))""",
    "Funnel": """\
from tests.samples.funnels import hiring
fw.Funnel(hiring(labels={"decision": "hired", "people": "applicants"}))""",
}


def readme_example() -> str:
    """The code behind the README's film."""
    return re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[0]
