"""Live, exact fairness audits of risk scores, in a notebook cell."""

from fairwidgets import datasets
from fairwidgets._version import __version__
from fairwidgets.audit import Audit
from fairwidgets.core.errors import DataWarning, InputError
from fairwidgets.core.policies import Interpolation, MinMax

__all__ = [
    "Audit",
    "DataWarning",
    "InputError",
    "Interpolation",
    "MinMax",
    "__version__",
    "datasets",
]
