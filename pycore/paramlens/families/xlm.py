from ..model import fields as f
from ..model.blocks.compose import as_input, group, layers, unless, weights, when
from ..model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ..model.blocks.heads import (
    BIASED_CLASSIFIER,
    BIASED_LANGUAGE_MODEL,
    LABELS,
    NO_HEAD,
    classifier,
)
from ..model.config import Config
from ..model.expressions import Field
from ..model.family import Head
from ..model.readers import Flag, Lazy, Read, Size, unsupported
from ._encoders import (
    LABELLED_SPANS,
    LAYER,
    embedding_norm,
    encoder,
    once_per_text,
    tables,
    token_types,
)

_languages, _has_languages = Field[int]("languages"), Field[int]("has_languages")
_LANGUAGES = weights(
    "embedding.languages", "Language table", "token_embedding", _languages, f.width
)


def _classifier(config: Config) -> int:
    for name in ("summary_use_proj", "summary_proj_to_labels"):
        if not config.flag(name):
            config.reject(name, "must be on for a classifier")
    return 1


xlm = encoder.derive(
    "xlm",
    "XLM",
    fields={
        f.ffn: FOUR_TIMES_WIDTH,
        token_types: 0,
        _languages: Size("n_langs", low=0),
        _has_languages: Flag("use_lang_emb"),
        **unsupported("asm"),
        f.causal: Lazy(lambda config: config.flag("causal")),
        f.needs_padding_token: 1,
    },
    body=group(
        tables(),
        as_input(when(_has_languages, unless(_languages.equals(1), _LANGUAGES))),
        embedding_norm(),
        layers(LAYER),
    ),
    heads={
        "ForCausalLM": BIASED_LANGUAGE_MODEL,
        "Model": NO_HEAD,
        "ForSequenceClassification": Head(
            once_per_text(classifier()), {**LABELS, Field[int]("classifies"): Read(_classifier)}
        ),
        "ForTokenClassification": BIASED_CLASSIFIER,
        "ForQuestionAnsweringSimple": LABELLED_SPANS,
    },
)
