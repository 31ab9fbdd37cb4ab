"""A number of bytes, which people often take for a number of parameters."""

from collections.abc import Iterable, Iterator

from ...model.model import Model
from ...numerals import exact
from ...sources.checkpoints.rows import bytes_in
from .claim import Claim
from .working import Explanation, Step

BITS = (32, 16, 8, 4)
BY_1024 = "tools that divide by 1,024"


def memory_sizes(model: Model, claim: Claim) -> list[tuple[Explanation, int]]:
    return file_sizes(model, claim) + _as_printed(_at_each_precision(model), claim)


def file_sizes(model: Model, claim: Claim) -> list[tuple[Explanation, int]]:
    return _as_printed(_in_files(model), claim)


def _as_printed(ways: Iterable[Explanation], claim: Claim) -> list[tuple[Explanation, int]]:
    """Each size with the figure that it prints as.

    Tools that say MB may mean MiB, so both are tried. A MiB is never anything else.
    """
    power, found = claim.byte_power or 0, []
    prefix = ("", "k", "M", "G", "T")[power]
    for way in ways:
        if not claim.binary:
            found.append((way, way.value))
        if power:
            printed = "" if claim.binary else f" but printed as {prefix}B"
            title = f"{way.title}, in {prefix.upper()}iB{printed}"
            binary = way._replace(key=f"{way.key}_binary", title=title, used_by=BY_1024)
            found.append((binary, way.value * 1000**power // 1024**power))
    return found


def _in_files(model: Model) -> Iterator[Explanation]:
    if not (checkpoint := model.checkpoint):
        return
    files = "the files that we could read" if checkpoint.partial else "its files"
    steps = [Step("Bytes, with the headers", checkpoint.contents.size)]
    yield Explanation("file_bytes", f"The size of {files}", "the Hub, and file managers", steps)
    if tensors := bytes_in(checkpoint.rows):
        steps = [Step("Bytes, without the headers", tensors)]
        who = "total_size in a safetensors index, and llama.cpp’s log"
        yield Explanation("tensor_bytes", f"The size of the tensors in {files}", who, steps)


def _at_each_precision(model: Model) -> Iterator[Explanation]:
    total, label = model.inventory.total, model.inventory.heading("Bytes")
    for bits in BITS:
        steps = [Step(label, -(-total * bits // 8), f"{exact(total)} × {bits} ÷ 8")]
        title = f"The weights at {bits} bits each"
        yield Explanation(f"bytes_{bits}_bit", title, "estimates of memory", steps)
