"""Tell someone whose plain group column holds several groups in a cell about `fw.Overlapping`."""

from collections.abc import Sequence

from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import Remedy, warn
from fairwidgets.ingest.overlapping.answers import parts_of
from fairwidgets.ingest.overlapping.argument import Overlapping

_SEPARATORS = (",", ";", "|")


def advise_if_overlapping(study: Study) -> None:
    in_table = {name: key for role, name, key in study.renamed if role == "group"}
    for factor in study.groups:
        if factor.combinations:
            continue
        texts = [level for level in factor.levels if isinstance(level, str)]
        for separator in _SEPARATORS:
            if example := _a_list_among(texts, separator):
                overlapping = Overlapping(in_table.get(factor.name, factor.name), separator)
                warn(
                    f"In {factor.name!r}, a value such as {example!r} seems to list several "
                    "groups, and counts as a group of its own. To count people in each group that "
                    f"they name, give group=fw.{overlapping!r} (--overlapping on the command "
                    "line).",
                    about="group",
                    remedies=[
                        Remedy("Count people in each group that they name", {"group": overlapping})
                    ],
                )
                break


def _a_list_among(texts: Sequence[str], separator: str) -> str:
    """One that joins two others, or is another reordered. "White, non-Hispanic" is neither."""
    alone = {text.strip() for text in texts}
    first_with: dict[frozenset[str], list[str]] = {}
    for text in texts:
        parts = parts_of(text, separator) if separator in text else []
        is_reordered = first_with.setdefault(frozenset(parts), parts) != parts
        if is_reordered or len(alone.intersection(parts)) > 1:
            return text
    return ""
