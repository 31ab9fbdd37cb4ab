"""Step 3.7. Its sliding layers may have more heads than its full ones."""

from ..model import fields as f
from ..model.blocks.attention import HEAD_NORMS, KEY, VALUE
from ..model.blocks.compose import group, linear, named, only_in, tower, using
from ..model.blocks.feed_forward import EXPERTS, listed_ffn_kinds, shared_expert
from ..model.blocks.towers import (
    IMAGE_ENCODER,
    IMAGE_WIDTH,
    INPUT_NORM,
    MULTIMODAL,
    PATCHES,
    kernels,
    patch_matrix,
    positions,
    projector,
)
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Expr, Field, choose
from ..model.family import Family
from ..model.patterns import Pattern, depth_of, each_layer
from ..model.readers import Fields, Flag, Read, Size, Tower, read_fields
from ..model.settings import MILLION
from ._decoders import decoder
from ._image_encoders import SCALED_LAYERS, ffn_by_ratio
from ._layer_kinds import FULL, SLIDING
from ._projectors import projector_bias
from ._tying import TIED_AT_TOP
from .laguna import GATING, SIZED_BY_HEADS, laguna

_SLIDING_HEADS, _OLDER_HEADS = "num_sliding_attention_heads", "attention_other_setting"
_OVERRIDES, _INDICES = "per_layer_config", "moe_layers_enum"
_ONE_FOR_EACH_LAYER = (
    "rope_theta",
    "partial_rotary_factors",
    "swiglu_limits",
    "swiglu_limits_shared",
)
_sliding_layers = Field[int]("sliding_layers")


def _kinds(config: Config) -> list[str]:
    return each_layer(config, "layer_types", config.texts("layer_types", (FULL, SLIDING)))


def _sliding_heads(config: Config) -> int:
    """0 if they are as many as in the other layers, and so follow the setting."""
    usual, older = config.size("num_attention_heads"), config.section(_OLDER_HEADS)
    if config.get(_SLIDING_HEADS) is None:
        heads = older.size("num_attention_heads", usual, high=MILLION) if older.data else usual
    else:
        heads = config.size(_SLIDING_HEADS, high=MILLION)
    sliding = [n for n, kind in enumerate(_kinds(config)) if kind == SLIDING]
    if config.find(_OVERRIDES):  # A saved config says the same again, layer by layer.
        saved = config.section(_OVERRIDES).data
        found = {
            str(n).lstrip("0"): own
            for n, own in saved.items()
            if own != {"num_attention_heads": usual}
        }
        wanted = {
            str(n).lstrip("0"): {"num_attention_heads": heads} for n in sliding if heads != usual
        }
        if found != wanted:
            config.reject(_OVERRIDES, f"may only give the sliding layers their {_SLIDING_HEADS}")
    return heads if sliding and heads != usual else 0


def _listed_as_published(config: Config) -> list[str]:
    """The kind of each layer's FFN, from the publisher's own keys."""
    indices = config.get(_INDICES)
    if indices is None:
        flags = each_layer(config, "moe_layer_freq", config.sizes("moe_layer_freq"))
        return ["sparse" if flag else "dense" for flag in flags]
    if isinstance(indices, str):
        indices = [word for word in indices.split(",") if word.strip()]
    sparse = set(Config({_INDICES: indices}, path=config.path).sizes(_INDICES) or ())
    depth = config.size("num_hidden_layers", low=0, high=10_000)
    return ["sparse" if layer in sparse else "dense" for layer in range(depth)]


def _adapt(family: Family, config: Config) -> Family:
    if config.get("mlp_layer_types") is None and (kinds := _listed_as_published(config)):
        listed = Config({"mlp_layer_types": kinds, "num_hidden_layers": depth_of(config)})
        return family.changed(fields=read_fields(listed_ffn_kinds(0), listed))
    return family


def _write(draft: Draft) -> None:
    draft.write_kinds("mlp_layer_types", {"sparse": f.expert_layers}, "dense")
    if draft.text.get("sliding_window") is None:  # It makes the mask even where no layer slides.
        draft.put("sliding_window", draft.values[f.context])
    draft.put(_SLIDING_HEADS, draft.values[f.heads_of_other_layers] or draft.values[f.heads])
    draft.drop(_OVERRIDES, _OLDER_HEADS, _INDICES, "moe_layer_freq")
    draft.drop("mtp_layer_types", "mtp_mlp_layer_types")
    for name in _ONE_FOR_EACH_LAYER:
        entries = draft.text.get(name)
        if (
            isinstance(entries, list)
            and entries
            and all(isinstance(n, int | float) for n in entries)
        ):
            draft.put(name, draft.carried_on(entries[: draft.before[f.layers] or None]))


_OWN_HEADS: Expr[int] = choose(f.heads_of_other_layers, _sliding_layers, 0)
_WITH_OWN_HEADS = using(SIZED_BY_HEADS, {f.heads: f.heads_of_other_layers})

_TEXT = decoder.derive(
    "step3p5",
    "Step 3.7",
    fields={
        **listed_ffn_kinds(3),
        # The config class overwrites num_local_experts with its default for n_routed_experts.
        f.experts: Size(("moe_num_experts", "n_routed_experts")),
        f.experts_per_token: Size("num_experts_per_tok"),
        f.expert_ffn: Size("moe_intermediate_size"),
        f.shared_ffn: Size("share_expert_dim"),
        **GATING,
        _sliding_layers: Read(lambda config: Pattern.of(_kinds(config) or [FULL]).layers(SLIDING)),
        f.heads_of_other_layers: Read(_sliding_heads),
        f.needs_padding_token: 1,
        Field[int](_OVERRIDES): None,  # Read with those heads.
    },
    attention=group(
        only_in(~_OWN_HEADS, SIZED_BY_HEADS),
        only_in(_OWN_HEADS, named("sliding", _WITH_OWN_HEADS, label="Sliding window")),
        KEY,
        VALUE,
        HEAD_NORMS,
    ),
    experts=group(EXPERTS, shared_expert(bias=f.ffn_bias)),
    window=laguna.window,
    rules=laguna.rules,
    adapt=_adapt,
    write=_write,
)

_WIDTH = ("width", "hidden_size")
_VISION: Fields = {
    **IMAGE_ENCODER,
    f.width: Size(_WIDTH),
    f.layers: Size(("layers", "num_hidden_layers")),
    f.ffn: Read(lambda config: ffn_by_ratio(config, config.size(_WIDTH))),
}
_ENCODER = group(
    patch_matrix(),
    positions(PATCHES),
    INPUT_NORM,
    SCALED_LAYERS,
    kernels("merge1", "First merging", 3, 3, f.width, 2 * f.width, term="merge"),
    kernels("merge2", "Second merging", 3, 3, 2 * f.width, 4 * f.width, term="merge"),
)

step3p7 = MULTIMODAL.derive(
    "step3p7",
    "Step 3.7",
    text=_TEXT,
    fields={
        **TIED_AT_TOP,
        f.vision: Tower("vision_config", _VISION),
        projector_bias: Flag("projector_bias"),
    },
    towers=group(
        tower(f.vision, "Vision", _ENCODER),
        projector(linear("output", "Output", "tower", 4 * IMAGE_WIDTH, f.width, projector_bias)),
    ),
)
