"""Granite: Llama with fixed multipliers, which are not parameters."""

from ._decoders import decoder

granite = decoder.derive("granite", "Granite")
