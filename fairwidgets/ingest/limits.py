"""How much an audit takes on. Each limit is checked before the allocation that it guards."""

from fairwidgets.core.errors import InputError

MOST_GROUPS = 2_000
MOST_STRATA = 200  # For each covariate.
MOST_MODELS = 20
MOST_AMOUNTS = 20
MOST_BUCKETS = 50_000  # Over all the models.
MOST_CLUSTERED_ROWS = 2_000_000


def check_levels(name: str, levels: int, is_group: bool) -> None:
    limit = MOST_GROUPS if is_group else MOST_STRATA
    kind = "groups" if is_group else "strata per covariate"
    if levels > limit:
        raise InputError(
            f"Column {name!r} has more than {limit:,} distinct values, and the limit is "
            f"{limit:,} {kind}. If it is a number, cut it with bins={{{name!r}: 4}}; "
            f"if it is a date, with bins={{{name!r}: 'month'}}; if it is an id, choose "
            "another column."
        )


def check_groups(groups: int) -> None:
    if groups > MOST_GROUPS:
        raise InputError(
            f"Crossing the group columns gives {groups:,} groups; the limit is {MOST_GROUPS:,}. "
            "Cross fewer columns, or merge values with bins=."
        )


def check_combinations(name: str, combinations: int) -> None:
    if combinations > MOST_BUCKETS:
        raise InputError(
            f"Column {name!r} has more than {MOST_BUCKETS:,} different answers, which is the "
            "limit. Keep fewer groups, or if it is free text, choose another column."
        )


def check_models(models: int) -> None:
    if models > MOST_MODELS:
        raise InputError(f"There are {models} score columns; the limit is {MOST_MODELS} models.")


def check_amounts(amounts: int) -> None:
    if amounts > MOST_AMOUNTS:
        raise InputError(f"There are {amounts} amounts; the limit is {MOST_AMOUNTS}.")


def check_buckets(buckets: int, models: int) -> None:
    if buckets * models > MOST_BUCKETS:
        raise InputError(
            f"Groups, strata and models make {buckets * models:,} combinations or more; the limit "
            f"is {MOST_BUCKETS:,}. Use fewer covariates, or merge values with bins=."
        )
