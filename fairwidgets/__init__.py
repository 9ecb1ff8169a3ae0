"""Live, exact fairness audits of risk scores, in a notebook cell."""

from fairwidgets import datasets, parity
from fairwidgets._version import __version__
from fairwidgets.audit import Audit, load
from fairwidgets.audit.compare import compare
from fairwidgets.audit.scorer import scorer
from fairwidgets.core.errors import DataWarning, InputError
from fairwidgets.core.state.policies import Interpolation, MinMax
from fairwidgets.ingest.files.tables import read_table
from fairwidgets.ingest.overlapping.argument import Overlapping
from fairwidgets.ingest.probabilities.argument import Probabilities
from fairwidgets.teaching.assignment import Assignment
from fairwidgets.teaching.grading import grade
from fairwidgets.widgets.adverse_impact import AdverseImpact
from fairwidgets.widgets.amounts import Amounts
from fairwidgets.widgets.calibration import Calibration
from fairwidgets.widgets.confusion_tables import ConfusionTables
from fairwidgets.widgets.criteria import Criteria
from fairwidgets.widgets.cutoff_slider import CutoffSlider
from fairwidgets.widgets.cutoff_sweep import CutoffSweep
from fairwidgets.widgets.decision_curve import DecisionCurve
from fairwidgets.widgets.disparities import Disparities
from fairwidgets.widgets.drivers import Drivers
from fairwidgets.widgets.exercise import Exercise
from fairwidgets.widgets.explorer import Explorer
from fairwidgets.widgets.findings import Findings
from fairwidgets.widgets.form import explore
from fairwidgets.widgets.funnel import Funnel
from fairwidgets.widgets.group_picker import GroupPicker
from fairwidgets.widgets.impact_readout import ImpactReadout
from fairwidgets.widgets.label_bias import LabelBias
from fairwidgets.widgets.model_comparison import ModelComparison
from fairwidgets.widgets.notes import Notes
from fairwidgets.widgets.people import People
from fairwidgets.widgets.roc_curves import RocCurves
from fairwidgets.widgets.score_distribution import ScoreDistribution
from fairwidgets.widgets.simulator import Simulator
from fairwidgets.widgets.strata import Strata
from fairwidgets.widgets.subgroups import Subgroups
from fairwidgets.widgets.trade_off import TradeOff
from fairwidgets.widgets.trend import Trend

__all__ = [
    "AdverseImpact",
    "Amounts",
    "Assignment",
    "Audit",
    "Calibration",
    "ConfusionTables",
    "Criteria",
    "CutoffSlider",
    "CutoffSweep",
    "DataWarning",
    "DecisionCurve",
    "Disparities",
    "Drivers",
    "Exercise",
    "Explorer",
    "Findings",
    "Funnel",
    "GroupPicker",
    "ImpactReadout",
    "InputError",
    "Interpolation",
    "LabelBias",
    "MinMax",
    "ModelComparison",
    "Notes",
    "Overlapping",
    "People",
    "Probabilities",
    "RocCurves",
    "ScoreDistribution",
    "Simulator",
    "Strata",
    "Subgroups",
    "TradeOff",
    "Trend",
    "__version__",
    "compare",
    "datasets",
    "explore",
    "grade",
    "load",
    "parity",
    "read_table",
    "scorer",
]
