"""What every view shares: its link to the audit, its options and its static snapshot."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import anywidget
import ipywidgets
import pandas as pd
import traitlets

from fairwidgets.audit import Audit
from fairwidgets.charts.drawing import to_altair
from fairwidgets.charts.templates import Spec
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, one_of, unknown
from fairwidgets.text import sentences, snapshot
from fairwidgets.widgets.link import Carrier, Closing, Link
from fairwidgets.wire import bundle
from fairwidgets.wire.support import unsupported

if TYPE_CHECKING:
    from fairwidgets.charts.drawing import Chart


class Option(traitlets.TraitType[Any, Any]):
    """A view's own choice, kept in step with the page. `check` returns it clean, or raises."""

    def __init__(self, default: Any, check: Callable[[Any, str, Any], Any], **tags: Any) -> None:
        super().__init__(default, allow_none=default is None)
        self.check = check
        self.tag(sync=True, option=True, **tags)

    def validate(self, view: Any, value: Any) -> Any:
        return self.check(view, str(self.name), value)


def choice(*valid: str) -> Option:
    return Option(valid[0], lambda _, name, value: one_of(name, value, valid))


def switch(default: bool = False) -> Option:
    def check(_: object, name: str, value: object) -> bool:
        if not isinstance(value, bool):
            raise InputError(f"{name} must be True or False, not {value!r}.")
        return value

    return Option(default, check)


def _layout_from(given: Any) -> Any:
    try:
        return ipywidgets.Layout(**given)
    except (TypeError, traitlets.TraitError) as error:
        raise InputError(
            f"layout must be an ipywidgets.Layout, or a dict such as {{'width': '50%'}}: {error}"
        ) from None


class Shown(Closing):
    """A widget that the shared bundle draws."""

    _link = anywidget.WidgetTrait().tag(sync=True)
    _component = traitlets.Unicode().tag(sync=True)
    _options = traitlets.Any().tag(sync=True)

    def __init__(self, carrier: Callable[[], Carrier], **options: Any) -> None:
        names = self.trait_names(option=True)
        for name, value in options.items():
            if name not in (*names, "layout"):
                public = [known for known in names if not known.startswith("_")]
                raise unknown(f"{type(self).__name__} option", name, [*public, "layout"])
            if name != "layout":  # Refused before anything opens, so that nothing is left open.
                self.traits()[name].validate(self, value)
        if "layout" in options and not isinstance(options["layout"], ipywidgets.Layout):
            options["layout"] = self._own_layout = _layout_from(options["layout"])
        # A string, not a path: anywidget would watch a path, and so keep closed widgets alive.
        self._esm = bundle.built("loader.js").decode()
        ours = next(cls for cls in type(self).__mro__ if cls.__module__.startswith("fairwidgets."))
        super().__init__(_link=carrier(), _component=ours.__name__, _options=names, **options)

    def _option_values(self) -> dict[str, Any]:
        state: dict[str, Any] = self.get_state(self._options)
        return state

    def _snapshot(self) -> str:
        raise NotImplementedError

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | {"text/html": self._snapshot()}, metadata

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class View(Shown):
    """A view of an audit. It follows the audit's state wherever it is displayed."""

    def __init__(self, audit: Audit, **options: Any) -> None:
        self.audit = self._checked(audit)
        super().__init__(lambda: Link.of(audit), **options)
        self._link.views.append(self)

    def _checked(self, audit: object) -> Audit:
        if not isinstance(audit, Audit):
            raise InputError(
                f"{type(self).__name__} takes an audit, not {type(audit).__name__}. "
                "Build one first, with fw.Audit(data, score=..., group=...)."
            )
        return audit

    def close(self) -> None:
        """Close this view. The audit and its other views stay open.

        Examples
        --------
        >>> fw.People(audit).close()
        """
        link = self._trait_values.get("_link")
        if link is not None and self in link.views:
            link.views.remove(self)
        super().close()

    def _lead(self, comparison: Comparison) -> str:
        return sentences.metric_lead(comparison, comparison.state.metric)

    def _table(self) -> pd.DataFrame | None:
        return snapshot.main_table(self.audit)

    def _rule(self, comparison: Comparison) -> str:
        return sentences.rule(comparison)

    def _title(self, comparison: Comparison) -> str:
        return ". ".join(filter(None, [self._rule(comparison), sentences.filters(comparison)]))

    def _why_not(self) -> str | None:
        return unsupported(self.audit._now.study).get(self._component)

    def _snapshot(self) -> str:
        comparison, reason = self.audit._now, self._why_not()
        lead, table = (reason, None) if reason else (self._lead(comparison), self._table())
        context = f"{self._rule(comparison)}. {sentences.filters(comparison)} {sentences.exclusions(comparison)}"
        return snapshot.html(lead, table, context.strip())


class ChartView(View):
    def chart(self) -> "Chart":
        """This view's figures as a plain Altair chart, at the present state.

        Examples
        --------
        >>> fw.Disparities(audit).chart().to_dict()["title"]
        'Rated high risk when decile_score > 4'
        """
        comparison, reason = self.audit._now, self._why_not()
        if reason:
            raise InputError(reason)
        return to_altair(self._panels(comparison), self._title(comparison))

    def _panels(self, comparison: Comparison) -> Sequence[Spec]:
        raise NotImplementedError
