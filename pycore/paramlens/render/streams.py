"""Standard output and error. All that a command prints passes through here."""

import codecs
import io
import os
import re
from typing import Any, TextIO

ESCAPE = f"\x1b{os.urandom(8).hex()}"
"""Starts one of our own colour codes. No file's name or text can know it."""
CONTROLS = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
    r"|(?<=[^\n])\r(?=[^\n])"  # Within a line, a return would write over its start.
)
IN_ASCII = {
    "−": "-", "–": "-", "—": "-", "×": "x", "÷": "/", "·": "*", "±": "+/-", "≈": "~", "√": "sqrt ",
    "≥": ">=", "≤": "<=", "²": "^2", "³": "^3", "½": "1/2", "¼": "1/4", "…": "...",
    "\u2018": "'", "’": "'", "“": '"', "”": '"', "→": "->", "←": "<-", "↑": "^", "↓": "v",
    "█": "#", "■": "#", "✓": "+",
}  # fmt: skip
SPELL_OUT = "paramlens"


class Output:
    """Shows control characters instead of obeying them, and never raises.

    So a build whose log has nowhere to go still finishes. `failure` says what went wrong.
    """

    def __init__(self, stream: TextIO | None) -> None:
        self.stream = stream or io.StringIO()
        self.was_closed = stream is None
        self.failure = ""
        self.reconfigure()

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401 - the rest of a text stream
        return getattr(self.stream, name)

    def reconfigure(self, encoding: str | None = None) -> None:
        if isinstance(self.stream, io.TextIOWrapper):
            self.stream.reconfigure(encoding=encoding, errors=SPELL_OUT)

    def write(self, text: str) -> int:
        if self.was_closed:
            self.failure = "it is closed"
            return len(text)
        pieces = (CONTROLS.sub(lambda found: _code(found[0]), p) for p in text.split(ESCAPE))
        try:
            self.stream.write("\x1b".join(pieces))
        except OSError as error:
            self._give_up(error)
        return len(text)

    def flush(self) -> None:
        try:
            self.stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        if not isinstance(error, BrokenPipeError):  # A reader may leave early, as `head` does.
            self.failure = (error.strerror or str(error)).lower()
        # Or Python would try what is left, and complain, on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())


def _code(character: str) -> str:
    """As Python writes it, and JSON too for a control character."""
    point = ord(character)
    return f"\\u{point:04x}" if point <= 0xFFFF else f"\\U{point:08x}"


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return "".join(IN_ASCII.get(c) or _code(c) for c in missing), error.end


codecs.register_error(SPELL_OUT, _spell_out)
