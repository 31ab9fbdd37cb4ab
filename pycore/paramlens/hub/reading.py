"""From a Hub address to a model, for both drivers."""

import re
from collections.abc import Collection

from ..architecture.model import Model
from ..checkpoints import choice
from ..checkpoints.protocol import Reading, refuse, shown
from ..checkpoints.reading import read as read_files
from ..checkpoints.reading import read_folder
from ..checkpoints.wording import listed
from ..errors import ModelError
from . import failures
from .address import Address
from .exchange import Fetching
from .failures import Caller, HubError
from .repository import Cache, Repository


def read(address: Address, caller: Caller, cache: Cache | None = None) -> Fetching[Model]:
    repository = Repository(address, caller, cache)
    reading = reading_of(address, (yield from repository.list_files()))
    try:
        needs = next(reading)
        while True:
            needs = reading.send((yield from repository.answer(needs)))
    except StopIteration as done:
        model: Model = done.value
    except ModelError as error:
        if isinstance(error, HubError) or (repository.was_seen and not repository.list_failure):
            raise
        raise repository.list_failure or failures.missing(address, caller) from None
    if model.opened and not (model.checkpoint or model.opened.contents.notes or address.file):
        add_note(model, "Counted from config.json alone: there is no safetensors or GGUF file.")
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
        model.opened.contents.notes.append(note)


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
