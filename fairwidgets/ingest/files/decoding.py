"""From a text file's bytes to UTF-8, so that the rest of the reader knows only one encoding."""

import codecs
import re

from fairwidgets.core.errors import InputError, Remedy
from fairwidgets.ingest.files.messages import how_to_set, refusal, warn

_ENCODING_OPTION = how_to_set("encoding", "cp1251")
_OFFERED = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "mac_roman": "Mac",
    "utf-16-le": "UTF-16",
}


def as_utf8(content: bytes, encoding: str | None) -> bytes:
    """The text with no byte-order mark or zero bytes, and a line feed at every line break."""
    try:
        text = content.decode(encoding).encode() if encoding else _from_usual_encoding(content)
    except (LookupError, UnicodeError) as error:
        raise _not_text(content, f"cannot be read as {encoding}: {error}") from None
    if _is_full_of_zeros(text):
        raise _not_text(content, "is not text, or is UTF-16 with no byte-order mark")
    text = text.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")
    if b"\r" in text:  # Old Macs end a line with a carriage return alone.
        text = re.sub(rb"\r(?!\n)", b"\n", text)
    return text


def _from_usual_encoding(content: bytes) -> bytes:
    """Accepts Unicode, and with a warning Windows-1252. Any other encoding would be a guess."""
    from bs4 import UnicodeDammit

    if content in (b"", codecs.BOM_UTF8):
        return b""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    encoding = decoded.original_encoding or ""
    if decoded.contains_replacement_characters or not encoding.startswith(("utf", "windows-1252")):
        raise _not_text(content, "is not text in UTF-8, UTF-16 or Windows-1252")
    if encoding == "windows-1252":
        warn(
            f"The file was read as Windows-1252. If that is wrong, use {_ENCODING_OPTION}.",
            remedies=_encodings_to_offer(content),
        )
    return content if encoding == "utf-8" else (decoded.unicode_markup or "").encode()


def _is_full_of_zeros(text: bytes) -> bool:
    """Text may have a stray zero byte, but Latin letters in UTF-16 have one each."""
    start = text[:1000]
    return start.count(b"\0") > len(start) / 4


def _not_text(content: bytes, fault: str) -> InputError:
    return refusal(
        f"The file {fault}. Save it as UTF-8, or name its encoding with {_ENCODING_OPTION}.",
        remedies=_encodings_to_offer(content),
    )


def _encodings_to_offer(content: bytes) -> list[Remedy]:
    """Those that give lines of text, each with a word by which to tell the right one."""
    remedies = []
    for encoding, name in _OFFERED.items():
        text = content.decode(encoding, errors="replace")
        if "\n" in text and "\0" not in text and "\N{REPLACEMENT CHARACTER}" not in text:
            word = re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", text[:100_000])
            example = f", as in {word[0]!r}" if word else ""
            remedies.append(Remedy(f"Read it as {name} text{example}", {"encoding": encoding}))
    return remedies
