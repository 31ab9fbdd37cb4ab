"""Inkling has no encoders: matrices fold an image's pixels together, and sound is looked up."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from math import log
from operator import mul

from ..model import fields as f
from ..model.blocks.compose import as_tower, group, linear, named, norm, tower, weights
from ..model.blocks.heads import NO_HEAD
from ..model.blocks.towers import MULTIMODAL, TEXT_WIDTH
from ..model.config import Config
from ..model.draft import round_up
from ..model.expressions import Amount, Field
from ..model.family import Family
from ..model.layers import Block
from ..model.readers import Fields, Size, Tower
from .inkling_text import inkling_text

_mel_bins, _levels = Field[int]("mel_bins"), Field[int]("mel_levels")
_LARGEST = 1024


def _growing_to(number: int) -> list[int]:
    """The running products of its prime factors, largest first."""
    factors: list[int] = []
    for prime in range(2, number + 1):
        while number % prime == 0:
            factors.insert(0, prime)
            number //= prime
    return list(accumulate(factors, mul))


def _folds(config: Config) -> Iterator[Block]:
    """Each layer stops at the number of pixels that is nearest to an even pace."""
    patch = config.size("patch_size", low=2, high=_LARGEST)
    depth = config.size("num_hidden_layers", high=64)
    frames = config.size("temporal_patch_size", high=_LARGEST)
    channels = config.size("num_channels")
    # The pixels that have been folded together, and the numbers that stand for them.
    stops = [(1, channels)]
    stops += [(side**2, round_up(side**2 * channels, 64)) for side in _growing_to(patch)]
    stops += [(patch**2 * n, 64 * patch**2 * n * channels) for n in _growing_to(frames)]
    pace, chosen = log(patch**2 * frames * channels) / depth, []
    for layer in range(depth + 1):
        near, next_nearest, *_ = sorted((abs(layer * pace - log(stop[0])), stop) for stop in stops)
        is_taken = depth < len(stops) and near[1] in chosen
        if is_taken or next_nearest[0] - near[0] < 1e-4:
            name = config.find("num_hidden_layers") or "num_hidden_layers"
            config.reject(name, "must give each layer one best share of the patch to fold")
        chosen.append(near[1])
    for layer, (start, end) in enumerate(pairwise([*chosen[:-1], stops[-1]]), 1):
        outputs: Amount = end[1] if layer < depth else f.width
        inputs = start[1] * (end[0] // start[0])
        yield named(
            f"fold{layer}",
            linear("merge", "Merging", "tower", inputs, outputs),
            norm("norm", "Norm", outputs, "rms"),
            label=f"Fold {layer}",
        )


def _adapt(family: Family, config: Config) -> Family:
    folds = named("vision", *_folds(config.section("vision_config")), label="Vision")
    return family.changed(towers=group(as_tower("vision", folds), family.towers))


_AUDIO_FIELDS: Fields = {
    f.width: TEXT_WIDTH,
    _mel_bins: Size("n_mel_bins"),
    _levels: Size("mel_vocab_size"),
}
_AUDIO = group(
    weights("levels", "Loudness table", "tower", _mel_bins * _levels, f.width, term="mel_levels"),
    norm("norm", "Final", kind="rms"),
)

inkling_mm_model = MULTIMODAL.derive(
    "inkling_mm_model",
    "Inkling",
    text=inkling_text,
    fields={f.audio: Tower("audio_config", _AUDIO_FIELDS)},
    towers=tower(f.audio, "Audio", _AUDIO),
    heads={"ForConditionalGeneration": inkling_text.heads["ForCausalLM"], "Model": NO_HEAD},
    adapt=_adapt,
)
