"""dots3 Note's language model. Its sliding-window layers have latent attention of other sizes."""

from functools import partial

from ..model import fields as f
from ..model.blocks.attention import (
    KV_LATENT,
    LATENT_CACHE,
    LATENT_HEADS,
    LATENT_MACS,
    LATENT_QUERIES,
    attends,
    output_gate,
)
from ..model.blocks.compose import group, named, norm, only_in, using
from ..model.blocks.feed_forward import EXPERTS, listed_ffn_kinds, shared_expert
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Amount, Field
from ..model.patterns import Pattern, depth_of, listed_kinds
from ..model.readers import Lazy, Read, Size
from ._deepseek import FIRST_DENSE
from ._layer_kinds import FULL, FULL_OR_INDEXED, INDEXED, SLIDING
from .deepseek_v3 import deepseek_v3
from .deepseek_v32 import INDEXER, deepseek_v32

_OVERRIDES = "per_layer_config"
_KEYS = {
    f.heads: "num_attention_heads",
    f.q_rank: "q_lora_rank",
    f.kv_rank: "kv_lora_rank",
    f.nope_dim: "qk_nope_head_dim",
    f.rope_dim: "qk_rope_head_dim",
    f.value_dim: "v_head_dim",
}
_USUAL = {f.heads: 64, f.q_rank: 1024, f.kv_rank: 1024, f.nope_dim: 192, f.value_dim: 128}
_SLIDING = {field: Field[int](f"sliding_{field}") for field in _KEYS}
_SHARED_WIDTH = ("moe_shared_expert_intermediate_size", "shared_experts_intermediate_size")
_sliding_layers, _indexed_layers = Field[int]("sliding_layers"), Field[int]("indexed_layers")


def _kinds(config: Config) -> Pattern:
    """use_dsa, which is on unless per_layer_config is given, overrules the list."""
    words = FULL_OR_INDEXED | {SLIDING: SLIDING}
    is_stated = config.get("use_dsa") is not None
    own = FULL if is_stated and not config.flag("use_dsa") else INDEXED
    if is_stated or not (config.find("use_dsa") or config.find(_OVERRIDES)):
        words |= dict.fromkeys(FULL_OR_INDEXED, own)
    slides = SLIDING if config.flag("use_sliding_window", True) else own
    return listed_kinds(config, "layer_types", words) or Pattern((own,), (own, *[slides] * 3))


def _overridden(config: Config) -> dict[str, int]:
    """Newer files list the sliding layers' sizes layer by layer."""
    overrides, changes = config.section(_OVERRIDES), {}
    known = {*_KEYS.values(), "num_key_value_heads", "head_dim"}
    for index in overrides.data:
        layer = overrides.section(index)
        if not (str(index).isdecimal() and len(str(index)) < 10 and layer.data.keys() <= known):
            config.reject(_OVERRIDES, "may only set the sizes of layers' attention")
        changes[int(index)] = {key: layer.size(key, low=0) for key in layer.data}
    sizes, mask = next(iter(changes.values()), {}), _kinds(config).rule(SLIDING)(depth_of(config))
    alike = all(mask >> index & 1 and own == sizes for index, own in changes.items())
    if changes and not (alike and len(changes) == mask.bit_count()):
        config.reject(_OVERRIDES, "must change all sliding layers alike, and no others")
    return sizes


def _sliding_size(config: Config, field: Field[int]) -> Amount:
    if config.find(_OVERRIDES):
        return _overridden(config).get(_KEYS[field], field)
    if field is not f.rope_dim:
        return config.size(f"swa_{_KEYS[field]}", _USUAL[field])
    rest = config.size("swa_head_dim", 256) - config.size("swa_qk_nope_head_dim", 192)
    return config.size("swa_qk_rope_head_dim", max(rest, 0), low=0)


def _window(config: Config) -> int:
    return config.size(
        "sliding_window_size" if config.is_null("sliding_window") else "sliding_window", 512
    )


def _write(draft: Draft) -> None:
    v = draft.values
    draft.write_kinds("layer_types", {SLIDING: _sliding_layers, INDEXED: _indexed_layers}, FULL)
    own = {key: v[_SLIDING[field]] for field, key in _KEYS.items()}
    own["num_key_value_heads"] = own["num_attention_heads"]
    own["head_dim"] = own["qk_nope_head_dim"] + own["qk_rope_head_dim"]
    draft.put(_OVERRIDES, {str(layer): own for layer in draft.indices(_sliding_layers)})


def _constraints(draft: Draft) -> Constraints:
    for field in (f.q_rank, f.shared_experts):
        if not draft.values[field]:
            yield Constraint(field, "it must be at least 1", draft.before[field] or 1)
    if draft.values[f.experts] < 2:
        yield Constraint(f.experts, "it must be at least 2", 2)


_ATTENTION = group(
    LATENT_QUERIES,
    KV_LATENT,
    norm("attention.rotary_key_norm", "On the rotary key", f.rope_dim, of="attention"),
    output_gate(f.heads),
    LATENT_HEADS,
)
_WINDOWED = using(
    group(_ATTENTION, attends("sliding", f.kv_rank + f.rope_dim, LATENT_MACS, window=f.window)),
    {**_SLIDING},
)

dots3_note_text = deepseek_v32.derive(
    "dots3_note_text",
    "dots3 Note",
    fields={
        **listed_ffn_kinds(FIRST_DENSE._replace(default=1), older="moe_layer_freq"),
        **{own: Read(partial(_sliding_size, field=field)) for field, own in _SLIDING.items()},
        Field[int](_OVERRIDES): None,  # Read with those sizes.
        f.experts: deepseek_v3.fields[f.experts],
        f.shared_ffn: Size(_SHARED_WIDTH),
        _sliding_layers: Read(lambda config: _kinds(config).layers(SLIDING)),
        _indexed_layers: Read(lambda config: _kinds(config).layers(INDEXED)),
        f.window: Lazy(_window),
    },
    attention=group(
        only_in(~_sliding_layers, _ATTENTION),
        only_in(~_sliding_layers & ~_indexed_layers, using(LATENT_CACHE, {f.top_k: 0})),
        only_in(_indexed_layers, LATENT_CACHE, INDEXER),
        only_in(_sliding_layers, named("sliding", _WINDOWED, label="Sliding window")),
    ),
    experts=group(EXPERTS, shared_expert(f.shared_experts * f.shared_ffn)),
    write=_write,
    constraints=_constraints,
)
