"""The Zambas: Mamba layers, some of which first run a transformer block that they share."""

from ..model import fields as f
from ..model.blocks.attention import CACHE, KEY, OUTPUT, QUERY, VALUE
from ..model.blocks.compose import (
    count_layers,
    group,
    layers,
    linear,
    norm_before,
    only_in,
    runs,
    using,
    within,
)
from ..model.blocks.decoder import ATTENTION_NORM, FFN_NORM, stack
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.mixers import MIXER
from ..model.config import Config, cannot_run
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Amount, Expr, choose, follows
from ..model.layers import LAST, Block
from ..model.patterns import Pattern, listed_kinds
from ..model.readers import Fields, Read, Size

HYBRID = "hybrid"
BOTH_INPUTS = 2 * f.width
"""The shared block reads a token's state beside its first embedding."""
USES = Expr(count_layers, f.layers, f.attention_layers)
_UNUSED = ("kv_channels", "num_query_groups", "ffn_hidden_size")
"""Published configs have them, but they decide nothing."""
_HEAD_SIZES = ("head_dim", "attention_head_dim")
_LIST = "layers_block_type"
_REMARK = "The shared attention block counts each time that it runs."


def kinds(config: Config) -> Pattern | None:
    for name in _UNUSED:
        config.find(name)
    if len({str(config.data[key]) for key in _HEAD_SIZES if key in config.data}) > 1:
        config.reject("head_dim", "must equal attention_head_dim")  # Whichever is last would win.
    return listed_kinds(config, _LIST, {MIXER: MIXER, "mamba": MIXER, HYBRID: HYBRID})


def _tied(config: Config) -> int:
    if not config.flag("tie_word_embeddings"):
        config.reject("tie_word_embeddings", "must be on, or transformers shares no block")
    name = "attention_hidden_size"
    if config.get(name) is not None and config.size(name) != 2 * config.size("hidden_size"):
        cannot_run(f"Its {name} must be twice its width.")
    return 1


FIELDS: Fields = {
    f.tied: Read(_tied),
    f.head_dim: Size("attention_head_dim", follows(BOTH_INPUTS // f.heads, "2 × width ÷ heads")),
    f.state: Size("mamba_d_state"),
    f.conv: Size("mamba_d_conv"),
}


def body(mixer: Block, blocks: Amount = 1, *adapters: Block) -> Block:
    """The layers that attend take turns at the shared `blocks`, each with its own `adapters`."""
    shared = group(
        using(group(ATTENTION_NORM, QUERY, KEY, VALUE), {f.width: BOTH_INPUTS}),
        OUTPUT,
        FFN_NORM,
        FEED_FORWARD,
    )
    built = Expr(min, blocks, USES)
    resize = linear("shared_output", "Shared block’s output", "other", f.width, f.width, step=LAST)
    return stack(
        layers(
            runs(shared, USES, choose(built, built, 1), _REMARK),
            depth=built,
            name="shared_blocks",
            label="Shared block",
        ),
        layers(
            only_in(f.attention_layers, CACHE, *adapters, within("borrowed", resize)),
            norm_before("mixer", "mixer_norm", "Before the mixer"),
            mixer,
        ),
    )


def write_layers(draft: Draft) -> None:
    draft.write_kinds(_LIST, {HYBRID: f.attention_layers}, MIXER)
    draft.update("attention_hidden_size", draft.values[BOTH_INPUTS])
    draft.drop(*_UNUSED)


def needs_tying(draft: Draft) -> Constraints:
    if not draft.values[f.tied]:
        yield Constraint(f.tied, "one switch ties the head and shares the attention block", 1)
