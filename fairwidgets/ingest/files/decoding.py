"""From a text file's bytes to UTF-8."""

import codecs
import re

from fairwidgets.core.errors import InputError, warn
from fairwidgets.ingest.files.options import how_to_set


def as_utf8(content: bytes, encoding: str | None) -> bytes:
    from bs4 import UnicodeDammit

    option = how_to_set("encoding", "cp1251")
    fix = f"Save it as UTF-8, or name its encoding with {option}."
    if encoding is not None:
        try:
            content = content.decode(encoding).encode()
        except (LookupError, UnicodeError) as error:
            raise InputError(f"The file cannot be read as {encoding}: {error}. {fix}") from None
    elif content.removeprefix(codecs.BOM_UTF8):
        found = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        if (
            not re.match("utf|windows-1252", found.original_encoding or "")
            or found.contains_replacement_characters
        ):
            raise InputError(f"The file is not text in UTF-8, UTF-16 or Windows-1252. {fix}")
        if found.original_encoding == "windows-1252":
            warn(f"The file was read as Windows-1252. If that is wrong, use {option}.")
        if found.original_encoding != "utf-8":
            content = (found.unicode_markup or "").encode()
    if content.count(0, 0, 1000) * 4 > min(len(content), 1000):
        raise InputError(f"The file is not text, or is UTF-16 with no byte-order mark. {fix}")
    content = content.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"")
    return re.sub(rb"\r(?!\n)", b"\n", content) if b"\r" in content else content
