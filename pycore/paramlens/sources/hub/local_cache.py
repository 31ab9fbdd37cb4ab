"""What transformers or `hf download` has already saved of a Hub model. We never add to it."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants

from ...errors import ModelError
from ...model.model import Model
from ..checkpoints import disk
from ..checkpoints.protocol import Answer, Chunk, Need, drive
from .address import Address
from .reading import reading_of


class HubCache:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._root = Path(constants.HF_HUB_CACHE, "--".join(["models", *address.repo.split("/")]))

    def answer(self, commit: str, need: Need) -> Answer:
        found = disk.answer(str(self._root / "snapshots" / commit), need)
        return found if isinstance(found, Chunk) else None

    def model(self) -> Model | None:
        """The revision as it was last downloaded, if enough of it was."""
        commit = self._address.revision
        with suppress(OSError, ValueError):
            commit = (self._root / "refs" / commit).read_text().strip()
        folder = self._root / "snapshots" / commit / self._address.folder
        try:
            names = [p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()]
            reading = reading_of(self._address, names)
            return drive(reading, lambda needs: [disk.answer(str(folder), n) for n in needs])
        except (ModelError, OSError):
            return None
