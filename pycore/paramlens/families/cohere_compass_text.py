from ..model.draft import Draft, section
from ..model.windows import Window, no_layers
from .cohere2 import parallel_decoder


def _write(draft: Draft) -> None:
    """transformers has no default for these, and needs one for each kind of layer."""
    ropes, kinds = section(draft.text, "rope_parameters"), draft.get("layer_types")
    for kind in map(str, kinds) if isinstance(kinds, list) else ["full_attention"]:
        ropes.setdefault(kind, {"rope_type": "default", "rope_theta": 10_000.0})


cohere_compass_text = parallel_decoder.derive(
    "cohere_compass_text", "Cohere Compass", window=Window(no_layers), write=_write
)
