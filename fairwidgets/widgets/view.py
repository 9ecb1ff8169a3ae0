"""What every view shares: its declaration, its link to the audit, its snapshot and its chart."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar

import anywidget
import ipywidgets
import pandas as pd
import traitlets

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.charts.figure import Figure
from fairwidgets.charts.renaming import renamed
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, unknown
from fairwidgets.core.schema import Json
from fairwidgets.notes.choices import TRANSIENT_PREFIX
from fairwidgets.text import sentences, setting, snapshot
from fairwidgets.text.named_table import with_names
from fairwidgets.text.tables import written
from fairwidgets.widgets.link import BundleHolder, Link
from fairwidgets.widgets.options import Option
from fairwidgets.wire import bundle, catalogue
from fairwidgets.wire.catalogue import Listing

if TYPE_CHECKING:
    from fairwidgets.charts.with_values import Chart


_DECLARED_OPTIONS: set[str] = set()


class BundledWidget(anywidget.AnyWidget):
    """A widget that the shared bundle draws, and that leaves nothing open behind it."""

    _listing: ClassVar[Listing]
    # The name under which the page knows it. A user's subclass is drawn as its parent is.
    _declared_as: ClassVar[str]

    _link = anywidget.WidgetTrait().tag(sync=True)
    _component = traitlets.Unicode().tag(sync=True)
    _options = traitlets.Any().tag(sync=True)
    # Choices that have no option of their own, kept here so that they outlast a reload of the page.
    _choices = traitlets.Dict().tag(sync=True)
    _own_layout = traitlets.Any()
    # ipywidgets 7 displays through this hook, which would leave out the snapshot.
    _ipython_display_ = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "_listing" in vars(cls):
            cls._declared_as = cls.__name__
            catalogue.LISTINGS[cls.__name__] = cls._listing
            _DECLARED_OPTIONS.update(
                name for name, value in vars(cls).items() if isinstance(value, Option)
            )

    def __init__(self, open_link: Callable[[], BundleHolder], **options: Any) -> None:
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
        super().__init__(_link=open_link(), _component=self._declared_as, _options=names, **options)
        self._link.views.append(self)

    def close(self) -> None:
        """Close this view, in the kernel and on the page. Its audit's other views stay open.

        Examples
        --------
        >>> fw.People(audit).close()
        """
        # ipywidgets gives each widget a Layout, which is a widget too and would stay for ever.
        layout = self._trait_values.get("_own_layout")
        if layout is not None:
            layout.close()
        super().close()
        if (link := self._trait_values.get("_link")) is not None:
            link.release(self)

    @traitlets.default("layout")
    def _make_layout(self) -> Any:
        self._own_layout = ipywidgets.Layout()
        return self._own_layout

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


class View(BundledWidget):
    """A view of an audit. It follows the audit's state wherever it is displayed."""

    def __init__(self, audit: Audit, **options: Any) -> None:
        self._coordinator, self.audit = self._coordinator_of(audit), audit
        super().__init__(lambda: Link.for_view(self._coordinator), **options)
        if self._keeps_choices:
            if restored := self._coordinator.restored_choices:
                self._choose({name: restored[name] for name in restored.keys() - options.keys()})
            self._coordinator.choosers.append(self)

    @property
    def _keeps_choices(self) -> bool:
        return self._listing.kind in ("result", "control")

    def _tab_shown(self) -> str | None:
        """The state's `tab` for the results that this shows; None if it shows none."""
        return self._declared_as if self._listing.kind == "result" else None

    def _choices_made(self) -> Json:
        made = self._choices | (self._option_values() if self._options else {})
        return {
            name: value for name, value in made.items() if not name.startswith(TRANSIENT_PREFIX)
        }

    def _choose(self, choices: Json) -> None:
        """Take a note's choices. One that does not suit this audit is left as it is."""
        with self.hold_sync():
            for name in choices.keys() & self._options:
                read = self.trait_metadata(name, "from_json", lambda value, _: value)
                with suppress(InputError, TypeError, ValueError):
                    setattr(self, name, read(choices[name], self))
            passing = {
                name: self._choices[name]
                for name in self._choices
                if name.startswith(TRANSIENT_PREFIX)
            }
            self._choices = passing | {name: choices[name] for name in self._undeclared(choices)}

    def _undeclared(self, choices: Json) -> set[str]:
        """The choices that no view has an option for."""
        return choices.keys() - _DECLARED_OPTIONS

    def _coordinator_of(self, audit: object) -> Coordinator:
        if not isinstance(audit, Audit):
            raise InputError(
                f"{type(self).__name__} takes an audit, not {type(audit).__name__}. "
                "Build one first, with fw.Audit(data, score=..., group=...)."
            )
        return coordinator_of(audit)

    def close(self) -> None:
        if hasattr(self, "_coordinator") and self in self._coordinator.choosers:
            self._coordinator.choosers.remove(self)
        super().close()

    def _lead(self, comparison: Comparison) -> str:
        """The sentence that the view opens with."""
        return sentences.metric_lead(comparison, comparison.state.metric)

    def _table(self, comparison: Comparison) -> pd.DataFrame | None:
        """What the snapshot shows under that sentence."""
        return snapshot.main_table(comparison)

    def _split_by(self, comparison: Comparison) -> str | None:
        """The covariate whose strata that table is split by, if it is."""
        return None

    def _side_by_side(self, comparison: Comparison) -> list[Comparison]:
        """The comparisons that the table's rows come from, and which so share their digits."""
        by = self._split_by(comparison)
        return [comparison] if by is None else list(comparison.strata(by).values())

    def _written_table(self, comparison: Comparison) -> pd.DataFrame | None:
        table = self._table(comparison)
        return None if table is None else written(table, self._side_by_side(comparison))

    def _named_table(self, comparison: Comparison) -> pd.DataFrame | None:
        table = self._written_table(comparison)
        if table is None:
            return None
        small = sentences.small_names(comparison)
        return with_names(comparison, table, self._split_by(comparison), renamed=small)

    def _rule(self, comparison: Comparison) -> str:
        return setting.stated_rule(comparison)

    def _snapshot(self) -> str:
        comparison = self._coordinator.shown
        context = setting.context(comparison, self._rule(comparison))
        if reason := catalogue.why_not(self._coordinator, self._declared_as):
            return snapshot.html(reason, None, context)
        return snapshot.html(self._lead(comparison), self._named_table(comparison), context)


class ChartView(View):
    def chart(self) -> "Chart":
        """This view's figures as a plain Altair chart, at the present state.

        Examples
        --------
        >>> fw.Disparities(audit).chart().to_dict()["title"]
        'Rated high risk when decile_score > 4'
        """
        comparison = self._coordinator.shown
        if reason := catalogue.why_not(self._coordinator, self._declared_as):
            raise InputError(reason)
        return self._drawn(comparison, self._figures(comparison, comparison.ranked))

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        """The view's charts. The page may start with fewer `groups`; `.chart()` has them all."""
        raise NotImplementedError

    def _drawn(self, comparison: Comparison, figures: list[Figure]) -> "Chart":
        from fairwidgets.charts.with_values import draw  # Altair takes a second to import.

        parts = [self._rule(comparison), setting.filters(comparison)]
        small = sentences.small_names(comparison)
        return draw(
            [renamed(figure, small) for figure in figures], title=". ".join(filter(None, parts))
        )


def _layout_from(given: Any) -> Any:
    try:
        return ipywidgets.Layout(**given)
    except (TypeError, traitlets.TraitError) as error:
        raise InputError(
            f"layout must be an ipywidgets.Layout, or a dict such as {{'width': '50%'}}: {error}"
        ) from None
