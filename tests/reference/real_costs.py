"""The reference for costs: a small model runs in torch, and its cache and FLOPs are measured."""

import warnings
from collections import Counter

from paramlens.model.inventory import ROLES

from . import meta_model
from .record import RECORDED, write_lines
from .small_configs import CONTEXT, masked_configs, small_configs

RECORDINGS = RECORDED.with_name("recorded_costs")
BATCH = 2
SHORTER = 5


def measure(data):
    """Cached bytes in float32; and one token's FLOPs on weights, by role, and on scores."""
    import torch

    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        model = _build(data)
        long = _flops(model, _inputs(model, CONTEXT))
        short = _flops(model, _inputs(model, CONTEXT - SHORTER))
        # The difference leaves out what runs once for a text or a sound, and convolutions' padding.
        roles = {role: (n - short[role]) / (BATCH * SHORTER) for role, n in long.items()}
        roles = {r: n for r, n in sorted(roles.items()) if n and r in ROLES}

        inputs = _inputs(model, CONTEXT - 1, source=CONTEXT)
        output = _run(model, inputs)
        cache = _cache_in(output)
        if cache is None:
            scores = (long["scores"] + long["encoder"]) / (BATCH * CONTEXT)
            return {"cache": 0, "windows": 0, "matrices": roles, "scores": scores}
        step = _inputs(model, 1, source=CONTEXT) | {_cache_keyword(output): cache}
        last = _flops(model, step)
        scores = last["scores"] / BATCH + long["encoder"] / (BATCH * CONTEXT)
        return {**_cached_bytes(cache), "matrices": roles, "scores": scores}


def half_precision_cache(data):
    """Cached bytes in bfloat16, where some states stay in float32."""
    import torch

    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        model = _build(data).to(torch.bfloat16)
        return _cached_bytes(_cache_in(model(**_inputs(model, CONTEXT))))["cache"]


def entries_seen(data):
    """How many entries the last token gives any weight to, in all layers together.

    Where transformers limits attention with a mask alone, the FLOPs do not show it.
    """
    import torch

    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        model = _build(data)
        weights = model(**_inputs(model, CONTEXT), output_attentions=True).attentions
    return sum(int(layer[0, 0, -1].count_nonzero()) for layer in weights)


def cached_windows(data):
    """How many layers of transformers' cache have each window. No model is built."""
    from transformers import DynamicCache

    layers = DynamicCache(config=meta_model.load_config(data)).layers
    return Counter(layer.sliding_window for layer in layers if getattr(layer, "is_sliding", False))


def _build(data):
    import torch

    torch.manual_seed(0)
    torch.set_num_threads(1)
    config = meta_model.load_config(data)
    config._attn_implementation = config._experts_implementation = "eager"
    model = (meta_model._named_class(data) or meta_model._default_class(config))(config)
    for name, tensor in model.named_parameters():
        # This makes torch run Mamba's step matrix as a plain product, apart from the scan's.
        tensor.requires_grad_(name.endswith("dt_proj.weight"))
    return getattr(model, "thinker", model).eval()  # The whole of an omni model only generates.


def _inputs(model, length, source=None):
    import torch

    def tokens(count):
        return torch.randint(3, 40, (BATCH, count))

    config = model.config
    if type(model).__name__.endswith("EncoderModel"):
        return {"input_ids": tokens(length)}
    if type(model).__name__.endswith("ForCausalLM") or not config.is_encoder_decoder:
        return {"input_ids": tokens(length), "use_cache": True}
    if config.model_type == "whisper":
        sound = torch.randn(BATCH, config.num_mel_bins, 2 * config.max_source_positions)
        return {"input_features": sound, "decoder_input_ids": tokens(length), "use_cache": True}
    written = tokens(length)
    return {"input_ids": tokens(source or length), "decoder_input_ids": written, "use_cache": True}


def _run(model, inputs):
    if model.config.model_type != "recurrent_gemma":
        return model(**inputs)
    # It returns no cache, and keeps its recurrences' states in their modules.
    from transformers import DynamicCache

    cache = DynamicCache(config=model.config)
    model(**inputs, cache=cache)
    names = ("conv1d_state", "recurrent_states")
    cache.linear_cache = [getattr(m, name, None) for m in model.modules() for name in names]
    return {"cache": cache}


def _cache_keyword(output):
    names = ("cache", "past_key_values", "cache_params", "state")
    return next((name for name in names if name in output), None)


def _cache_in(output):
    return output.get(_cache_keyword(output))


def _flops(model, inputs):
    """Each module's own FLOPs, without its children's, added up by role."""
    from torch.utils.flop_counter import FlopCounterMode

    found, running = Counter(), []
    modules = {name: type(m).__name__ for name, m in model.named_modules(remove_duplicate=False)}
    counter = FlopCounterMode(display=False)
    seen = Counter()

    def settle():
        for operation, flops in counter.flop_counts["Global"].items():
            if running and flops > seen[operation]:
                role = _role(running[-1], str(operation), modules, model)
                found[role or "left out"] += flops - seen[operation]
            seen[operation] = flops

    def enter(name):
        settle()
        running.append(name)

    def leave(*_):
        settle()
        running.pop()

    hooks = []
    for name, module in model.named_modules():
        hooks.append(module.register_forward_pre_hook(lambda *_, name=name: enter(name)))
        hooks.append(module.register_forward_hook(leave))
    with counter:
        model(**inputs)
    for hook in hooks:
        hook.remove()
    return found


def _role(name, operation, modules, model):
    """None for what we leave out: rotary angles, a mixer's scan, the mixing of streams."""
    kind, batched = modules[name], "bmm" in operation
    if "Rotary" in kind or kind == "xLSTMBackend":
        return None
    if batched and kind.endswith((*meta_model.MIXERS, "DecoderLayer")):
        return None
    if batched and kind.endswith(("AttentionResidual", "AltUp", "TextLinearAttention")):
        return None
    role = meta_model._role(f"{name}.weight", modules)
    if role == "tower":
        return None
    if batched and kind.endswith(("Attention", "Indexer", "IndexerScorer")):
        in_encoder = model.config.is_encoder_decoder and "encoder" in name.split(".")
        return "encoder" if in_encoder else "scores"
    return role


def _cached_bytes(cache):
    """`windows` is the bytes of one token in each layer that has dropped its oldest."""
    if not hasattr(cache, "layers") and not hasattr(cache, "cross_attention_cache"):
        # RWKV's is a list of tensors, and xLSTM's has a few for each layer.
        states = [cache] if isinstance(cache, list) else cache.rnn_state.values()
        return {"cache": sum(tensor.nbytes for held in states for tensor in held), "windows": 0}
    both = hasattr(cache, "cross_attention_cache")
    halves = [cache.self_attention_cache, cache.cross_attention_cache] if both else [cache]
    total = sum(getattr(t, "nbytes", 0) for t in getattr(cache, "linear_cache", ()))  # MiniMax's.
    windows = 0
    for layer in (layer for half in halves for layer in half.layers):
        held = [getattr(layer, name, None) for name in ("keys", "values")]
        held = [tensor for tensor in held if tensor is not None and tensor.numel()]
        if len(held) == 2 and held[0].equal(held[1]):
            held.pop()  # DeepSeek-V4's keys are its values, and transformers stores them twice.
        if held and getattr(layer, "is_sliding", False) and held[0].shape[-2] < CONTEXT:
            windows += sum(tensor.nbytes // tensor.shape[-2] for tensor in held)
        for name in ("conv_states", "recurrent_states", "compressed_states", "compression_tails"):
            held += [t for t in getattr(layer, name, {}).values() if t is not None]
        total += sum(tensor.nbytes for tensor in held)
    return {"cache": total, "windows": windows}


def record(model_type):
    def own(configs):
        return [(name, c) for name, c in configs.items() if name.split()[0] == model_type]

    rows = [{"case": name, **measure(config)} for name, config in own(small_configs())]
    rows += [{"case": name, "seen": entries_seen(c)} for name, c in own(masked_configs())]
    if rows:
        write_lines(RECORDINGS / f"{model_type}.jsonl", rows)
