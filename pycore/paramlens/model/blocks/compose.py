"""The smallest blocks, and the ways to put blocks together. A block is a tuple of specs."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from .. import fields as f
from ..expressions import Amount, Expr, Field, Values, choose, expr, not_
from ..layers import (
    AFTER,
    BEFORE,
    FIRST,
    ONE,
    Block,
    CacheSpec,
    Repeat,
    Role,
    Section,
    Site,
    State,
    Sublayer,
    TensorKind,
    TensorSpec,
)

NOTHING: Block = ()
_SUBLAYER_OF_ROLE: dict[Role, Sublayer] = {
    "attention": "attention",
    "state_space": "mixer",
    "ffn": "ffn",
    "experts": "experts",
    "router": "experts",
}


def weights(
    name: str,
    label: str,
    role: Role,
    *shape: Amount,
    kind: TensorKind = "other",
    term: str = "",
    step: int = FIRST,
) -> Block:
    """One tensor of any shape. Its glossary `term` is its name, unless another is given."""
    term = term or name.removesuffix(".weight").removesuffix(".bias")
    site = Site(kind, term, _SUBLAYER_OF_ROLE.get(role, "rest"), step)
    return (TensorSpec(name, label, role, tuple(map(expr, shape)), site),)


def linear(
    name: str,
    label: str,
    role: Role,
    inputs: Amount,
    outputs: Amount,
    bias: Amount = False,
    *,
    term: str = "",
    step: int = FIRST,
) -> Block:
    def tensor(kind: TensorKind, ending: str, *shape: Amount) -> Block:
        words = f"{label} {kind}"
        return weights(f"{name}.{ending}", words, role, *shape, kind=kind, term=term, step=step)

    offset = when(bias, tensor("bias", "bias", outputs))
    return tensor("matrix", "weight", inputs, outputs) + offset


def norm(
    name: str,
    label: str,
    size: Amount = f.width,
    kind: str | Expr[str] = f.norm,
    *,
    of: Sublayer = "rest",
    step: int = FIRST,
) -> Block:
    """A norm of `kind` (layer, rms or none) in the sublayer `of`."""
    scale = weights(f"{name}.weight", f"{label}, scale", "norm", size, kind="norm_scale", step=step)
    offset = weights(f"{name}.bias", f"{label}, bias", "norm", size, kind="norm_bias", step=step)
    chosen = expr(kind)
    both = unless(chosen.equals("none"), scale) + when(chosen.equals("layer"), offset)
    return within(of, both)


def norm_before(sublayer: Sublayer, name: str, label: str, size: Amount = f.width) -> Block:
    return norm(name, label, size, of=sublayer, step=BEFORE)


def norm_after(sublayer: Sublayer, name: str, label: str) -> Block:
    return norm(name, label, of=sublayer, step=AFTER)


def scale_after(sublayer: Sublayer, name: str, label: str, term: str) -> Block:
    """A learned factor for each number of a sublayer's result."""
    return within(sublayer, weights(name, label, "other", f.width, term=term, step=AFTER))


def state(kind: str, values: Amount) -> Block:
    """What a layer keeps for each sequence, however long: recurrent, convolution or compressor."""
    return (CacheSpec(State, (expr(kind), expr(values))),)


def group(*blocks: Block) -> Block:
    return tuple(spec for block in blocks for spec in block)


def when(condition: Amount, block: Block, otherwise: Block = NOTHING) -> Block:
    if isinstance(condition, int):
        return block if condition else otherwise
    chosen = _repeats(block, lambda r: r._replace(copies=choose(condition, r.copies, 0)))
    return chosen + _repeats(otherwise, lambda r: r._replace(copies=choose(condition, 0, r.copies)))


def unless(condition: Amount, block: Block) -> Block:
    return when(not_(condition), block)


def named(prefix: str, *blocks: Block, label: str = "") -> Block:
    """The blocks with `prefix` before their tensors' names, and `label` before their labels."""

    def renamed(spec: TensorSpec) -> TensorSpec:
        words = f"{label}: {spec.label[0].lower()}{spec.label[1:]}" if label else spec.label
        stack = spec.site.stack and f"{prefix}.{spec.site.stack}"
        site = spec.site._replace(stack=stack)
        return spec._replace(name=f"{prefix}.{spec.name}", label=words, site=site)

    return _tensors(group(*blocks), renamed)


def only_in(where: Amount, *blocks: Block) -> Block:
    """Within `layers(...)`: what only this set of layers has."""
    mask = expr(where)
    return _repeats(group(*blocks), lambda r: r._replace(where=r.where & mask if r.where else mask))


def layers(
    *blocks: Block,
    where: Amount | None = None,
    depth: Expr[int] = f.layers,
    name: str = "layers",
    label: str = "",
) -> Block:
    """A stack of `depth` layers, or the part of one that the set `where` has.

    Layers are counted and never looped over, so a million cost what twelve do.
    """

    @cache
    def layers_with(mask: Expr[int] | None) -> Expr[int]:
        return Expr(count_layers, depth, mask) if mask else depth

    def stacked(repeat: Repeat) -> Repeat:
        count = layers_with(repeat.where)
        if repeat.copies is not ONE:
            count = choose(count, count * repeat.copies, 0)
        return repeat._replace(copies=count, depth=depth)

    inner = group(*blocks) if where is None else only_in(where, *blocks)
    return sited(named(f"{name}.*", _repeats(inner, stacked), label=label), stack=name)


def using(block: Block, changes: Mapping[Field[Any], object]) -> Block:
    """`block` with other values for some fields: `using(FEED_FORWARD, {f.ffn: f.shared_ffn})`."""
    new = cache(lambda size: size and size.substituted(changes))

    def repeat(r: Repeat) -> Repeat:
        passes = (new(r.passes[0]), new(r.passes[1]))
        return r._replace(
            copies=new(r.copies), depth=new(r.depth), where=new(r.where), passes=passes
        )

    changed = tuple(spec._replace(sizes=tuple(map(new, spec.sizes))) for spec in block)
    return _tensors(
        _repeats(changed, repeat),
        lambda s: s._replace(fused=tuple((n, new(e)) for n, e in s.fused)),
    )


def runs(block: Block, times: Amount, out_of: Amount = 1, remark: str = "") -> Block:
    """For what a token does not pass through exactly once. Costs show the `remark`."""
    return _repeats(block, lambda r: r._replace(passes=(expr(times), expr(out_of)), remark=remark))


def sited(block: Block, **site: Any) -> Block:  # noqa: ANN401 - the fields of a Site
    return _tensors(block, lambda spec: spec._replace(site=spec.site._replace(**site)))


def within(sublayer: Sublayer, *blocks: Block) -> Block:
    return sited(group(*blocks), sublayer=sublayer)


def in_section(section: Section, *blocks: Block) -> Block:
    return sited(group(*blocks), section=section)


def as_input(*blocks: Block) -> Block:
    """What comes before a stack of layers. Anything else outside the stack comes after it."""
    return sited(group(*blocks), section="embeddings", is_input=True)


def as_tower(section: Section, *blocks: Block) -> Block:
    """All of it has the role of tower. It runs once for an image or a sound, and caches nothing."""
    tensors = (spec for spec in in_section(section, *blocks) if isinstance(spec, TensorSpec))
    return tuple(spec._replace(role="tower") for spec in tensors)


def tower(scope: Field[Values], label: str, *blocks: Block, name: str = "") -> Block:
    """Blocks that are sized by the values of `f.vision` or `f.audio`."""
    section: Section = "audio" if scope is f.audio else "vision"
    inner = as_tower(section, named(name or scope.name, *blocks, label=label))
    return _repeats(inner, lambda repeat: repeat._replace(scope=scope))


def count_layers(depth: int, mask: int) -> int:
    return depth if mask == f.EVERY_LAYER else mask and (mask & (1 << depth) - 1).bit_count()


def _tensors(block: Block, change: Callable[[TensorSpec], TensorSpec]) -> Block:
    return tuple(change(spec) if isinstance(spec, TensorSpec) else spec for spec in block)


def _repeats(block: Block, change: Callable[[Repeat], Repeat]) -> Block:
    """Specs that shared a count go on sharing it, so that a build computes it once."""
    shared = cache(change)
    return tuple(spec._replace(repeat=shared(spec.repeat)) for spec in block)
