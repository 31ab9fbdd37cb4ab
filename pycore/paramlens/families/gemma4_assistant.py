"""A small model that drafts tokens for Gemma 4, from that model's state, keys and values."""

from ..model import fields as f
from ..model.blocks.compose import as_input, group, linear, when
from ..model.blocks.heads import head_projection, output_table
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Amount, Field
from ..model.family import Family, Head
from ..model.patterns import depth_of, layers_where
from ..model.readers import Flag, Read, Size, unsupported
from ._tying import TIED_AT_TOP
from .gemma4_text import gemma4_text, layer_input, layer_vocab, layers_with_own_kv, own_kv_rule

_backbone, _centroids = Field[int]("backbone_width"), Field[int]("centroids")
_is_ordered = Field[int]("is_ordered")


def _own_kv(config: Config) -> Amount:
    """Unless the config says otherwise, every layer reads the larger model's."""
    if config.size("num_kv_shared_layers", low=0) in (0, depth_of(config)):
        return 0
    return layers_where(own_kv_rule(config))


def assistant(model_type: str, title: str, text: Family) -> Family:
    def adapt(family: Family, config: Config) -> Family:
        config.section("text_config").text("model_type", "", [text.model_type])
        return family

    off = ("hidden_size_per_layer_input", "vocab_size_per_layer_input", "enable_moe_block")
    own = {layers_with_own_kv: Read(_own_kv), layer_input: 0, layer_vocab: 0}
    centroids = when(_is_ordered, head_projection("centroids", "Centroid", _centroids, bias=False))
    return Family().derive(
        model_type,
        title,
        text=text.changed(fields={**own, **unsupported(*off)}, adapt=None),
        fields={
            **TIED_AT_TOP,
            _backbone: Size("backbone_hidden_size"),
            _is_ordered: Flag("use_ordered_embeddings"),
            _centroids: Size("num_centroids"),
            f.costs_withheld: "It runs only beside a larger model, whose cache it reads, so we do "
            "not model its cache or its FLOPs.",
        },
        towers=group(
            as_input(
                linear("backbone.input", "From the larger model", "other", 2 * _backbone, f.width)
            ),
            linear("backbone.output", "To the larger model", "other", f.width, _backbone),
        ),
        heads={"ForCausalLM": Head(group(output_table(), centroids), ties=True)},
        adapt=adapt,
        write=_write,
    )


def _write(draft: Draft) -> None:
    if draft.get("hidden_size_per_layer_input"):
        draft.put("hidden_size_per_layer_input", 0)


gemma4_assistant = assistant("gemma4_assistant", "Gemma 4 Assistant", gemma4_text)
