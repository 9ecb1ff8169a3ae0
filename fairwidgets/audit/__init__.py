"""`Audit`, the objects that it returns, and the functions that users call beside it."""

from fairwidgets.audit.audit import Audit, coordinator_of, load

__all__ = ["Audit", "coordinator_of", "load"]
