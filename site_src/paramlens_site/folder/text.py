"""A site's text files, however an editor saved them."""

import codecs
import re
from pathlib import Path

from ..errors import SiteError

MARKED = {"utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
          "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)}  # fmt: skip
NOT_UTF8 = "This is not UTF-8 text. Save the file as UTF-8."


def read_text(file: Path) -> str:
    raw = file.read_bytes()
    encoding = next((name for name, marks in MARKED.items() if raw.startswith(marks)), "utf-8-sig")
    try:
        text = re.sub("\r\n?", "\n", raw.decode(encoding))
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise SiteError(file, line, NOT_UTF8) from None
    if "\0" in text:
        raise SiteError(file, line_at(text, text.index("\0")), NOT_UTF8)
    return text


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
