"""From a Hub address to a model, for both drivers."""

import re
from collections.abc import Collection

from ...errors import ModelError
from ...model.model import Model
from ..checkpoints import choice
from ..checkpoints.assembly import LONGEST_NOTE
from ..checkpoints.folding import printable
from ..checkpoints.protocol import Reading, refuse, shown
from ..checkpoints.reading import read as read_files
from ..checkpoints.reading import read_folder
from ..checkpoints.wording import listed
from . import failures
from .address import Address
from .exchange import Fetching
from .failures import Caller, HubError
from .repository import Cache, Repository


def read(address: Address, caller: Caller, cache: Cache | None = None) -> Fetching[Model]:
    repository = Repository(address, caller, cache)
    names = yield from repository.list_files()
    hint = ""
    if names is not None and not (choice.sets(names) or address.file or address.folder):
        hint = _on_branches(address, (yield from repository.other_branches()))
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
        alone = "Counted from config.json alone: there is no safetensors or GGUF file."
        add_note(model, alone + hint)
    return model


def reading_of(address: Address, names: Collection[str] | None) -> Reading[Model]:
    """`names` are the files in the address's folder, if they are known."""
    target = address.file or _quantised(address, names)
    if names is not None and not (target in names if target else names):
        wanted = address.folder + target
        refuse(f"{shown(str(address))} has no {shown(wanted) if wanted else 'files'}.")
    # A repository of GGUF files has many, and each file's name says which it is.
    likeliest = target or next(iter(choice.sets(names or ())), "")
    title = None if likeliest.lower().endswith(".gguf") else str(address)
    return read_files(names, target, title) if target else read_folder(names, title)


def add_note(model: Model, note: str) -> None:
    if model.opened:
        model.opened.contents.notes.append(printable(note, LONGEST_NOTE))


def _on_branches(address: Address, branches: list[str]) -> str:
    """EXL2, EXL3 and GPTQ repositories often keep each bit width on a branch of its own."""
    if not branches:
        return ""
    example = shown(f"hf:{address.repo}@{branches[0]}")
    return f" Its weights may be on another branch: it has {listed(branches, 8)}. Write {example}."


def _quantised(address: Address, names: Collection[str] | None) -> str:
    if address.quantisation.lower() in ("", "latest"):
        return ""
    files = [name for name in choice.sets(names or ()) if name.lower().endswith(".gguf")]
    ending = rf"(^|[-_./]){re.escape(address.quantisation)}(-\d+-of-\d+)?(\.gguf)?$"
    found = [name for name in files if re.search(ending, name, re.IGNORECASE)]
    if not found:
        others = f" It has {listed([*map(choice.base, files)], 8)}." if files else ""
        refuse(f"{shown(str(address))} lists no GGUF of {shown(address.quantisation)}.{others}")
    return min(found, key=lambda name: (choice.is_add_on(name), len(choice.base(name))))
