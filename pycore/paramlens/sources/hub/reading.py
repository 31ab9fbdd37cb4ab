"""From a Hub address to a model, for both drivers: list a revision's files, and fetch ranges."""

import re
from collections.abc import Callable, Collection, Sequence

from ...errors import ModelError
from ...model.model import Model
from ..checkpoints import selection
from ..checkpoints.assembly import LONGEST_NOTE
from ..checkpoints.folding import printable
from ..checkpoints.protocol import LARGEST_HEADER, Answer, Chunk, Need, Reading, refuse, shown
from ..checkpoints.reading import read as read_files
from ..checkpoints.reading import read_folder
from ..checkpoints.safetensors import parse_object
from ..checkpoints.wording import in_progress, listed
from ..links import escaped
from . import failures
from .address import Address, stays_inside
from .exchange import AT_ONCE, TIMED_OUT, Fetching, Get, Response, Round
from .failures import Caller, HubError

LARGEST_LISTING = 20_000_000
Cache = Callable[[str, Need], Answer]
"""From a commit and a need with the file's whole path, the bytes, if this machine has them."""


def read(address: Address, caller: Caller, cache: Cache | None = None) -> Fetching[Model]:
    repository = Repository(address, caller, cache)
    names = yield from repository.list_files()
    hint = ""
    if names is not None and not (selection.sets(names) or address.file or address.folder):
        hint = _branch_hint(address, (yield from repository.other_branches()))
    try:
        reading = reading_of(address, names)
        needs = next(reading)
        while True:
            needs = reading.send((yield from repository.answer(needs)))
    except StopIteration as done:
        model: Model = done.value
    except ModelError as error:
        if hint and not isinstance(error, HubError):
            refuse(f"{error}{hint}")
        if isinstance(error, HubError) or (repository.was_seen and not repository.list_failure):
            raise
        raise repository.list_failure or failures.missing(address, caller) from None
    if model.opened and not (model.checkpoint or model.opened.contents.notes or address.file):
        alone = "Counted from config.json alone: there is no safetensors, GGUF or PyTorch file."
        add_note(model, alone + hint)
    return model


def reading_of(address: Address, names: Collection[str] | None) -> Reading[Model]:
    """`names` are the files in the address's folder, if they are known."""
    target = address.file or _gguf_for_quantisation(address, names)
    if names is not None and not (target in names if target else names):
        wanted = address.folder + target
        refuse(f"{shown(str(address))} has no {shown(wanted) if wanted else 'files'}.")
    # A repository of GGUF files has many, and each file's name says which it is.
    likeliest = target or next(iter(selection.sets(names or ())), "")
    title = None if likeliest.lower().endswith(".gguf") else str(address)
    return read_files(names, target, title) if target else read_folder(names, title)


def add_note(model: Model, note: str) -> None:
    if model.opened:
        model.opened.contents.notes.append(printable(note, LONGEST_NOTE))


def _branch_hint(address: Address, branches: list[str]) -> str:
    """EXL2, EXL3 and GPTQ repositories often keep each bit width on a branch of its own."""
    if not branches:
        return ""
    example = shown(f"hf:{address.repo}@{branches[0]}")
    return f" Its weights may be on another branch: it has {listed(branches, 8)}. Write {example}."


def _gguf_for_quantisation(address: Address, names: Collection[str] | None) -> str:
    if address.quantisation.lower() in ("", "latest"):
        return ""
    files = [name for name in selection.sets(names or ()) if name.lower().endswith(".gguf")]
    ending = rf"(^|[-_./]){re.escape(address.quantisation)}(-\d+-of-\d+)?(\.gguf)?$"
    found = [name for name in files if re.search(ending, name, re.IGNORECASE)]
    if not found:
        others = f" It has {listed([*map(selection.base, files)], 8)}." if files else ""
        refuse(f"{shown(str(address))} lists no GGUF of {shown(address.quantisation)}.{others}")
    return min(found, key=lambda name: (selection.is_add_on(name), len(selection.base(name))))


class Repository:
    def __init__(self, address: Address, caller: Caller, cache: Cache | None) -> None:
        self._address, self._caller, self._cache = address, caller, cache
        self._commit = ""
        self._gated = False
        self._texts: dict[str, bytes] = {}
        self.list_failure: HubError | None = None
        """A temporary failure to list the files."""
        self.was_seen = False
        """Whether any response showed that the repository exists."""

    def list_files(self) -> Fetching[list[str] | None]:
        """The files in the address's folder. None if the mirror serves no listing."""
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
        answers = {need: self._cached(need) for need in needs}
        due = [need for need in answers if answers[need] is None]
        for done in range(0, len(due), AT_ONCE):
            some = due[done : done + AT_ONCE]
            doing = in_progress(due, done + len(some))
            responses = yield from _with_retry(Round([*map(self._get, some)], doing))
            answers |= {n: self._answer(n, got) for n, got in zip(some, responses, strict=True)}
        return [answers[need] for need in needs]

    def _cached(self, need: Need) -> Answer:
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
            return self._cached(need)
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


def _with_retry(asked: Round) -> Fetching[list[Response]]:
    """Retry dropped requests and server errors once."""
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
