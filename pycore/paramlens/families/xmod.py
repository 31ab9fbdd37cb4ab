"""X-MOD: XLM-RoBERTa with a small adapter for each language in every layer."""

from ..model import fields as f
from ..model.blocks.compose import group, layers, norm, runs, weights, when, within
from ..model.blocks.decoder import FINAL_NORM
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Amount, Field
from ..model.layers import BEFORE, FIRST, LAST, Block, TensorKind
from ..model.readers import Flag, Read, Size
from ._encoders import embeddings
from .bert import LAYER_WITH_CROSS, PRE_NORM_LAYER
from .roberta import roberta

_languages, _reduction = Field[int]("languages"), Field[int]("adapter_reduction")
_norm_first, _adapter_norm = Field[int]("norm_first"), Field[int]("adapter_norm")


def _count_languages(config: Config) -> int:
    names = config.get("languages") if config.find("languages") else config.default("languages")
    if not isinstance(names, list):
        config.reject("languages", "must be a list")
    return len(set(map(str, names)))


def _adapters(name: str, inputs: Amount, outputs: Amount, step: int) -> Block:
    def stacked(kind: TensorKind, ending: str, plural: str, *shape: Amount) -> Block:
        path, label = f"languages.{name}.{ending}", f"Adapters’ {name} {plural}"
        return weights(path, label, "ffn", _languages, *shape, kind=kind, step=step)

    both = stacked("matrix", "weight", "matrices", inputs, outputs) + stacked(
        "bias", "bias", "biases", outputs
    )
    return within("rest", runs(both, 1, _languages, "A text goes through one language’s adapters."))


_ADAPTERS = group(
    when(_adapter_norm, norm("languages.norm", "Before the adapters", step=BEFORE)),
    _adapters("down", f.width, f.width // _reduction, FIRST),
    _adapters("up", f.width // _reduction, f.width, LAST),
)


def _write(draft: Draft) -> None:
    """transformers runs no text until it is told the language."""
    if (names := draft.get("languages")) and not draft.get("default_language"):
        draft.put("default_language", str(names[0]))


xmod = roberta.derive(
    "xmod",
    "X-MOD",
    fields={
        _languages: Read(_count_languages),
        _reduction: Size("adapter_reduction_factor"),
        _norm_first: Flag("pre_norm"),
        _adapter_norm: Flag("adapter_layer_norm"),
    },
    body=group(
        embeddings(),
        layers(when(_norm_first, PRE_NORM_LAYER, otherwise=LAYER_WITH_CROSS), _ADAPTERS),
        when(_norm_first, FINAL_NORM),
    ),
    write=_write,
)
