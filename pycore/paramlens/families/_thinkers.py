"""Qwen's speech models, which keep the part that reads and writes text in a thinker_config."""

from collections.abc import Callable

from ..model import fields as f
from ..model.blocks.compose import as_tower, group, in_section, named, tower, weights
from ..model.config import Config
from ..model.expressions import Amount, Field, Values
from ..model.family import Family
from ..model.layers import Block
from ..model.readers import Fields, Flag, Tower, Under
from ._decoders import DECODER_SIZES

THINKER = "thinker_config"
SPEECH_DECODER: Fields = {
    **DECODER_SIZES,
    f.qkv_bias: Flag("attention_bias"),
    f.output_bias: Flag("attention_bias"),
    f.ffn_bias: 0,
    f.gated: 1,
    f.norm: "rms",
}
_SPEECH_NOTE = (
    "The parts that speak count as towers, whole, even in the active count. "
    "The settings and costs are those of the thinker, which reads and writes text."
)


def as_thinker(family: Family) -> Family:
    """The same model, with all of its keys in that section."""
    fields = {
        field: Tower(f"{THINKER}.{reader.section}", reader.fields)
        if isinstance(reader, Tower)
        else Under(THINKER, reader)
        for field, reader in family.fields.items()
    }
    return family.changed(fields=fields, text_section=f"{THINKER}.{family.text_section}")


def speaking(parts: Callable[[Config], tuple[Fields, Block]]) -> Callable[[Family, Config], Family]:
    """An `adapt` that adds the parts that speak, unless the config turns them off."""

    def adapt(family: Family, config: Config) -> Family:
        if not config.flag("enable_audio_output"):
            return family
        fields, blocks = parts(config)
        fields = {**fields, Field[str]("speech_note"): _SPEECH_NOTE}
        return family.changed(fields=fields, towers=group(family.towers, blocks))

    return adapt


def speech(scope: Field[Values], label: str, *blocks: Block) -> Block:
    return in_section("speech", tower(scope, label, *blocks))


def waveform(*blocks: Block) -> Block:
    """The convolutions that end at sound, whose sizes are plain numbers."""
    return as_tower("speech", named("waveform", *blocks, label="Waveform"))


def snakes(name: str, label: str, count: int, channels: Amount) -> Block:
    """Activations with a learned frequency and strength for each channel."""
    return weights(name, label, "tower", count, 2, channels, term="snake")
