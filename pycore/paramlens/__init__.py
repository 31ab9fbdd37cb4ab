"""Paramlens: see where a language model's parameters live.

>>> import paramlens
>>> paramlens.count("gpt2", tied=0).total
163037184
"""

from .errors import ModelError
from .hosts.python import Count, count
from .model.inventory import Tensor

__version__ = "0.1.0"
__all__ = ["Count", "ModelError", "Tensor", "count"]
