from ..model import fields as f
from ..model.blocks.attention import ONE_PER_HEAD
from ..model.blocks.compose import when
from ..model.blocks.decoder import NORMS, PARALLEL_NORM
from ..model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Amount, Field
from ..model.readers import Read, Size
from ._decoders import biases_by, gpt
from .bloom import WIDTH

_two_norms = Field[int]("two_norms")
_NEW = "new_decoder_architecture"  # Falcon-40B's layout rather than Falcon-7B's.


def _kv_heads(config: Config) -> Amount:
    if config.flag(_NEW):
        return Size("num_kv_heads", ONE_PER_HEAD).read(config, f.kv_heads)
    return 1 if config.flag("multi_query") else ONE_PER_HEAD


def _has_two_norms(config: Config) -> bool:
    if not config.flag("parallel_attn"):
        return True
    if config.get("num_ln_in_parallel_attn") is None:
        return config.flag(_NEW)
    return config.size("num_ln_in_parallel_attn", low=0) == 2


def _write(draft: Draft) -> None:
    v = draft.values
    draft.update("n_embed", v[f.width])
    if draft.changed(f.kv_heads, f.heads):
        draft.put("num_kv_heads", v[f.kv_heads])
        if not draft.get(_NEW):
            draft.put("multi_query", v[f.kv_heads] == 1)
    draft.put("alibi", v[f.positions] == "none")


falcon = gpt.derive(
    "falcon",
    "Falcon",
    fields={
        **biases_by("bias"),
        f.width: WIDTH,
        f.kv_heads: Read(_kv_heads),
        f.ffn: Size("ffn_hidden_size", FOUR_TIMES_WIDTH),
        f.positions: Read(lambda config: "none" if config.flag("alibi") else "rotary"),
        _two_norms: Read(_has_two_norms),
    },
    norms=when(_two_norms, NORMS, otherwise=PARALLEL_NORM),
    write=_write,
)
