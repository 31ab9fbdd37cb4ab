"""One revision of a repository: its list of files, and their bytes."""

import re
from collections.abc import Callable, Sequence

from ..checkpoints.protocol import LARGEST_HEADER, Answer, Chunk, Need, shown
from ..checkpoints.safetensors import parse_object
from ..checkpoints.wording import in_progress
from ..escaping import escaped
from . import failures
from .address import Address, stays_inside
from .exchange import AT_ONCE, TIMED_OUT, Fetching, Get, Response, Round
from .failures import Caller, HubError

LARGEST_LISTING = 20_000_000
Cache = Callable[[str, Need], Answer]
"""From a commit and a need with the file's whole path, the bytes, if this machine has them."""


class Repository:
    def __init__(self, address: Address, caller: Caller, cache: Cache | None) -> None:
        self._address, self._caller, self._cache = address, caller, cache
        self._commit = ""
        self._gated = False
        self._texts: dict[str, bytes] = {}
        self.list_failure: HubError | None = None
        """A passing fault that kept its files' names from us."""
        self.was_seen = False
        """Whether anything has shown that it exists."""

    def list_files(self) -> Fetching[list[str] | None]:
        """Those in the address's folder. None from a mirror that has files but no lists."""
        repo, revision, folder, *_ = self._address
        url = f"{self._caller.endpoint}/api/models/{repo}/revision/{escaped(revision)}"
        (response,) = yield Round([Get(url, "", LARGEST_LISTING)], f"Looking up {repo}")
        is_final = response.headers.get("x-error-code") in ("RepoNotFound", "RevisionNotFound")
        if is_final or response.failure == TIMED_OUT:
            raise self._failure(response)
        # The lists have a rate limit of their own, so the files are tried even after a 429.
        if response.status in (0, 402, 403, 429) or response.status >= 500:
            self.list_failure = self._failure(response)
        listing = parse_object(response.body, deepest=64) or {}
        siblings, commit = listing.get("siblings"), listing.get("sha")
        if not isinstance(siblings, list):
            return None
        self.was_seen, self._gated = True, bool(listing.get("gated"))
        if isinstance(commit, str) and re.fullmatch(r"[0-9a-f]{40}", commit):
            self._commit = commit  # So that a push cannot change the files between requests.
        paths = [file.get("rfilename") for file in siblings if isinstance(file, dict)]
        return [
            path.removeprefix(folder)
            for path in paths
            if isinstance(path, str) and path.startswith(folder) and stays_inside(path)
        ]

    def other_branches(self) -> Fetching[list[str]]:
        """Only for a hint, so a failure is an empty list."""
        repo, revision, *_ = self._address
        url = f"{self._caller.endpoint}/api/models/{repo}/refs"
        (response,) = yield Round([Get(url, "", LARGEST_LISTING)], f"Looking up {repo}")
        branches = (parse_object(response.body) or {}).get("branches")
        if not isinstance(branches, list):
            return []
        names = [branch.get("name") for branch in branches if isinstance(branch, dict)]
        return sorted(name for name in names if isinstance(name, str) and name != revision)

    def answer(self, needs: Sequence[Need]) -> Fetching[list[Answer]]:
        answers = {need: self._at_hand(need) for need in needs}
        due = [need for need in answers if answers[need] is None]
        for done in range(0, len(due), AT_ONCE):
            some = due[done : done + AT_ONCE]
            doing = in_progress(due, done + len(some))
            responses = yield from _twice_if_need_be(Round([*map(self._get, some)], doing))
            answers |= {n: self._answer(n, got) for n, got in zip(some, responses, strict=True)}
        return [answers[need] for need in needs]

    def _at_hand(self, need: Need) -> Answer:
        if (text := self._texts.get(need.name)) is not None:
            return Chunk(text[need.start : need.end], len(text))
        if self._cache and self._commit:
            return self._cache(self._commit, need._replace(name=self._address.folder + need.name))
        return None

    def _get(self, need: Need) -> Get:
        repo, revision, folder, *_ = self._address
        path = f"{escaped(self._commit or revision)}/{escaped(folder + need.name, keep='/')}"
        url = f"{self._caller.endpoint}/{repo}/resolve/{path}"
        # All of a JSON file is needed, and only a whole file is compressed on its way.
        if need.name.endswith(".json"):
            return Get(url, "", LARGEST_HEADER if ".index." in need.name else need.end + 2**22)
        return Get(url, f"bytes={need.start}-{need.end - 1}", need.end - need.start)

    def _answer(self, need: Need, response: Response) -> Answer:
        code = response.headers.get("x-error-code", "EntryNotFound")
        if response.status == 404 and code == "EntryNotFound":
            self.was_seen |= "x-error-code" in response.headers
            return None
        if response.status not in (200, 206, 416):
            raise self._failure(response)
        if response.status == 200 and "html" in response.headers.get("content-type", ""):
            raise HubError(
                f"{self._caller.host} sent a web page in place of {shown(need.name)}.",
                "A network that wants you to sign in does that.",
            )
        self.was_seen = True
        if need.name.endswith(".json"):
            self._texts[need.name] = response.body
            return self._at_hand(need)
        if response.status == 200:
            raise failures.ignores_ranges(need.name, self._address, self._caller)
        if response.status == 416 and need.start == 0:
            return Chunk(b"", 0)
        said = response.headers.get("content-range", "")
        sent = re.fullmatch(r"bytes (\d{1,19})-\d+/(\d{1,19})", said)
        if not sent or int(sent[1]) != need.start:
            raise HubError(
                f"{self._caller.host} did not send the range of {shown(need.name)} that we asked "
                "for, or did not say which range it sent."
            )
        return Chunk(response.body, int(sent[2]))

    def _failure(self, response: Response) -> HubError:
        return failures.failure(response, self._address, self._caller, self._gated)


def _twice_if_need_be(asked: Round) -> Fetching[list[Response]]:
    """Among hundreds of requests, one may well be dropped."""
    responses = list((yield asked))
    again = [
        index
        for index, (status, _, _, failure) in enumerate(responses)
        if status >= 500 or (status == 0 and failure != TIMED_OUT)
    ]
    if again:
        retried = yield Round([asked.gets[index] for index in again], asked.doing)
        for index, response in zip(again, retried, strict=True):
            responses[index] = response
    return responses
