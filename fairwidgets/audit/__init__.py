"""`Audit`: the shared state, and thin methods that call the core."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, Self

import numpy as np

from fairwidgets.audit.keeping import Keeping
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.withholding import withhold
from fairwidgets.core.errors import InputError, number, unknown
from fairwidgets.core.state.changes import SETTINGS, change, warn_of_surprises
from fairwidgets.core.state.fields import State, initial_state
from fairwidgets.core.words import words_from
from fairwidgets.ingest.arguments import Request
from fairwidgets.ingest.rows import Rows
from fairwidgets.ingest.source import count

_ARGUMENTS = [*Request.__annotations__, "favorable", "labels", "notes", "min_group_size"]


class Audit(Keeping):
    """A score, or a set of decisions, compared across groups. Display it to explore it.

    The rows are counted once. Every result and view then follows the state below.

    Parameters
    ----------
    data
        A pandas, polars, PyArrow, DuckDB, Dask or Spark frame, or a file path. Leave it out when
        the columns are given as arrays or Series.
    score
        A column, or a list of columns: one model each.
    prediction
        Decisions already made, in place of `score`.
    outcome
        What happened. Without it there are only selection figures.
    positive
        The outcome value that the score predicts. Inferred for 0/1, -1/1, yes/no and true/false.
    group
        A column, or a list of columns to cross. Crossed groups are keyed by tuples.
    covariates
        Columns to filter and stratify by.
    bins
        `{column: edges or a number of quantile bins}` for numeric groups and covariates.
    count, weight
        People per line of a frequency table; sampling weights.
    inclusive
        Flag when `score >= cutoff`, and not only when `score > cutoff`.
    favorable
        Being flagged is a benefit. This changes words, never numbers.
    labels
        Your words for the decision, the outcome and the people:
        `("high risk", "rearrested", "defendants")`. Write an outcome that people do as
        `"who repaid"`. As a dict, the keys are `decision`, `outcome`, `people`, and
        `no_decision` and `no_outcome` for the opposites.
    notes
        A JSON file in which notes are kept. Those that it holds already are read.
    min_group_size
        Withhold smaller groups, and pool smaller strata, before anything leaves the audit.
    **state
        Starting values for the traits `cutoff`, `group_cutoffs`, `group_by`, `groups`, `reference`,
        `focus`, `where`, `model`, `metric`, `policy`, `tolerance` and `confidence`. With several
        models, `cutoff` may be a dict by model.

    Examples
    --------
    >>> audit = fw.Audit(fw.datasets.compas(), score="decile_score", outcome="two_year_recid",
    ...                  group="race", cutoff=4, reference="Caucasian")
    >>> audit.cutoff = 7
    >>> print(audit.confusion().loc["African-American", "fp"])
    284
    """

    def __init__(
        self,
        data: Any = None,
        *,
        score: Any = None,
        prediction: Any = None,
        outcome: Any = None,
        positive: Any = None,
        group: Any = None,
        covariates: Any = None,
        bins: Mapping[Any, int | Sequence[float]] | None = None,
        count: Any = None,
        weight: Any = None,
        inclusive: bool = False,
        favorable: bool = False,
        labels: Sequence[str] | Mapping[str, str] | None = None,
        notes: str | PathLike[str] | None = None,
        min_group_size: int | None = None,
        **state: Any,
    ) -> None:
        for name in state:
            if name not in SETTINGS:
                raise unknown("keyword", name, [*SETTINGS, *(set(_ARGUMENTS) - {"words"})])
        for name, flag in (("inclusive", inclusive), ("favorable", favorable)):
            if not isinstance(flag, bool | np.bool_):
                raise InputError(f"{name} must be True or False, not {flag!r}.")
        request = Request(
            score=score,
            prediction=prediction,
            outcome=outcome,
            positive=positive,
            group=group,
            covariates=covariates,
            bins={} if bins is None else bins,
            count=count,
            weight=weight,
            inclusive=bool(inclusive),
            words=words_from(labels, bool(favorable)),
        )
        study, rows = _counted(data, request, min_group_size)
        self._open(study, _starting_state(study, state), rows)
        if notes is not None:
            self._notebook.keep_in(notes)

    @classmethod
    def _of(cls, study: Study, state: State) -> Self:
        """An audit of counts alone."""
        audit = cls.__new__(cls)
        audit._open(study, state, None)
        return audit

    def _open(self, study: Study, state: State, rows: Rows | None) -> None:
        super().__init__()
        self._rows = rows
        # The open views and their link to the browser; made when the first view is.
        self._link: Any = None
        self._begin(study, state)
        self._open_notebook()

    def close(self) -> None:
        """Close every view of this audit, in the kernel and on the page. Results still work.

        Examples
        --------
        >>> view = fw.ConfusionTables(audit)
        >>> audit.close()
        >>> view.comm is None
        True
        """
        if self._link is not None:
            self._link.close()

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        from fairwidgets.widgets.explorer import default_display

        return default_display(self)._repr_mimebundle_(**kwargs)

    def __repr__(self) -> str:
        people = int(self._now.tally.people.sum())
        return f"<Audit of {people:,} people in {len(self._now.groups)} groups. {self.rule}.>"


def _counted(data: Any, request: Request, least: int | None) -> tuple[Study, Rows | None]:
    study, rows = count(data, request)
    if least is not None:
        study, moved = withhold(study, least)
        rows = rows and replace(rows, bucket=moved[rows.bucket])
    return study, rows


def _starting_state(study: Study, settings: dict[str, Any]) -> State:
    given = {name: value for name, value in settings.items() if value is not None}
    if "cutoff" in given and not isinstance(given["cutoff"], Mapping) and len(study.tallies) > 1:
        # One number serves the model in view, and any other on a scale where it makes sense.
        cutoff = number("cutoff", given["cutoff"])
        shown = str(given.get("model", next(iter(study.tallies))))
        given["cutoff"] = {
            name: cutoff
            for name, tally in study.tallies.items()
            if name == shown or tally.scale.span[0] <= cutoff < tally.scale.span[1]
        }
    usual = initial_state(study)
    state = change(study, usual, given)
    warn_of_surprises(study, usual, state)
    return state
