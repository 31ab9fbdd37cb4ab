from ..model.blocks.decoder import PARALLEL_NORM
from ..model.draft import Draft, section
from ..model.patterns import all_but, first
from ..model.windows import Window
from ._decoders import decoder, without_norm_biases


def _write(draft: Draft) -> None:
    """transformers has no default for these, and needs one for each kind of layer."""
    ropes, kinds = section(draft.text, "rope_parameters"), draft.get("layer_types")
    for kind in map(str, kinds) if isinstance(kinds, list) else ["full_attention"]:
        ropes.setdefault(kind, {"rope_type": "default", "rope_theta": 10_000.0})


cohere_compass_text = without_norm_biases(
    decoder.derive(
        "cohere_compass_text",
        "Cohere Compass",
        norms=PARALLEL_NORM,
        window=Window(lambda config: all_but(first)),
        write=_write,
    )
)
