"""Reading without I/O: a generator asks for byte ranges, and a driver fetches them.

    needs = next(reading)
    needs = reading.send([fetch(need) for need in needs])  # until StopIteration has the result

The needs of one batch may be fetched at once; the answers keep their order.
"""

import gc
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple, NoReturn, TypeVar

from ...errors import ModelError, Problem, quote

FIRST_BYTES = 2**17
"""Enough for most safetensors headers in one request."""
LARGEST_HEADER = 100_000_000
MOST_TENSORS = 1_000_000
MOST_FILES = 2_000
HIGHEST_RANK = 16
LONGEST_NAME = 200


class Need(NamedTuple):
    """Bytes `start` up to, but not including, `end`, which may lie past the end of the file."""

    name: str
    start: int
    end: int


class Chunk(NamedTuple):
    data: bytes
    size: int
    """Of the whole file."""


Answer = Chunk | ModelError | None
"""None if there is no such file; an error if there is, but it cannot be read."""
T = TypeVar("T")
Reading = Generator[list[Need], Sequence[Answer], T]
Entry = tuple[tuple[int, ...], str, int | None]
"""A stored tensor's shape, its type, and its bytes if they are known."""


class Header(NamedTuple):
    format: str
    tensors: dict[str, Entry]
    metadata: dict[str, int | str]
    size: int
    has_weights: bool
    """False for a header that was saved on its own."""
    shared: Mapping[str, str] = {}
    """Further names, each with the name in `tensors` whose storage it shares."""
    notes: Sequence[str] = ()
    configs: Sequence[dict[str, object]] = ()
    """What a training checkpoint holds that may be its model's config."""
    only_parameters: bool = False
    """Each tensor was saved as a parameter, as in a whole module: none is a buffer or a copy."""


class MissingError(ModelError):
    """There is no such file."""


@contextmanager
def without_collection() -> Iterator[None]:
    """Pause the garbage collector, which would take longer than parsing a large header."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def refuse(message: str) -> NoReturn:
    raise ModelError(Problem("checkpoint", message))


def shown(name: str) -> str:
    return quote(name, LONGEST_NAME)


def damaged(name: str, cause: str) -> NoReturn:
    refuse(f"{shown(name)} has a damaged header: {cause}.")


def truncated(name: str, size: int, needed: int) -> NoReturn:
    refuse(
        f"{shown(name)} is truncated, or its header is wrong about its length: it has {size:,} "
        f"bytes and should have at least {needed:,}. Download it again."
    )


def fetch(name: str, start: int, end: int) -> Reading[Chunk]:
    (answer,) = yield [Need(name, start, end)]
    if answer is None:
        raise MissingError(Problem("checkpoint", f"{shown(name)} is missing."))
    if isinstance(answer, ModelError):
        raise answer
    if len(answer.data) != max(min(end, answer.size) - start, 0):
        refuse(f"{shown(name)} changed, or stopped arriving, while it was being read.")
    return answer


def fetch_to(name: str, first: Chunk, end: int) -> Reading[bytes]:
    """The file's first `end` bytes, of which `first` has some or all."""
    if end <= len(first.data):
        return first.data[:end]
    return first.data + (yield from fetch(name, len(first.data), end)).data


def together(readings: Sequence[Reading[T]]) -> Reading[list[T | ModelError]]:
    """Each reading's result or refusal. They advance in step, so they share round trips."""
    results: dict[int, T | ModelError] = {}
    due: dict[int, Sequence[Answer]] = dict.fromkeys(range(len(readings)), ())
    while True:
        asked = {}
        for index, answers in due.items():
            try:
                asked[index] = readings[index].send(answers) if answers else next(readings[index])
            except StopIteration as done:
                results[index] = done.value
            except ModelError as error:
                results[index] = error
        if not asked:
            return [results[index] for index in range(len(readings))]
        received = iter((yield [need for needs in asked.values() for need in needs]))
        due = {index: [next(received) for _ in needs] for index, needs in asked.items()}


def drive(reading: Reading[T], answer: Callable[[list[Need]], Sequence[Answer]]) -> T:
    """Run a reading to its end, for a driver that can wait."""
    try:
        needs = next(reading)
        while True:
            needs = reading.send(answer(needs))
    except StopIteration as done:
        result: T = done.value
        return result
