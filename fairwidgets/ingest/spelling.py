"""When two pieces of text are the same word, typed differently."""

import re
import unicodedata
from collections.abc import Hashable, Sequence

from fairwidgets.core.counts.factor import Factor
from fairwidgets.core.counts.unknown import words_of

# A key of `DataFrame.attrs`, on tables whose spellings the file reader has merged.
MERGED = "fairwidgets.merged_spellings"

# Null, the soft hyphen, the zero-width space, two marks of direction, the word joiner and the
# byte order mark. Translating a character to None deletes it.
_INVISIBLE = dict.fromkeys([0, 0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF])
# Curly quotes become straight ones, and dashes become hyphens.
_PUNCTUATION = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")
# What a table calls a row that adds up others. "All other races" is a group of its own.
_WHOM = (
    "applicants|candidates|people|persons|groups|categories|races|ethnicities|sexes|genders|ages"
)
_TOTAL = re.compile(rf"(grand |sub ?)?totals?( (all|{_WHOM}))?|gesamt|summe|totaal")
_MAYBE_TOTAL = re.compile(r"(all|both|total)( (?!other)\w+)?|overall|sum|everyone|combined")


def tidy(text: str) -> str:
    """Without outer spaces and invisible marks, and with accents in one form."""
    if text.isascii():
        return text.replace("\0", "").strip()
    visible = text.translate(_INVISIBLE).replace("\N{NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", visible).strip()


def fold(value: object) -> str:
    """Equal for values that differ only in case, spacing, typography or a final full stop."""
    text = unicodedata.normalize("NFKC", tidy(str(value))).translate(_PUNCTUATION)
    return " ".join(text.casefold().split()).removesuffix(".")


def fold_name(name: object) -> str:
    """Equal for `risk_score`, `Risk Score` and `riskScore`."""
    return re.sub(r"[\s_-]+", "", fold(name))


def means_total(value: object) -> bool:
    return isinstance(value, str) and bool(_TOTAL.fullmatch(words_of(value)))


def may_mean_total(value: object) -> bool:
    """Also true of words such as "All", which can as well be a real answer."""
    if not isinstance(value, str):
        return False
    return means_total(value) or bool(_MAYBE_TOTAL.fullmatch(words_of(value)))


def column_meant(candidates: Sequence[str], names: Sequence[Hashable]) -> Hashable | None:
    """The first candidate that a table has, as it is or else in another spelling."""
    for candidate in candidates:
        for spelling in (str, fold_name):
            alike = {name for name in names if spelling(name) == spelling(candidate)}
            if len(alike) == 1:
                return alike.pop()
    return None


class ForgivingFactor(Factor):
    """Levels from a file. Its spellings were merged, so any of them finds the level."""

    def code(self, value: object) -> int:
        if isinstance(value, Hashable) and value not in self.labels:
            alike = [code for code, label in enumerate(self.labels) if fold(label) == fold(value)]
            if len(alike) == 1:
                return alike[0]
        return super().code(value)
