from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import Block, group, layers, linear, tower
from ..model.blocks.decoder import NORMS, NORMS_AFTER
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.towers import with_towers
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Section, Size, with_defaults
from ..model.values import Follows
from . import _gemma4_audio, gemma4_text, llama
from ._image_encoders import patch_matrix, positions

_VISION = with_defaults(
    {key: llama.FIELDS[key] for key in ("width", "layers", "heads", "kv_heads", "head_dim", "ffn")},
    width=768,
    layers=16,
    heads=12,
    kv_heads=12,
    head_dim=64,
    ffn=3072,
) | {
    **llama.NO_BIASES,
    "gated": 1,
    "norm": "rms",
    "channels": 3,
    "patch": Size("patch_size", 16),
    "side": Size("position_embedding_size", 10_240),
    "output": Size("output_proj_dims", Follows(lambda v: v["width"])),
}
_VISION_BODY = group(
    patch_matrix(),
    positions(2, "side"),
    layers(ATTENTION, HEAD_NORMS, FEED_FORWARD, NORMS, NORMS_AFTER),
)
_PROJECTOR = linear("projector", "Projector", "tower", "output", lambda v: v.outer["width"])
_TOWERS = {"vision": (_VISION, _VISION_BODY), "audio": (_gemma4_audio.FIELDS, _gemma4_audio.BODY)}


def _adapt(config: Config) -> Family:
    """A tower whose config is missing or null is not built."""
    fields: dict[str, object] = {"tied": Flag("tie_word_embeddings", True)}
    towers: list[Block] = []
    for name, (own, body) in _TOWERS.items():
        if config.get(f"{name}_config") is not None:
            fields[name] = Section(f"{name}_config", own)
            towers.append(tower(name, name.capitalize(), body, _PROJECTOR))
    text = gemma4_text.for_config(config.section("text_config"))
    classes = {"Gemma4ForConditionalGeneration": LANGUAGE_MODEL, "Gemma4Model": NO_HEAD}
    return with_towers("gemma4", "Gemma 4", text, fields, group(*towers), classes)


FAMILY = _adapt(Config({}))._replace(adapt=_adapt)
