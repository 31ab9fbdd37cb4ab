"""A number of bytes, which people often take for a number of parameters."""

from ...architecture.model import Model
from ...numerals import exact
from .claim import Claim
from .working import Explanation, Step

BITS = (32, 16, 8, 4)


def memory_sizes(model: Model, claim: Claim) -> list[tuple[Explanation, int]]:
    """The weights' bytes at each precision, each with the figure that it prints as.

    Tools that say MB may mean MiB, so both are tried. A MiB is never anything else.
    """
    total, power = model.inventory.total, claim.byte_power or 0
    prefix = " kMGT"[power].strip()
    found = []
    for binary in (True,) if claim.binary else (False, True) if power else (False,):
        unit = f"{prefix.upper()}iB" if binary else f"{prefix}B" if power else "bytes"
        mislabelled = binary and not claim.binary
        for bits in BITS:
            size = -(-total * bits // 8)
            explanation = Explanation(
                f"bytes_{bits}_bit{'_binary' * binary}",
                f"The weights at {bits} bits each, in {unit}"
                + (f" but printed as {prefix}B" if mislabelled else ""),
                "tools that divide by 1,024" if binary else "file sizes and memory estimates",
                [Step("Bytes", size, f"{exact(total)} × {bits} ÷ 8")],
            )
            found.append((explanation, size * 1000**power // 1024**power if binary else size))
    return found
