"""Live, exact fairness audits of risk scores, in a notebook cell."""

from fairwidgets import datasets, parity
from fairwidgets._version import __version__
from fairwidgets.audit import Audit
from fairwidgets.core.errors import DataWarning, InputError
from fairwidgets.core.state.policies import Interpolation, MinMax
from fairwidgets.ingest.files.tables import read_table
from fairwidgets.sharing.saved import load
from fairwidgets.widgets.alternatives import CutoffSweep, ModelComparison, RocCurves, TradeOff
from fairwidgets.widgets.criteria import Calibration, Criteria, ScoreDistribution
from fairwidgets.widgets.effects import AdverseImpact, ConfusionTables, ImpactReadout, People
from fairwidgets.widgets.exercise import Exercise
from fairwidgets.widgets.explorer import CutoffSlider, Explorer, GroupPicker, Notes
from fairwidgets.widgets.gaps import Disparities, LabelBias, Strata
from fairwidgets.widgets.simulator import Simulator

__all__ = [
    "AdverseImpact",
    "Audit",
    "Calibration",
    "ConfusionTables",
    "Criteria",
    "CutoffSlider",
    "CutoffSweep",
    "DataWarning",
    "Disparities",
    "Exercise",
    "Explorer",
    "GroupPicker",
    "ImpactReadout",
    "InputError",
    "Interpolation",
    "LabelBias",
    "MinMax",
    "ModelComparison",
    "Notes",
    "People",
    "RocCurves",
    "ScoreDistribution",
    "Simulator",
    "Strata",
    "TradeOff",
    "__version__",
    "datasets",
    "load",
    "parity",
    "read_table",
]
