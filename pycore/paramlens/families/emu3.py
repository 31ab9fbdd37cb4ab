"""Emu3: Llama, and an autoencoder that turns images into tokens and tokens into images."""

from collections.abc import Iterator

from ..model import fields as f
from ..model.blocks.compose import as_tower, group, linear, named, norm, weights, when
from ..model.blocks.towers import MULTIMODAL, kernels, stage_sizes
from ..model.config import Config
from ..model.draft import Draft
from ..model.family import Family
from ..model.layers import Block
from ..model.readers import Flag
from ._decoders import decoder
from ._tying import TIED_AT_TOP


def _norm(name: str, label: str, width: int, codes: int = 0) -> Block:
    """The decoder's norms also take a scale and a shift from the code at each place."""
    modulation = kernels(f"{name}.modulation", f"{label} modulation", codes, 2 * width)
    return group(norm(name, label, width, "layer"), when(codes, modulation))


def _residual(inputs: int, width: int, codes: int = 0, window: tuple[int, ...] = (3, 3)) -> Block:
    return group(
        _norm("norm1", "First norm", inputs, codes),
        kernels("first", "First", *window, inputs, width),
        _norm("norm2", "Second norm", width, codes),
        kernels("second", "Second", *window, width, width),
        when(inputs != width, kernels("shortcut", "Shortcut", inputs, width)),
    )


def _attention(config: Config, normed: int, codes: int) -> Block:
    width = config.size("hidden_size")
    return group(
        _norm("attention.norm", "Before attention", normed, codes),
        linear("attention.qkv", "Query, key and value", "tower", width, 3 * width, bias=True),
        linear("attention.output", "Output", "tower", width, width, bias=True),
    )


def _levels(
    config: Config, widths: list[tuple[int, int]], inputs: int, codes: int
) -> Iterator[Block]:
    """Each level, by its index, works at one resolution. The decoder's have a block more."""
    attending = config.sizes("attn_resolutions")
    attending = config.default("attn_resolutions") if attending is None else attending
    for level, width in widths:
        for n in range(config.size("num_res_blocks", high=8) + bool(codes)):
            block = _residual(inputs, width, codes) + when(
                level in attending, _attention(config, width, codes)
            )
            yield named(f"level{level}.block{n}", block, label=f"Level {level + 1}, block {n + 1}")
            inputs = width
        if level != widths[-1][0]:
            yield kernels(
                f"level{level}.resampling", f"Level {level + 1} resampling", 3, 3, width, width
            )


def _middle(config: Config, width: int, codes: int) -> Block:
    first = _residual(width, width, codes) + _attention(config, width, codes)
    return group(
        named("middle1", first, label="First middle block"),
        named("middle2", _residual(width, width, codes), label="Second middle block"),
    )


def _in_time(config: Config, width: int, frames: int) -> Iterator[Block]:
    if halvings := config.size("temporal_downsample_factor").bit_length() - 1:
        yield kernels("time", "Time resampling", frames, 3, 3, width, halvings * width)
    for n in range(config.size("num_res_blocks")):
        yield named(
            f"time{n}", _residual(width, width, window=(3, 3, 3)), label=f"Time block {n + 1}"
        )


def _autoencoder(config: Config) -> Block:
    base, latent, codes = map(config.size, ("base_channels", "latent_channels", "embed_dim"))
    widths = list(enumerate(base * n for n in stage_sizes(config, "channel_multiplier")))
    first, last = widths[0][1], widths[-1][1]
    encoded = 2 * latent if config.flag("double_latent") else latent
    encoder = group(
        kernels("input", "Input", 3, 3, config.size("in_channels"), base),
        *_levels(config, widths, base, 0),
        _middle(config, last, 0),
        _norm("final_norm", "Final", last),
        kernels("output", "Output", 3, 3, last, encoded),
        *_in_time(config, encoded, 4),
        kernels("to_codes", "Code", 3, latent, codes),
    )
    decoder = group(
        kernels("from_codes", "Code", 3, codes, latent),
        *_in_time(config, latent, 3),
        kernels("input", "Input", 3, 3, latent, last),
        _middle(config, last, codes),
        *_levels(config, widths[::-1], last, codes),
        _norm("final_norm", "Final", first, codes),
        kernels("output", "Output", 3, 3, first, config.size("out_channels")),
    )
    return group(
        named("encoder", encoder, label="Image encoder"),
        weights("codebook", "Codebook", "tower", config.size("codebook_size"), codes),
        named("decoder", decoder, label="Image decoder"),
    )


def _adapt(family: Family, config: Config) -> Family:
    towers = as_tower("vision", named("vision", _autoencoder(config.section("vq_config"))))
    return family.changed(towers=towers)


def _write(draft: Draft) -> None:
    """transformers will not build it without a map of the image tokens, even an empty one."""
    draft.data["vocabulary_map"] = draft.data.get("vocabulary_map") or {}


# Its config class has these switches, though it does not declare them.
_BIASES = {
    **dict.fromkeys((f.qkv_bias, f.output_bias), Flag("attention_bias", False)),
    f.ffn_bias: Flag("mlp_bias", False),
}

emu3 = MULTIMODAL.derive(
    "emu3",
    "Emu3",
    text=decoder.derive("emu3_text_model", "Emu3", fields={**_BIASES, f.needs_padding_token: 1}),
    fields=TIED_AT_TOP,
    adapt=_adapt,
    write=_write,
)
