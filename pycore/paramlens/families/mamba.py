from ..model import fields as f
from ..model.blocks.heads import DECODER_HEADS
from ..model.blocks.mixers import mamba_mixer
from ..model.config import Config
from ..model.family import Family
from ..model.readers import Flag, Size
from ._mamba import EXPANDED, pure, step_rank


def _adapt(family: Family, config: Config) -> Family:
    """Where intermediate_size and expand disagree, the former wins."""
    expanded = config.size("expand") * config.size("hidden_size")
    inner = config.size("intermediate_size") if config.find("intermediate_size") else expanded
    if inner == expanded:
        return family
    return family.changed(fields={f.mixer_width: inner}, without=[f.expand])


mamba = Family(heads=DECODER_HEADS).derive(
    "mamba",
    "Mamba",
    fields={
        f.vocab: Size("vocab_size"),
        f.width: Size("hidden_size"),
        f.layers: Size("num_hidden_layers"),
        f.state: Size("state_size"),
        f.expand: Size("expand"),
        f.conv: Size("conv_kernel"),
        f.tied: Flag("tie_word_embeddings"),
        f.mixer_bias: Flag("use_bias"),
        f.conv_bias: Flag("use_conv_bias"),
        f.norm: "rms",
        f.mixer_width: EXPANDED,
        f.step_rank: step_rank("time_step_rank"),
    },
    body=pure(mamba_mixer()),
    adapt=_adapt,
    write=lambda draft: draft.update("intermediate_size", draft.values[f.mixer_width]),
)
