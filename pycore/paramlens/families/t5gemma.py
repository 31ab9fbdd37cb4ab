"""T5Gemma: two Gemma 2 stacks, which can differ in every size, with a token table each."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, CROSS_NORM, CROSS_NORM_AFTER, attends, cross_from
from ..model.blocks.compose import NOTHING, group
from ..model.blocks.decoder import token_table
from ..model.blocks.heads import BIASED_CLASSIFIER, LANGUAGE_MODEL, NO_HEAD
from ..model.config import Config
from ..model.family import Family, Head
from ..model.windows import Window, all_but_every
from ._t5gemma import (
    OF_ENCODER,
    decoder_fields,
    decoder_stack,
    encoder_fields,
    encoder_stack,
    t5gemmas,
    write_stacks,
)

_PATH = ("encoder",)
_WINDOW = Window(all_but_every(2))
_TO_EACH_SIDE = _WINDOW._replace(size=lambda config: 2 * _WINDOW.size(config) + 1)
_CROSS = group(
    cross_from(OF_ENCODER[f.width]),
    attends("cross"),
    CROSS_NORM,
    CROSS_NORM_AFTER,
)


def _after_both(head: Head) -> Head:
    stacks = encoder_stack(token_table(), ATTENTION) + decoder_stack(NOTHING, ATTENTION, _CROSS)
    fields = {**decoder_fields(_WINDOW), **encoder_fields(_PATH, _TO_EACH_SIDE), **head.fields}
    return Head(group(stacks, head.block), fields, head.ties)


def _after_encoder(head: Head) -> Head:
    fields = {**encoder_fields(_PATH, _TO_EACH_SIDE, alone=True), **head.fields}
    return Head(group(encoder_stack(NOTHING, ATTENTION), head.block), fields)


_CLASSIFIERS = ("ForSequenceClassification", "ForTokenClassification")


def _adapt(family: Family, config: Config) -> Family:
    if config.flag("is_encoder_decoder"):
        return family
    return family.changed(
        heads={**family.heads, **dict.fromkeys(_CLASSIFIERS, _after_encoder(BIASED_CLASSIFIER))}
    )


t5gemma = t5gemmas.derive(
    "t5gemma",
    "T5Gemma",
    heads={
        "ForConditionalGeneration": _after_both(LANGUAGE_MODEL),
        "Model": _after_both(NO_HEAD),
        "EncoderModel": _after_encoder(NO_HEAD),
        **dict.fromkeys(_CLASSIFIERS, _after_both(BIASED_CLASSIFIER)),
    },
    adapt=_adapt,
    write=lambda draft: write_stacks(draft, _PATH),
)
