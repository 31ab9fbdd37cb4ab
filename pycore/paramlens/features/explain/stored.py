"""What files hold, in values or in bytes. The Hub, Netron and hf-mem report it as parameters."""

from collections.abc import Iterable, Iterator
from math import prod
from typing import Any

from ...model.inventory import Tensor
from ...model.layers import Role
from ...model.model import Model
from ...model.notes import PREDICTION_LAYER_KEYS
from ...numerals import exact, times
from ...sources.checkpoints.rows import bytes_in
from .claim import Claim
from .working import Explanation, Step, from_total, of_tensors, size, with_role

SMALLEST_QUANTISED = 500_000_000
"""Smaller models are seldom packed, so packing is not offered unless the config says so."""
GROUP = 128
"""The usual side of an FP8 block, and length of a GPTQ or AWQ group."""
MXFP4_GROUP = 32
BITSANDBYTES_GROUP = 64
IN_LAYERS: tuple[Role, ...] = ("attention", "state_space", "ffn", "experts")
NOT_LEARNED = ("buffers", "scales", "packing")
HUB = "the Hub, Netron, hf-mem and others that add up a file’s tensors"
FROM_THE_CONFIG = "Worked out from the config. Open the checkpoint for its real count."
_Way = tuple[str, str, str, list[Step]]
BITS = (32, 16, 8, 4)
BY_1024 = "tools that divide by 1,024"


def stored_in_files(model: Model) -> Iterator[Explanation]:
    """What the files really hold: the checkpoint's bridge, in reverse."""
    checkpoint = model.checkpoint
    if not checkpoint or checkpoint.stored == model.inventory.total:
        return
    steps = {step.key: Step(step.label, -step.change) for step in checkpoint.bridge}
    files = "the files that we could read" if checkpoint.partial else "its files"
    yield Explanation("stored", f"Every value in {files}", HUB, from_total(model, *steps.values()))
    learned = [step for key, step in steps.items() if key not in NOT_LEARNED and step.amount]
    if (
        learned
        and sum(step.amount for step in learned) + model.inventory.total != checkpoint.stored
    ):
        who = "tools that unpack a file’s weights, and leave out buffers and scales"
        title = f"Every learned value in {files}"
        yield Explanation("stored_learned", title, who, from_total(model, *learned))


def masks(model: Model) -> Step:
    layers, context = size(model, "layers"), size(model, "context")
    count = layers * context**2 if model.family.published.stores_masks else 0
    count *= _has_files(model)
    return Step(
        "A mask in each layer, which is not learned", count, times(layers, context, context)
    )


def likely_stored(model: Model) -> Iterator[Explanation]:
    """What a checkpoint of this model would hold, when there is none to read."""
    ways = (*_prediction_layers(model), *_packed(model)) if _has_files(model) else ()
    for key, title, used_by, steps in ways:
        yield Explanation(key, title, used_by, from_total(model, *steps), FROM_THE_CONFIG)


def _prediction_layers(model: Model) -> Iterator[_Way]:
    named = (_config(model, key) for key in PREDICTION_LAYER_KEYS)
    extra = next((n for n in named if type(n) is int and 0 < n < 100), 0)
    depth, width = size(model, "layers"), size(model, "width")
    # With a pattern of their own, prediction layers are not like the model's last.
    if not (extra and depth) or _config(model, "mtp_hybrid_override_pattern"):
        return
    shallower = model.replace({"layers": depth - 1})
    layer, joint = model.inventory.total - shallower.inventory.total, (2 * width + 3) * width
    each = f"{extra} × " if extra > 1 else ""
    joining = f"({times(2, width)} + 3) × {exact(width)}"
    steps = [
        Step("Prediction layers, each like the last", extra * layer, each and each + exact(layer)),
        Step("A projection and three norms for each", extra * joint, each + joining),
    ]
    yield "prediction_layers", "With the multi-token-prediction layers", HUB, steps
    if not model.family.published.prediction_layers_copy_tables:
        return
    copies = (2 * extra, size(model, "vocab"), width)
    routers = (sum(t.count for t in with_role(model, "router")) + extra, size(model, "experts"))
    steps = [
        *steps,
        Step("Their copies of both tables", prod(copies), times(*copies)),
        Step("Routers’ balancing biases, which are buffers", prod(routers), times(*routers)),
    ]
    yield "prediction_layers_stored", "With prediction layers and their tables", HUB, steps
    if "fp8" in (model.family.published.quantised_as, _method(model)):
        blocks = _blocks(model) + extra * (_blocks(model) - _blocks(shallower))
        scales = Step(f"An FP8 scale for each block of {times(GROUP, GROUP)}", blocks)
        yield (
            "prediction_layers_fp8",
            "With prediction layers and FP8 scales",
            HUB,
            [*steps, scales],
        )


def _packed(model: Model) -> Iterator[_Way]:
    if "mxfp4" in (model.family.published.quantised_as, _method(model)):
        experts = of_tensors("", _matrices(model, "experts")).amount
        scales = _share("A scale for each group of experts’ weights", experts, MXFP4_GROUP)
        halved = _share("Experts’ weights, two to a byte", -experts, 2)
        yield "mxfp4_scales", "With quantisation scales counted", HUB, [scales]
        yield "mxfp4_packed", "MXFP4 weights counted as bytes", HUB, [halved, scales]
    elif _method(model) or model.inventory.total >= SMALLEST_QUANTISED:
        weights = of_tensors("", _matrices(model, *IN_LAYERS)).amount
        halved = _share("The layers’ matrices, two weights to a byte", -weights, 2)
        who = "a sum over parameters() after loading in 4 bits with bitsandbytes"
        yield "packed_in_bytes", "Packed 4-bit weights counted as bytes", who, [halved]
        group = _group_size(model) or BITSANDBYTES_GROUP
        scales = _share(f"A scale for every {group} of them", weights, group)
        title = "Packed 4-bit weights counted as bytes, with their scales"
        who = "tools that add up the tensors of a 4-bit file, such as bitsandbytes writes"
        yield "packed_in_bytes_with_scales", title, who, [halved, scales]
        group = _group_size(model) or GROUP
        words = [
            Step("The layers’ matrices", -weights),
            _share("The same, eight weights to a word", weights, 8),
            _share("A scale for each group", weights, group),
            _share("Zero points, eight to a word", weights, 8 * group),
        ]
        who = "tools that add up the tensors of an AWQ or GPTQ file"
        yield "packed_in_words", "Packed 4-bit weights counted as 32-bit words", who, words


def _has_files(model: Model) -> bool:
    """GPT-3 borrows GPT-2's design here, but its weights were never released."""
    return not (model.name or "").startswith("gpt3")


def _share(label: str, amount: int, parts: int) -> Step:
    return Step(label, amount // parts, f"{exact(abs(amount))} ÷ {exact(parts)}")


def _matrices(model: Model, *roles: Role) -> list[Tensor]:
    return [t for t in with_role(model, *roles) if len(t.shape) > 1 and t.name.endswith(".weight")]


def _blocks(model: Model) -> int:
    return sum(
        t.count * prod(t.shape[:-2]) * prod(-(-side // GROUP) for side in t.shape[-2:])
        for t in _matrices(model, *IN_LAYERS)
    )


def _method(model: Model) -> object:
    scheme = _config(model, "quantization_config")
    return scheme.get("quant_method") if isinstance(scheme, dict) else None


def _group_size(model: Model) -> int:
    scheme = _config(model, "quantization_config")
    group = scheme.get("group_size") if isinstance(scheme, dict) else None
    return group if type(group) is int and group > 0 else 0


def _config(model: Model, key: str) -> Any:  # noqa: ANN401 - JSON
    data = model.blueprint.data
    return data.get(key) or (data.get("text_config") or {}).get(key)


def memory_sizes(model: Model, claim: Claim) -> list[tuple[Explanation, int]]:
    return file_sizes(model, claim) + _as_printed(_at_each_precision(model), claim)


def file_sizes(model: Model, claim: Claim) -> list[tuple[Explanation, int]]:
    return _as_printed(_in_files(model), claim)


def _as_printed(ways: Iterable[Explanation], claim: Claim) -> list[tuple[Explanation, int]]:
    """Each size with the figure that it prints as.

    Tools that say MB may mean MiB, so both are tried. A MiB is never anything else.
    """
    power, found = claim.byte_power or 0, []
    prefix = ("", "k", "M", "G", "T")[power]
    for way in ways:
        if not claim.binary:
            found.append((way, way.value))
        if power:
            printed = "" if claim.binary else f" but printed as {prefix}B"
            title = f"{way.title}, in {prefix.upper()}iB{printed}"
            binary = way._replace(key=f"{way.key}_binary", title=title, used_by=BY_1024)
            found.append((binary, way.value * 1000**power // 1024**power))
    return found


def _in_files(model: Model) -> Iterator[Explanation]:
    if not (checkpoint := model.checkpoint):
        return
    files = "the files that we could read" if checkpoint.partial else "its files"
    steps = [Step("Bytes, with the headers", checkpoint.contents.size)]
    yield Explanation("file_bytes", f"The size of {files}", "the Hub, and file managers", steps)
    if tensors := bytes_in(checkpoint.rows):
        steps = [Step("Bytes, without the headers", tensors)]
        who = "total_size in a safetensors index, and llama.cpp’s log"
        yield Explanation("tensor_bytes", f"The size of the tensors in {files}", who, steps)


def _at_each_precision(model: Model) -> Iterator[Explanation]:
    total, label = model.inventory.total, model.inventory.heading("Bytes")
    for bits in BITS:
        steps = [Step(label, -(-total * bits // 8), f"{exact(total)} × {bits} ÷ 8")]
        title = f"The weights at {bits} bits each"
        yield Explanation(f"bytes_{bits}_bit", title, "estimates of memory", steps)
