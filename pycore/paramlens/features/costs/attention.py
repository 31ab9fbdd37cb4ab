"""A model's attention, as a few kinds of layer."""

from ...model.model import Model
from .language_model import LanguageModel
from .layer_kinds import Attention, plain
from .own_layouts import OWN_LAYOUTS
from .windows import limited_among, window_size


def attention_of(model: Model) -> list[Attention]:
    text, v = LanguageModel.of(model), model.values
    if "kv_rank" in model.blueprint.start:
        found = _latent(model, text)
    elif layout := OWN_LAYOUTS.get(text.model_type):
        found = layout(v, text)
    elif "decoder_layers" in model.blueprint.start:
        decoder = plain(v, "full", v["decoder_layers"])
        encoder = plain(v, "encoder", v["layers"])._replace(keeps=0)
        return [a for a in (encoder, decoder, decoder._replace(kind="cross")) if a.layers]
    else:
        found = _usual(model, text)
    if text.is_encoder:
        found = [a._replace(kind="encoder", keeps=0) for a in found]
    return [a for a in found if a.layers]


def _copies(model: Model, name: str) -> int:
    """How many of the language model's layers have the tensor of this name."""
    tensors = (t for t in model.inventory.tensors if t.role != "tower")
    return sum(t.count for t in tensors if t.name.removeprefix("encoder.") == name)


def _usual(model: Model, text: LanguageModel) -> list[Attention]:
    v, layers = model.values, _copies(model, "layers.*.attention.output.weight")
    if not layers:
        return []
    window = window_size(text)
    limited = limited_among(text)(layers) if window else 0
    kind = "chunked" if text.model_type == "llama4" else "sliding"
    found = [plain(v, "full", layers - limited), plain(v, kind, limited, window)]
    if text.model_type == "whisper" and "encoder" in model.blueprint.start:
        found.append(plain(v, "cross", layers)._replace(frames=v["encoder"]["frames"]))
    return found


def _latent(model: Model, text: LanguageModel) -> list[Attention]:
    v, indexers = model.values, _copies(model, "layers.*.indexer.key.weight")
    products = v["heads"] * (v["plain_dim"] + v["rotary_dim"] + v["value_dim"])
    latent = Attention("latent", v["layers"], v["kv_rank"] + v["rotary_dim"], products)
    if not indexers:
        return [latent]
    return [
        latent._replace(picks=text.config.size("index_topk", 2048)),
        # One more product for each head mixes the heads' scores.
        Attention("indexer", indexers, v["index_dim"], v["index_heads"] * (v["index_dim"] + 1)),
    ]
