"""Gemma 4's language model, with neither inputs for each layer nor experts."""

from .gemma4_text import gemma4_text, layer_input, layer_vocab

gemma4_unified_text = gemma4_text.derive(
    "gemma4_unified_text", "Gemma 4 Unified", fields={layer_input: 0, layer_vocab: 0}, adapt=None
)
