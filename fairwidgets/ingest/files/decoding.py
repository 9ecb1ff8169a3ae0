"""From a text file's bytes to UTF-8, so that the rest of the reader knows only one encoding."""

import codecs
import re

from fairwidgets.core.errors import InputError, warn
from fairwidgets.ingest.files.options import how_to_set

_ENCODING_OPTION = how_to_set("encoding", "cp1251")
_ADVICE = f"Save it as UTF-8, or name its encoding with {_ENCODING_OPTION}."
# Text may have a stray zero byte, but Latin letters in UTF-16 have one each. So a file is refused
# if zeros make up more than this share of its first bytes.
_MOST_ZEROS = 0.25
_BYTES_CHECKED_FOR_ZEROS = 1000


def as_utf8(content: bytes, encoding: str | None) -> bytes:
    """The text with no byte-order mark or zero bytes, and a line feed at every line break."""
    if encoding is not None:
        content = _from_named_encoding(content, encoding)
    elif content not in (b"", codecs.BOM_UTF8):
        content = _from_detected_encoding(content)

    start = content[:_BYTES_CHECKED_FOR_ZEROS]
    if start.count(b"\0") > _MOST_ZEROS * len(start):
        raise InputError(f"The file is not text, or is UTF-16 with no byte-order mark. {_ADVICE}")
    content = content.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")
    if b"\r" in content:  # Old Macs end a line with a carriage return alone.
        content = re.sub(rb"\r(?!\n)", b"\n", content)
    return content


def _from_named_encoding(content: bytes, encoding: str) -> bytes:
    try:
        return content.decode(encoding).encode()
    except (LookupError, UnicodeError) as error:
        raise InputError(f"The file cannot be read as {encoding}: {error}. {_ADVICE}") from None


def _from_detected_encoding(content: bytes) -> bytes:
    """Accepts Unicode, and with a warning Windows-1252. Any other encoding would be a guess."""
    from bs4 import UnicodeDammit

    detected = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    encoding = detected.original_encoding or ""
    is_accepted = encoding.startswith(("utf", "windows-1252"))
    if not is_accepted or detected.contains_replacement_characters:
        raise InputError(f"The file is not text in UTF-8, UTF-16 or Windows-1252. {_ADVICE}")
    if encoding == "utf-8":
        return content
    if encoding == "windows-1252":
        warn(f"The file was read as Windows-1252. If that is wrong, use {_ENCODING_OPTION}.")
    return (detected.unicode_markup or "").encode()
