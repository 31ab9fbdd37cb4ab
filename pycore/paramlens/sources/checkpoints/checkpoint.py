"""What a checkpoint's files hold, and how that leads to its model's total."""

from functools import cached_property
from typing import Any, NamedTuple

from ...model.inventory import ROLES, Inventory
from ...model.layers import Role
from .bridge import DISAGREEMENTS, Step, bridge
from .protocol import shown
from .roles import assigned, unclassified_modules
from .rows import Row, bytes_in

PRINTED = "print(model)"
"""The format of a model that is known only from that text."""


class Contents(NamedTuple):
    """All that is kept of the headers, and all that a link carries."""

    title: str
    format: str
    files: int
    size: int
    """The bytes of the files that were read, with their headers."""
    tensors: int
    missing: list[str]
    notes: list[str]
    tied: bool
    routing: tuple[int, int] | None
    rows: list[Row]
    weights_unread: bool = False
    """There are weights, but they could not be read, so the total is the config's alone."""
    is_adapter: bool = False
    """The weights are an adapter's, such as a LoRA's, without the model that it adapts."""
    config_unused: bool = False
    """A config came with the weights, but the total is not from it: so ask for none."""
    frozen: int = 0
    """The parameters of a live model that are not trained."""
    shares_layers: bool = False
    """A matrix other than the token table is used in several places."""
    given: tuple[tuple[str, int], ...] = ()
    """What shapes cannot tell, such as the heads: from the user, or a live model's attributes."""
    roles: tuple[tuple[str, Role], ...] = ()
    """The user's own, by glob. They override those in `rows`."""
    only_parameters: bool = False
    """The source says what is a parameter. A state dict has buffers too, and may lose a tie."""
    warnings: tuple[str, ...] = ()
    """Notes that belong beside the total."""


class Storage(NamedTuple):
    """What some weights take on disk, with their scales."""

    weights: int
    size: int | None
    dtypes: list[str]
    """The commonest first."""
    is_packed: bool = False
    """Whether there may be more weights in these bytes than we could count."""

    @property
    def bits(self) -> float | None:
        if self.size is None or self.is_packed or not self.weights:
            return None
        return 8 * self.size / self.weights


def stores_both(rows: list[Row], table: tuple[int, ...]) -> bool:
    """Whether there is a token table of this shape, and a head as well."""
    roles = {row.role for row in rows if row.use == "weight" and row.shape == table}
    return roles >= {"token_embedding", "head"}


class Checkpoint:
    def __init__(self, contents: Contents, expected: Inventory | None) -> None:
        """`expected` is the inventory of the config, if there is one that we can count."""
        self.contents = contents
        self.rows = assigned(contents.rows, contents.roles)
        self.is_printed = contents.format == PRINTED
        self.is_live = bool(self.rows) and not contents.files
        """Whether it is a model in memory, which has no files."""
        self.weights_unread = contents.weights_unread
        self.is_adapter = contents.is_adapter
        self.config_unused = contents.config_unused
        self.has_config = expected is not None
        self._expected = expected
        self.stored = sum(row.stored for row in self.rows)
        self.missing = contents.missing
        self.partial = bool(self.missing)
        self.still_packed = [row for row in self.rows if row.doubt == "packing"]
        self.is_lower_bound = not self.has_config and bool(self.partial or self.still_packed)
        """Whether the model has more parameters than its total here."""

    @cached_property
    def bridge(self) -> list[Step]:
        return bridge(self.rows, self._expected, self.partial)

    @property
    def disagreements(self) -> list[Step]:
        return [step for step in self.bridge if step.key in DISAGREEMENTS]

    @property
    def in_files(self) -> int:
        """The parameters that were read, whether or not the config's model has them."""
        apart = (*DISAGREEMENTS, "missing_files", "unused_heads", "unused")
        return self.stored + sum(step.change for step in self.bridge if step.key not in apart)

    @property
    def way_to_settings(self) -> str:
        """Empty unless missing roles may be all that keeps its settings from being recovered."""
        modules = list(unclassified_modules(self.rows))
        if not modules or self.config_unused or self.is_adapter or self.partial:
            return ""
        return (
            "Settings are recovered only if every tensor has a role, and we found none for "
            f"{shown(modules[0])}{' and others' * (len(modules) > 1)}. "
            "Give one with --role PATTERN=ROLE, or roles= in Python."
        )

    @property
    def buffer_bytes(self) -> int | None:
        return bytes_in([row for row in self.rows if row.use == "buffer"])

    def storage(self, *roles: Role | None) -> Storage:
        """Of these roles, where None is the unclassified; with none named, of all the weights."""
        rows = [r for r in self.rows if r.use != "buffer" and (not roles or r.role in roles)]
        by_dtype: dict[str, int] = {}
        for row in rows:
            if row.is_learned:
                by_dtype[row.dtype] = by_dtype.get(row.dtype, 0) + row.total
        commonest = sorted(by_dtype, key=lambda dtype: -by_dtype[dtype])
        is_packed = any(row.doubt == "packing" for row in rows)
        return Storage(sum(by_dtype.values()), bytes_in(rows), commonest, is_packed)

    def as_dict(self) -> dict[str, Any]:
        by_role = {r: self.storage(r, None) if r == "other" else self.storage(r) for r in ROLES}
        return {
            "format": self.contents.format,
            "files": self.contents.files,
            "file_bytes": self.contents.size,
            "stored_tensors": self.contents.tensors,
            "missing": list(self.missing),
            "has_config": self.has_config,
            "lower_bound": self.is_lower_bound,
            "bridge": [
                {
                    "key": step.key,
                    "label": step.label,
                    "change": step.change,
                    "tensors": [
                        {"name": t.name, "shape": list(t.shape), "count": t.copies}
                        for t in step.tensors
                    ],
                }
                for step in self.bridge
            ],
            "buffer_bytes": self.buffer_bytes,
            "storage": {
                role: {"weights": s.weights, "bytes": s.size, "bits": s.bits, "dtypes": s.dtypes}
                for role, s in by_role.items()
                if s.weights or s.size
            },
        }
