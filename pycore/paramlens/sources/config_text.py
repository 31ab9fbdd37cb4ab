"""A config as people really save and paste it, turned into a dictionary."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..errors import MissingSizeError
from ..model.config import refuse
from ..model.model import Model
from . import wrong_files
from .configs import from_config

if TYPE_CHECKING:  # A codec ships to the browser only if an import statement names it.
    import encodings.utf_8_sig
    import encodings.utf_16
    import encodings.utf_16_be
    import encodings.utf_16_le
    import encodings.utf_32
    import encodings.utf_32_be
    import encodings.utf_32_le  # noqa: F401

LARGEST_BYTES = 4_000_000
DEEPEST = 32
MOST_TOKENS_REPAIRED = 400_000
TOO_LARGE = (
    f"This is over {LARGEST_BYTES // 10**6} MB, the limit for a config, so it is probably weights "
    f"or a tokenizer. {wrong_files.WE_NEED}"
)
_TOO_DEEP = f"This is nested more than {DEEPEST} levels deep, which no config is."
_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_TOKEN = "|".join(
    (
        f"(?P<string>{_STRING})",
        r"(?P<quoted>'[^'\n]*+'|[“”][^“”\n]*+[“”])",
        r"(?P<comment>(?://|#)[^\n]*+|/\*.*?(?:\*/|\Z))",
        r"(?P<space>[\s\ufeff\u200b]++)",
        r"(?P<word>[\w.+-]++)",
        r"(?P<unclosed>[\"'][^\n]*+)",
        r"(?P<mark>.)",
    )
)
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null", "inf": "Infinity", "nan": "NaN"}


def from_text(raw: bytes) -> Model:
    """A config in any form, or the text of print(model)."""
    if is_printed(raw):
        from .printed import from_printed

        return from_printed(_text(raw))
    try:
        return from_config(parse_config(raw))
    except MissingSizeError as error:
        from .dialects import ask_for

        raise ask_for(error.keys, error.config, _text(raw)) from None


def is_printed(raw: bytes) -> bool:
    text = _text(raw)
    found = re.search(r"(?m)^[^\S\n]*+\([^()\s]++\): (\d+ x )?[\w.]++\(", text)
    return bool(found and not re.search(r"(?m)^(class|def|import) |^\{", text[: found.start()]))


def parse_config(raw: bytes) -> dict[str, Any]:
    data = _parse(_text(raw))
    if not isinstance(data, dict):
        refuse(f"This is JSON, but not an object with keys. {wrong_files.WE_NEED}")
    wrong_files.check_keys(data)
    return data


def _text(raw: bytes) -> str:
    wrong_files.check_bytes(raw)
    if len(raw) > LARGEST_BYTES:
        refuse(TOO_LARGE)
    # Every key that we read is ASCII, so a stray byte in a label or a path does no harm.
    text = raw.decode(json.detect_encoding(raw), errors="replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    wrong_files.check_text(text)
    return text


def _parse(text: str) -> object:
    # The parser recurses, and in the browser its stack is short, so depth is checked first.
    if _plainly_shallow(text):
        with suppress(json.JSONDecodeError):
            return _loads(text)
    # A config.json with slips in it is repaired as JSON, whose messages suit it better.
    if not re.search(r"""model_type["'”]\s*:""", text):
        from .foreign_text import parse_foreign

        if foreign := parse_foreign(text):
            return foreign
    try:
        return _loads("".join(_as_json(text)))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        refuse(f"This is not valid JSON: {cause} at line {error.lineno}, column {error.colno}.")


def _plainly_shallow(text: str) -> bool:
    """Peel off the innermost brackets, one level at a time. Far quicker than tokenising."""
    brackets = re.sub(rf'{_STRING}|"[^\n]*+|[^][{{}}"]++', "", text)
    for _ in range(DEEPEST):
        brackets = re.sub(r"\[]|\{}", "", brackets)
    return not brackets


def _loads(text: str) -> object:
    # int() refuses thousands of digits; as a float, such a number is refused by its key instead.
    return json.loads(text, strict=False, parse_int=lambda n: int(n) if len(n) < 40 else float(n))


def _as_json(text: str) -> Iterator[str]:
    """The first object in `text` as strict JSON, on the same lines so that errors can cite them.

    What stands around it is dropped: a Markdown fence, or the class name that Python prints.
    """
    opening = re.search(r"(?m)\A\s*\[|^(?![ \t]*(?://|#|/\*))[^{\n]*+\{", text)
    if not opening:
        refuse(
            f"There is no JSON object here, and no Python or YAML config whose keys we know. "
            f"{wrong_files.WE_NEED} A checkpoint or the text of print(model) will do too."
        )
    start = opening.end() - 1
    yield "\n" * text.count("\n", 0, start)
    depth, held = 0, ""
    for index, token in enumerate(re.compile(_TOKEN, re.DOTALL).finditer(text, start)):
        if index > MOST_TOKENS_REPAIRED:
            refuse(f"This is not strict JSON, and too long to repair. {wrong_files.WE_NEED}")
        kind, piece = token.lastgroup, token[0]
        if kind in ("space", "comment"):
            held += re.sub(r"[^\n]", " ", piece)
            continue
        if piece in "}]":
            held = held.replace(",", " ")
        if piece == ",":
            held += piece
            continue
        yield held + (
            json.dumps(piece[1:-1]) if kind == "quoted" else _PYTHON_WORDS.get(piece, piece)
        )
        held = ""
        depth += (piece in "{[") - (piece in "}]")
        if depth > DEEPEST:
            refuse(_TOO_DEEP)
        if not depth:
            if re.search(r'(?m)^\s*,?\s*"|\{', re.sub(r"(?://|#).*", "", text[token.end() :])):
                line = text.count("\n", 0, token.end()) + 1
                refuse(f"The JSON ends at line {line}, but more follows. Give one whole config.")
            return
    refuse("The JSON stops before its closing brace: it was cut short, or a quote is unclosed.")
