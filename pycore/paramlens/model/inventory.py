"""The tensor inventory. Every number that Paramlens shows is derived from one."""

from collections.abc import Callable
from math import prod
from typing import Literal, get_args

from ..numerals import exact
from .expressions import Values
from .layers import Role, Site, TensorSpec

ROLES: tuple[Role, ...] = get_args(Role)
Certainty = Literal["exact", "inferred", "at least", "partial", "as printed"]
"""Short of exact: a bit width is worked out, a packing cannot be undone, files are missing, or
only print(model) was seen."""
TIED_HEAD = "(tied)"


class Tensor:
    """`count` learned tensors of one shape. A `*` in the name stands for the layer's index."""

    __slots__ = ("count", "inferred", "label", "name", "origin", "role", "shape", "unclassified")

    def __init__(
        self,
        name: str,
        label: str,
        shape: tuple[int, ...],
        role: Role,
        count: int = 1,
        origin: tuple[TensorSpec, Values] | None = None,
    ) -> None:
        self.name = name
        self.label = label
        self.shape = shape
        self.role = role
        self.count = count
        self.origin = origin
        """Only from a family: what declared it, and the values that sized it."""
        self.unclassified = False
        """Only in a checkpoint: its name gives no role, so it has the role "other"."""
        self.inferred = False
        """Only in a checkpoint: its role or its unpacked shape was worked out from shapes."""

    @classmethod
    def tied_head(cls) -> "Tensor":
        """Stands where an output table would, when the token table serves as one."""
        return cls(TIED_HEAD, "", (), "head", count=0)

    @property
    def total(self) -> int:
        """The parameters in all `count` copies."""
        return self.count * prod(self.shape)

    @property
    def site(self) -> Site | None:
        return self.origin[0].site if self.origin else None

    @property
    def dimensions(self) -> tuple[str, ...]:
        """Its shape by name, such as ("width", "3 × width"). A checkpoint's has only numbers."""
        from .dimensions import name

        if not self.origin:
            return tuple(map(exact, self.shape))
        spec, values = self.origin
        return tuple(name(size, values) for size in spec.sizes)

    @property
    def layers(self) -> int | None:
        """The set of its stack's layers that have it, as a bit mask. None if that is not known."""
        if not self.origin or self.origin[0].repeat.depth is None:
            return None
        (spec, values), depth = self.origin, self.origin[0].repeat.depth
        every = (1 << values[depth]) - 1
        return every & values[spec.repeat.where] if spec.repeat.where else every

    def __repr__(self) -> str:
        return f"Tensor({self.name!r}, shape={self.shape}, count={self.count}, role={self.role!r})"


class Inventory:
    """A model's tensors, each shared tensor once, and their sums."""

    def __init__(
        self,
        tensors: list[Tensor],
        routing: tuple[int, int] | None = None,
        certainty: Certainty = "exact",
    ) -> None:
        self.certainty = certainty
        self.is_lower_bound = certainty in ("at least", "partial")
        self.routing = routing
        """In a mixture of experts: how many are chosen for a token, and out of how many."""
        self.roles: dict[Role, int] = dict.fromkeys(ROLES, 0)
        self.tensors: list[Tensor] = []
        self.empty: list[Tensor] = []
        """Those with a size of 0. transformers builds them all the same, and PEFT adapts them."""
        self.unclassified = 0
        """How much of the role "other" is there for want of any role."""
        tied = False
        for tensor in tensors:
            if total := tensor.total:
                self.roles[tensor.role] += total
                self.tensors.append(tensor)
                if tensor.unclassified:
                    self.unclassified += total
            elif tensor.name.endswith(TIED_HEAD):
                tied = True
            else:
                self.empty.append(tensor)
        tables = (tensor for tensor in self.tensors if tensor.role == "token_embedding")
        self.head_reuses = next(tables, None) if tied else None
        """The table that a tied head shares. The head then has no row of its own."""
        self.total = sum(self.roles.values())
        self.trainable = self.total
        """Less than the total only where some parameters are frozen."""
        chosen, experts = routing or (0, 0)
        self.idle = self.roles["experts"] * (experts - chosen) // experts if experts else 0
        """The parameters of the experts that a token does not use."""
        self.active = self.total - self.idle
        self.active_is_known = True
        """A checkpoint alone may not say. `active` is then the total, and must not be shown."""
        self.as_blocks: Inventory | None = None
        """For a model's own tensors whose settings were recovered: what those settings build."""

    @property
    def declared(self) -> "Inventory":
        """As a family's blocks lay these parameters out, if any do."""
        return self.as_blocks or self

    def marked(self, count: int, form: Callable[[int], str] = exact, noun: str = "") -> str:
        """A figure from this count, as it may be shown: at least 7,200; 61.6k (partial)."""
        if self.certainty != "at least":
            return self.heading(f"{form(count)} {noun}".rstrip())
        if form(count) != exact(count):
            # Rounded up to three figures, a lower bound could pass the truth.
            count -= count % 10 ** max(len(str(count)) - 3, 0)
        return f"at least {form(count)} {noun}".rstrip()

    def heading(self, label: str) -> str:
        """For a row or a column of such figures: Total (at least)."""
        return label if self.certainty == "exact" else f"{label} ({self.certainty})"
