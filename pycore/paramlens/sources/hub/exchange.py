"""The HTTP requests that a driver makes, and their responses."""

from collections.abc import Generator, Mapping, Sequence
from typing import NamedTuple, TypeVar

AT_ONCE = 12
"""The requests in one round."""
TIMED_OUT = "it stopped answering, or sends too slowly to wait for"


class Get(NamedTuple):
    url: str
    range: str
    """The Range header, if any. With one, only a 206's body is read; without, only a 200's."""
    most: int
    """Stop reading once more bytes than this have come."""


class Round(NamedTuple):
    gets: list[Get]
    doing: str
    """The progress message."""


class Response(NamedTuple):
    status: int
    """0 if the exchange failed."""
    headers: Mapping[str, str] = {}
    """With names in lower case. A browser hides some."""
    body: bytes = b""
    failure: str = ""
    """Why it failed, if that is known."""


T = TypeVar("T")
Fetching = Generator[Round, Sequence[Response], T]
