"""Bytes and FLOPs, to three figures. A GB is 10⁹ bytes and a GiB is 2³⁰."""

from ...numerals import exact

_DECIMAL = ("k", "M", "G", "T", "P", "E", "Z", "Y")
_BINARY = ("Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "Zi", "Yi")


def decimal_bytes(size: int) -> str:
    """16.1 GB"""
    return _scaled(size, 1000, _DECIMAL, "B")


def binary_bytes(size: int) -> str:
    """15.0 GiB"""
    return _scaled(size, 1024, _BINARY, "B")


def gibibytes(size: int) -> str:
    """Always in the unit of a card's memory: 0.417 GiB; 15.1 GiB; 9,999 GiB"""
    amount = size / 2**30
    power = int(f"{amount:.2e}".partition("e")[2])
    return f"{amount:,.{max(0, 2 - power)}f} GiB"


def flops(count: int) -> str:
    """285 MFLOPs"""
    return _scaled(count, 1000, _DECIMAL, "FLOPs")


def duration(hours: float) -> str:
    """To two figures: 35 minutes; 1.4 hours; 3,100 hours (130 days)"""

    def rough(amount: float, unit: str) -> str:
        figure = f"{amount:.2g}"
        if float(figure) < 1e9:
            figure = f"{float(figure):,.1f}".removesuffix(".0")
        return f"{figure} {unit}{'s' * (figure != '1')}"

    if hours < 1:
        return rough(60 * hours, "minute") if hours >= 1 / 60 else "a minute or less"
    days = hours / 24
    longer = rough(days / 365, "year") if days > 730 else rough(days, "day")
    return rough(hours, "hour") + f" ({longer})" * (days > 4)


def counted(count: int, noun: str) -> str:
    """1 token; 1,024 tokens"""
    return f"{exact(count)} {noun}{'' if count == 1 else 's'}"


def _scaled(number: int, step: int, prefixes: tuple[str, ...], unit: str) -> str:
    if number < step:
        return f"{number} {unit}"
    for power, prefix in enumerate(prefixes, start=1):
        scale = step**power
        for decimals, limit in ((2, 1000), (1, 1000), (0, step)):
            digits = (2 * number * 10**decimals + scale) // (2 * scale)
            if digits < limit:
                return f"{digits / 10**decimals:.{decimals}f} {prefix}{unit}"
    return f"{digits:.2e} {prefixes[-1]}{unit}"
