"""A model's memory and arithmetic for one way of using it."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from ...errors import ModelError, Problem
from ...model import fields as f
from ...model.inventory import ROLES
from ...model.layers import Attention, Role, State
from ...model.model import Model
from ...model.parts import GROUPS
from ...numerals import NumeralError, exact, parse_whole
from .memory import PRECISIONS, USUAL_PRECISION, bytes_of, read_precision
from .run import CHINCHILLA, Run, read_run
from .tuning import Floor, Tuning

LARGEST = 1_000_000_000
USUAL_CONTEXT = 8192
"""Unless the model's own is shorter. Few people fill a context of a million tokens."""
FINE_TUNING_TOKENS = 10_000_000
_SAMPLED_CONTEXTS = tuple(4**power for power in range(4, 12))
_ALWAYS_SAMPLED = 65_536


class Usage(NamedTuple):
    context: int
    batch: int
    precision: str
    cache_precision: str


def own_context(model: Model) -> int | None:
    return model.values[f.context] if model.has(f.context) else None


def read_usage(
    model: Model, context: str = "", batch: str = "", precision: str = "", cache_precision: str = ""
) -> Usage:
    """From what someone typed. Whatever is empty takes its default."""
    weights = read_precision(precision or USUAL_PRECISION)
    # Quantising the weights leaves the cache as it was.
    cache = cache_precision or (weights if PRECISIONS[weights] >= 16 else USUAL_PRECISION)
    usual = own_context(model) or model.values[f.usual_context] or USUAL_CONTEXT
    return Usage(
        _count("context", context) if context else min(usual, USUAL_CONTEXT),
        _count("batch", batch) if batch else 1,
        weights,
        read_precision(cache, "cache_precision"),
    )


def _count(key: str, text: str) -> int:
    try:
        number = parse_whole(text)
    except NumeralError as error:
        raise ModelError(Problem(key, f"The {key} {error}.")) from None
    if not 1 <= number <= LARGEST:
        raise ModelError(Problem(key, f"The {key} must be from 1 to {exact(LARGEST)}."))
    return number


class Running(NamedTuple):
    """What it takes to put tokens through a model."""

    attention: list[Attention]
    state: list[State]
    matrices: dict[Role, int]

    @classmethod
    def of(cls, model: Model) -> "Running":
        caches = model.blueprint.caches(model.values)
        attention = [cache for cache in caches if isinstance(cache, Attention)]
        return cls(attention, [c for c in caches if isinstance(c, State)], _matrix_flops(model))

    def state_bytes(self, usage: Usage) -> int:
        bits = PRECISIONS[usage.cache_precision]
        return usage.batch * sum(state.size(bits) for state in self.state)

    def cache_bytes(self, usage: Usage) -> int:
        """Keys and values, and fixed state."""
        values = usage.batch * sum(layers.cached(usage.context) for layers in self.attention)
        return bytes_of(values, usage.cache_precision) + self.state_bytes(usage)

    def scores(self, context: int) -> int:
        """The FLOPs with which the last token of a context attends to the others."""
        return sum(layers.flops(context) for layers in self.attention)

    def roles(self, context: int) -> dict[Role, int]:
        """That token's FLOPs. Attention's include its scores."""
        return self.matrices | {"attention": self.matrices["attention"] + self.scores(context)}

    def parts(self, context: int) -> dict[str, int]:
        """The same, grouped as the figures group parameters."""
        roles = self.roles(context)
        return {key: sum(roles[role] for role in group) for key, (_, group) in GROUPS.items()}

    def flops(self, context: int) -> int:
        return sum(self.matrices.values()) + self.scores(context)


def _matrix_flops(model: Model) -> dict[Role, int]:
    """A product and a sum for each weight that a token meets. A tower's see no tokens."""
    inventory, flops = model.inventory.declared, dict.fromkeys(ROLES, 0)
    for tensor in inventory.tensors:
        if tensor.origin and tensor.origin[0].site.kind == "matrix" and tensor.role != "tower":
            spec, values = tensor.origin
            routing = inventory.routing if tensor.role == "experts" else None
            times, out_of = routing or (values[n] for n in spec.repeat.passes)
            flops[tensor.role] += 2 * tensor.total * times // out_of
    if inventory.head_reuses:
        flops["head"] += 2 * inventory.head_reuses.total
    return flops


class Costs:
    def __init__(self, model: Model, usage: Usage, run: Run | None = None) -> None:
        self.model = model
        self.run = run or Run()
        self.usage = usage
        self.weights = bytes_of(model.inventory.total, usage.precision)
        self.running: Running | None = None
        self.withheld = ""
        """Why there is no cache and no FLOPs, if `running` is None."""
        if model.is_adapter:
            self.withheld = (
                "Running or training it takes its base model too, which is not in these files. "
                "For the memory, the cache and the FLOPs, ask for the costs of that model."
            )
        elif not model.blueprint.settings:
            self.withheld = (
                "The cache and the FLOPs need a config of a type that we know: tensors alone do "
                "not say how far each layer looks, or how many experts run."
            )
        elif not model.has(f.vocab):
            self.withheld = (
                "This model reads images, not tokens, so it has no cache and no FLOPs per token."
            )
        else:
            try:
                if reason := model.values[f.costs_withheld]:
                    raise ModelError(Problem("config", reason))
                self.running = Running.of(model)
            except ModelError as error:
                self.withheld = f"We cannot work out the cache or the FLOPs. {error}"
        self.cache = self.running.cache_bytes(usage) if self.running else 0

    @cached_property
    def tuning(self) -> Tuning | None:
        """None for an adapter: most of that memory is its frozen base's, which we do not have."""
        return None if self.model.is_adapter else Tuning(self.model)

    @property
    def training(self) -> Floor | None:
        """The floor for the model as it is set: with 4-bit weights, its LoRA is QLoRA."""
        with_lora = "qlora" if PRECISIONS[self.usage.precision] == 4 else "lora"
        method = with_lora if self.model.lora else "full"
        return self.tuning.floors[method] if self.tuning else None

    @property
    def usual_tokens(self) -> int:
        return FINE_TUNING_TOKENS if self.model.lora else CHINCHILLA * self.model.inventory.total

    @property
    def tokens(self) -> int:
        return self.run.tokens or self.usual_tokens

    @property
    def logits(self) -> int:
        """The bytes of one training step's scores for every token; 0 if it scores no tokens."""
        inventory = self.model.inventory
        vocab = self.model.values[f.vocab] if self.running else 0
        heads = (tensor for tensor in inventory.tensors if tensor.role == "head")
        scores = inventory.head_reuses or any(vocab in tensor.shape for tensor in heads)
        return bytes_of(self.usage.batch * self.usage.context * vocab, "fp32") if scores else 0

    def training_flops(self, tokens: int) -> int:
        """A forward pass and a backward pass of twice its cost, for a token halfway along."""
        if not self.running:
            return 0
        work = 3 * self.running.flops((self.usage.context + 1) // 2)
        if self.model.lora:
            # A frozen matrix passes gradients on, but needs none of its own.
            base, head = _matrix_flops(self.model.base), "head" in self.model.lora.ends
            work -= sum(base.values()) - base["head"] * (
                head or "task_type" in self.model.lora.arguments
            )
        return tokens * work

    def contexts(self) -> list[int]:
        """Lengths that show the trend, the chosen one and the model's own among them."""
        marked = {self.usage.context, own_context(self.model) or self.usage.context}
        apart = (n for n in _SAMPLED_CONTEXTS if all(n >= 2 * m or m >= 2 * n for m in marked))
        return sorted({*marked, *(n for n in apart if n <= max(*marked, _ALWAYS_SAMPLED))})


def read_costs(model: Model, typed: Mapping[str, str]) -> Costs:
    """From the feature's options, as someone typed them."""
    usage = read_usage(model, *(typed.get(key, "") for key in Usage._fields))
    return Costs(model, usage, read_run(typed))
