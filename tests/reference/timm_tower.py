"""Gemma 3n's image encoder is built by timm, which the tests do not install."""

from functools import cache

MOBILENET_PARAMETERS = 294_126_912
"""Of timm.create_model("mobilenetv5_300m_enc"), in timm 1.0.32."""


@cache
def stand_in_for_timm():
    """From now on, transformers builds one tensor of that size in the encoder's place."""
    import torch
    from transformers import AutoModel, Gemma3nVisionConfig

    build = AutoModel.from_config

    def from_config(config, **options):
        if isinstance(config, Gemma3nVisionConfig):
            return torch.nn.Embedding(MOBILENET_PARAMETERS, 1, device="meta")
        return build(config, **options)

    AutoModel.from_config = from_config
