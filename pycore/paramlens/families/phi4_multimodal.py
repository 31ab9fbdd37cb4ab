"""Phi-4-multimodal as transformers has it: without the LoRA adapters of the publisher's files."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, WIDTH_OVER_HEADS
from ..model.blocks.compose import as_input, group, linear, named, norm, tower, weights, when
from ..model.blocks.decoder import ATTENTION_NORM, FFN_NORM
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.towers import ENCODER_STYLE, IMAGE_WIDTH, conformer_layers, kernels, projector
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Elsewhere, Expr, Field, ceil_div, choose
from ..model.readers import Fields, Flag, Size, Tower
from ._image_encoders import POOLING, SIGLIP, SIGLIP_FIELDS
from ._projectors import two_matrices
from .phi3 import phi3
from .whisper import mel_bins

_channels, _shortening = Field[int]("subsampling_channels"), Field[int]("time_reduction")
_pointwise, _separable = Field[int]("pointwise_width"), Field[int]("separable_width")
_filters, _joined = Field[int]("filters_per_channel"), Field[int]("merged_frames")
_distances, _symmetric = Field[int]("distances"), Field[int]("symmetric")
_bands = Field[int]("subsampled_bands")
_HALVINGS: Expr[int] = Expr(int.bit_length, _shortening) - 1
_AUDIO: Fields = {
    **ENCODER_STYLE,
    f.width: Size("hidden_size"),
    f.layers: Size("num_blocks"),
    f.heads: Size("num_attention_heads"),
    f.head_dim: Size("head_dim", WIDTH_OVER_HEADS),
    f.ffn: Size("intermediate_size"),
    f.conv: Size("kernel_size"),
    f.gated: 1,
    mel_bins: Size("input_size"),
    _channels: Size("nemo_conv_channels"),
    _shortening: Size("time_reduction", low=2),
    _bands: Size("nemo_final_size", ceil_div(mel_bins, Expr(pow, 2, _HALVINGS))),
    _pointwise: Size("ext_pw_out_channel"),
    _separable: Size("depthwise_separable_out_channel"),
    _filters: Size("depthwise_multiplier"),
    _joined: Size("downsample_rate"),
    _distances: Size("bias_max_distance"),
    _symmetric: Flag("bias_symmetric"),
}
_LATER = (_HALVINGS - 1) * _channels
_SUBSAMPLING = as_input(
    kernels("conv1", "First convolution", 3, 3, 1, _channels, term="first_convolution"),
    when(_LATER, kernels("depthwise", "Later depthwise", 3, 3, _LATER)),
    when(_LATER, kernels("pointwise", "Later pointwise", _channels, _LATER)),
    linear("input", "Input", "tower", _channels * _bands, f.width, True, term="audio.input"),
    weights("distances", "Distance table", "tower", choose(_symmetric, 1, 2) * _distances, f.heads),
)
_CONVOLUTION = group(
    norm("norm", "Input norm"),
    linear("input", "Input", "tower", f.width, 2 * _pointwise, True, term="convolution.input"),
    weights(
        "offsets",
        "Second input bias",
        "tower",
        2 * _pointwise,
        kind="bias",
        term="convolution.input",
    ),
    kernels("depthwise", "Depthwise", f.conv, f.width * _filters, term="convolution"),
    kernels("pointwise", "Pointwise", f.width * _filters, _separable),
    linear("output", "Output", "tower", f.width, _pointwise, True, term="convolution.output"),
)
_CONFORMER = conformer_layers(FEED_FORWARD + FFN_NORM, ATTENTION + ATTENTION_NORM, _CONVOLUTION)
_FROM_SOUND = two_matrices(Elsewhere(f.width, f.audio) * Elsewhere(_joined, f.audio))


def _constraints(draft: Draft) -> Constraints:
    if draft.get("eos_token_id") == 0:
        yield Constraint(f.vocab, "it takes an end token of 0 for none, and uses its default", 3)


phi4_multimodal = phi3.derive(
    "phi4_multimodal",
    "Phi-4-multimodal",
    fields={
        f.vision: Tower("vision_config", SIGLIP_FIELDS),
        f.audio: Tower("audio_config", _AUDIO),
    },
    towers=group(
        tower(f.vision, "Vision", SIGLIP, POOLING),
        projector(
            weights("markers", "Separators", "tower", 2, IMAGE_WIDTH), two_matrices(IMAGE_WIDTH)
        ),
        tower(f.audio, "Audio", _SUBSAMPLING, _CONFORMER),
        projector(
            named("alone", _FROM_SOUND, label="For speech"),
            named("with_images", _FROM_SOUND, label="For speech with images"),
            of="audio",
            name="audio_projector",
        ),
    ),
    constraints=_constraints,
)
