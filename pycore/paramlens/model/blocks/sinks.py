"""A learned score for each head, which lets it attend to nothing. Reads heads."""

from .compose import weights

SINKS = weights("attention.sinks", "Attention sinks", "attention", "heads")
