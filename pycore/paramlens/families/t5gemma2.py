"""T5Gemma 2: two Gemma 3 stacks. The decoder merges self-attention with cross-attention."""

from ..model import fields as f
from ..model.blocks.attention import (
    ATTENTION,
    CACHE,
    HEAD_NORMS,
    KEY,
    OUTPUT,
    QUERY,
    VALUE,
    attends,
)
from ..model.blocks.compose import as_input, group, runs, unless, weights
from ..model.blocks.decoder import token_table
from ..model.blocks.heads import BIASED_CLASSIFIER, LANGUAGE_MODEL, NO_HEAD
from ..model.config import Config
from ..model.family import Family
from ..model.readers import under
from ..model.windows import Window, all_but_every
from ._image_encoders import with_chosen_encoder
from ._t5gemma import (
    decoder_fields,
    decoder_stack,
    encoder_fields,
    encoder_stack,
    t5gemmas,
    write_stacks,
)
from .gemma3 import gemma3

_PATH = ("encoder", "text_config")
_WINDOW = Window(all_but_every(6, "sliding_window_pattern"))
_END_OF_IMAGE = as_input(
    weights("embedding.image_end", "End-of-image vector", "token_embedding", f.width)
)
_TWICE = "The decoder’s key and value matrices also run on the encoder’s output."
_MERGED = group(QUERY, runs(KEY + VALUE, 2, remark=_TWICE), OUTPUT, CACHE, attends("cross"))
_STACKS = group(
    encoder_stack(_END_OF_IMAGE, ATTENTION, HEAD_NORMS),
    decoder_stack(unless(f.tied, token_table() + _END_OF_IMAGE), _MERGED, HEAD_NORMS),
)


def _adapt(family: Family, config: Config) -> Family:
    encoder = config.section("encoder")
    seeing = with_chosen_encoder(Family(towers=gemma3.towers, facts=encoder.facts), encoder)
    return family.changed(fields=under("encoder", seeing.fields), towers=seeing.towers)


t5gemma2 = t5gemmas.derive(
    "t5gemma2",
    "T5Gemma 2",
    fields={**decoder_fields(_WINDOW), **encoder_fields(_PATH, _WINDOW)},
    body=group(t5gemmas.body, _STACKS),
    heads={
        "ForConditionalGeneration": LANGUAGE_MODEL,
        "Model": NO_HEAD._replace(ties=True),
        "ForSequenceClassification": BIASED_CLASSIFIER._replace(ties=True),
        "ForTokenClassification": BIASED_CLASSIFIER._replace(ties=True),
    },
    adapt=_adapt,
    write=lambda draft: write_stacks(draft, _PATH),
)
