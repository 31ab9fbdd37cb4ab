"""A number that someone saw, and how precisely it was given."""

import re
from typing import NamedTuple, NoReturn

from ...errors import ModelError, Problem, quote
from ...numerals import LONGEST_NUMBER, SCALE_WORDS, NumeralError, parse_whole

WORDS = SCALE_WORDS | {"g": "b"}
_CLAIM = (
    r"(?:[~≈+]|about|around|roughly)?\s*"
    r"(?P<figure>[\d.,\s_'’]*\d\.?)(?P<exponent>e[-+ ]?\d+)?[\s-]*"
    rf"(?:(?P<scale>[kmgt])(?P<binary>i?)b|(?P<bytes>bytes)|(?P<word>{'|'.join(WORDS)}|[kmbt])s?)?"
    r"[\s-]*(?:param(?:eter)?s?|weights)?\.?"
)


class Claim(NamedTuple):
    text: str
    value: int
    unit: int
    """What its last digit is worth: 100,000 in 124.4M."""
    in_full: bool = False
    """Written out, so that any zeros at its end may be exact."""
    byte_power: int | None = None
    """For a size in memory: 0 for bytes, 1 for kB, 2 for MB. `value` takes these as decimal."""
    binary: bool = False

    @property
    def digits(self) -> int:
        """Its significant figures."""
        return len(str(self.value // self.unit))

    def fits(self, count: int) -> bool:
        return 2 * abs(count - self.value) <= self.unit

    def begins(self, count: int) -> bool:
        """Whether `count` gives this number when it is cut short rather than rounded."""
        return 0 <= count - self.value < self.unit

    def as_bytes(self) -> "Claim":
        """The same figure as a file's size: `ls -h` prints 3.8G."""
        power = 0 if self.in_full else min((len(str(self.value)) - 1) // 3, 4)
        return self._replace(byte_power=power)


def read_claim(text: str) -> Claim:
    """137M, 0.1B, 124.4 million, 163,009,536, 1.24e8, 497.8 MB."""
    text = " ".join(text.split())
    plain = re.sub(r"(k|m|g|t)(?:ilo|ega|iga|era|ibi|ebi)bytes?", _abbreviate, text.lower())
    match = re.fullmatch(_CLAIM, plain) if len(text) <= LONGEST_NUMBER else None
    if not match:
        _refuse(text)
    figure = match["figure"].strip()
    word = match["scale"] or match["word"] or ""
    scale = (match["exponent"] or "") + WORDS.get(word, word)
    if scale:
        figure = re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", figure)  # A decimal comma: 1,5B.
    elif re.fullmatch(r"\d{1,3}(\.\d{3})+", figure):  # Parameters are whole: 124.439.808.
        figure = figure.replace(".", "")
    try:
        value = parse_whole(figure + scale)
        decimals = len(figure.partition(".")[2])
        unit = max(parse_whole(f"1{scale}") // 10**decimals, 1)
    except NumeralError:
        _refuse(text)
    if not 0 < value < 10**27:
        _refuse(text)
    if not scale and value % 1000 == 0:
        # 124,400,000 is read as 124.4M, and 100,000,000 as 100M.
        written = str(value)
        unit = 10 ** min(len(written) - len(written.rstrip("0")), (len(written) - 1) // 3 * 3)
    power = "kmgt".index(match["scale"]) + 1 if match["scale"] else 0 if match["bytes"] else None
    return Claim(text, value, unit, not scale, power, bool(match["binary"]))


def _abbreviate(unit: re.Match[str]) -> str:
    return unit[1] + ("ib" if "bibyte" in unit[0] else "b")


def _refuse(text: str) -> NoReturn:
    message = f"Give a parameter count such as 137M, 3.6B or 163,009,536, not {quote(text)}."
    raise ModelError(Problem("number", message))
