"""The split as the vocabulary varies."""

from ...architecture.model import Model
from ...views.vocab_chart import vocab_chart_html
from .options import Options


def controls(model: Model, options: Options) -> str:
    return ""


def body(model: Model, options: Options) -> str:
    return vocab_chart_html(model)
