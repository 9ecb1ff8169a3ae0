"""`Audit`, the objects that it returns, and the functions that users call beside it."""

import sys
from types import ModuleType
from typing import NoReturn

from fairwidgets.audit.audit import Audit, coordinator_of, load
from fairwidgets.core.errors import InputError

__all__ = ["Audit", "coordinator_of", "load"]


class _Module(ModuleType):
    """`fw.audit(data)` finds this package, and Python would only say that it cannot be called."""

    def __call__(self, *_arguments: object, **_keywords: object) -> NoReturn:
        raise InputError(
            "Write fw.Audit(data, ...), with a capital A. To be asked which column is which, "
            "write fw.explore(data)."
        )


sys.modules[__name__].__class__ = _Module
