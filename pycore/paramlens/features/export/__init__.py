"""A model as text to take away: a config to train with, or its table of tensors."""
