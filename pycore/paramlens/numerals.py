"""Numbers as people type them and as they read them. Integer arithmetic throughout."""

import re

from .errors import quote

LONGEST_NUMBER = 60
SUFFIX_DIGITS = {"": 0, "k": 3, "m": 6, "b": 9, "t": 12}
SCALES = (
    ("k", "thousand"),
    ("M", "million"),
    ("B", "billion"),
    ("T", "trillion"),
    ("e15", "quadrillion"),
    ("e18", "quintillion"),
    ("e21", "sextillion"),
    ("e24", "septillion"),
)
SCALE_WORDS = {
    "thousand": "k", "million": "m", "mio": "m", "mil": "m", "mn": "m",
    "billion": "b", "bn": "b", "trillion": "t", "tn": "t",
}  # fmt: skip
_SEPARATOR = r"[,\s_'’]"
_NUMBER = (
    r"(?P<sign>[-−–+]?)\s*"
    # Groups of three, or the Indian 1,00,000. "1,5" is neither, and is refused.
    rf"(?P<whole>\d{{1,3}}(?:{_SEPARATOR}\d{{3}})+|\d{{1,2}}(?:,\d\d)+,\d{{3}}|\d*)"
    r"(?:\.(?P<fraction>\d*))?"
    # In a link, the plus of 1e+5 arrives as a space.
    r"(?:e(?P<exponent>[-+ ]?\d+))?\s*"
    rf"(?:(?P<word>{'|'.join(SCALE_WORDS)})s?|(?P<suffix>[kmbt]?))"
    r"(?:\s*(?:param(?:eter)?s?|tokens))?"
)


class NumeralError(ValueError):
    """The text is not a whole number. `nearest` is the one that it probably stands for."""

    def __init__(self, reason: str, nearest: int | None = None) -> None:
        super().__init__(reason)
        self.nearest = nearest


def parse_whole(text: str) -> int:
    """Read `50,257`, `50 257`, `256k`, `150 million` or `1e5` exactly."""
    text = text.strip()
    if not text:
        raise NumeralError("is empty")
    if len(text) > LONGEST_NUMBER:
        raise NumeralError(f"is longer than {LONGEST_NUMBER} characters")
    if text.isdecimal():
        return int(text)
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", text):
        # 32.000 is thirty-two to some readers and thirty-two thousand to others.
        reason = f"must be a whole number, and the dot in {quote(text)} may be a decimal point"
        raise NumeralError(reason, int(text.replace(".", "")))
    match = re.fullmatch(_NUMBER, text.lower())
    if not match or not (match["whole"] or match["fraction"]):
        raise NumeralError(f"must be a number such as 50,257, 256k or 1e5, not {quote(text)}")

    fraction = match["fraction"] or ""
    digits = int(re.sub(_SEPARATOR, "", match["whole"]) + fraction)
    if match["sign"] not in ("", "+"):
        digits = -digits
    suffix = SCALE_WORDS[match["word"]] if match["word"] else match["suffix"]
    shift = int(match["exponent"] or 0) + SUFFIX_DIGITS[suffix] - len(fraction)
    # Past this, a value is beyond every limit anyway, and 1e999999999 must not be computed.
    scale: int = 10 ** min(abs(shift), 2 * LONGEST_NUMBER)
    if shift >= 0:
        return digits * scale
    if digits % scale:
        raise NumeralError(f"must be a whole number, not {quote(text)}", _round(digits, scale))
    return digits // scale


def exact(number: int) -> str:
    """124,439,808"""
    return f"{number:,}"


def times(*factors: int) -> str:
    """768 × 2,304. A scalar's shape has no factors, and is 1."""
    return " × ".join(map(exact, factors)) or "1"


def signed(number: int) -> str:
    """+38,597,376"""
    return f"{number:+,}".replace("-", "−") if number else "±0"


def short(number: int) -> str:
    """124M, 38.6M, 1.56B"""
    if number < 1000:
        return str(number)
    figure, scale = _three_figures(number)
    return figure + SCALES[scale][0]


def in_words(number: int) -> str:
    """124 million"""
    if number < 1_000_000:
        return exact(number)
    figure, scale = _three_figures(number)
    return f"{figure} {SCALES[scale][1]}"


def percent(part: int, whole: int, decimals: int = 0) -> str:
    """A share that never rounds a sliver to 0%, nor nearly everything to 100%."""
    if part in (0, whole):
        return "100%" if part else "0%"
    if part * 100_000 < whole:
        return "<0.001%"
    while part * 100 * 10**decimals < whole:
        decimals += 1
    full = 100 * 10**decimals
    units = _round(part * full, whole)
    return f">{_decimal(full - 1, decimals)}%" if units == full else f"{_decimal(units, decimals)}%"


def up_to_three_figures(number: int) -> int:
    """124,439,808 becomes 125,000,000."""
    unit: int = 10 ** max(len(str(number)) - 3, 0)
    return -(-number // unit) * unit


def _three_figures(number: int) -> tuple[str, int]:
    """The leading figures, and their index in SCALES."""
    unit = 10 ** (len(str(number)) - 3)
    rounded = _round(number, unit) * unit
    scale = min((len(str(rounded)) - 1) // 3, len(SCALES))
    return _decimal(rounded * 100 // 1000**scale, 2).rstrip("0").rstrip("."), scale - 1


def _round(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


def _decimal(units: int, decimals: int) -> str:
    whole, fraction = divmod(units, 10**decimals)
    return f"{whole}.{fraction:0{decimals}}" if decimals else str(whole)
