"""A number of bytes, which people often take for a number of parameters."""

from collections.abc import Iterator

from ...architecture.model import Model
from ...numerals import exact
from .claim import Claim
from .working import Explanation, Step

BITS = (32, 16, 8, 4)
BY_1024 = "tools that divide by 1,024"


def memory_sizes(model: Model, claim: Claim) -> list[tuple[Explanation, int]]:
    """The weights' bytes at each precision, each with the figure that it prints as.

    Tools that say MB may mean MiB, so both are tried. A MiB is never anything else.
    """
    power, found = claim.byte_power or 0, []
    prefix = ("", "k", "M", "G", "T")[power]
    for way in _sizes(model):
        if not claim.binary:
            found.append((way, way.value))
        if power:
            printed = "" if claim.binary else f" but printed as {prefix}B"
            title = f"{way.title}, in {prefix.upper()}iB{printed}"
            binary = way._replace(key=f"{way.key}_binary", title=title, used_by=BY_1024)
            found.append((binary, way.value * 1000**power // 1024**power))
    return found


def _sizes(model: Model) -> Iterator[Explanation]:
    if model.checkpoint:
        steps = [Step("Bytes, with the headers", model.checkpoint.contents.size)]
        yield Explanation(
            "file_bytes", "The size of its files", "the Hub, and file managers", steps
        )
    total = model.inventory.total
    for bits in BITS:
        steps = [Step("Bytes", -(-total * bits // 8), f"{exact(total)} × {bits} ÷ 8")]
        title = f"The weights at {bits} bits each"
        yield Explanation(f"bytes_{bits}_bit", title, "estimates of memory", steps)
