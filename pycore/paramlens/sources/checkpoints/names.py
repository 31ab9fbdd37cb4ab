"""What a tensor's name says: whether it is learned, its role, and its label."""

import json
import pkgutil
import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from ...model.layers import Role

_OTHER_BUFFERS = re.compile(
    r"(?:^|\.)(?:(?:attn|attention|crossattention)\.(?:masked_)?bias|(?:att|attn)\.mask"
    r"|causal_mask|attn_mask|tril|\w*inv_freq|(?:cos|sin)_cached|freqs_(?:cis|cos|sin)"
    r"|(?:att|attn|attention|sa|mha)\.(?:mask|cos|sin)|cos|sin|(?:[kv]_cache|cache_[kv])|position_ids"
    r"|\w*(?:sinusoid|sincos)\w*|(?:\w+_)?mask|alibi(?:_bias|_slopes)?"
    r"|(?:rope|rotary|cos|sin)[_.](?:cached?|table|cos|sin)|rope(?:[_.]freqs)?"
    r"|token_type_ids|relative_position_index|_float_tensor|(?:en|de)coder\.version"
    r"|(?:rope_freqs|rope_factors_(?:long|short)|attn_rot_embd|ffn_gate_tid2eid"
    r"|layer_output_scale)(?:\.weight)?)$"
)
"""What older transformers, llama.cpp and people's own GPTs store."""
_ENCODING = re.compile(r"(?:^|\.)(?:pe|pos(?:ition(?:al)?)?_?(?:enc(?:od(?:ing|er)s?)?|table))$")
"""A bare table of positions: usually fixed, but some people learn it under the same name."""
TUTORIAL_POSITIONS = 5_000
"""The length of the sinusoids in PyTorch's tutorial and The Annotated Transformer."""
_BUFFERS: dict[str, dict[str, bool]] = json.loads(pkgutil.get_data(__name__, "buffers.json") or b"")
"""By model type, and "" for any: whether a name that ends so is a buffer in transformers."""
PREDICTION = re.compile(r"(?:^|\.)(?:mtp\w*|nextn)\.")

# The first of these that any dot-separated piece of a name matches is its role.
_PIECES: tuple[tuple[Role, str], ...] = (
    (
        "tower",
        r"visual|vision_\w+|audio_(tower|model|encoder)|embed_(vision|audio)|merger|vit|resampler"
        r"|(multi_modal|mm)_projector|connector|image_newline|patch_merger",
    ),
    ("state_space", r"mamba|linear_attn|ssm(_\w+)?|shortconv|time_mix\w*"),
    (
        "other",
        r"per_layer_(input_gate|(model_)?proj(ection)?)|inp_gate|\w*_hc|hc_\w+|project_(in|out)"
        r"|embedding_hidden_mapping_in|eh_proj",
    ),
    (
        "position_embedding",
        r"wpe|embed_positions|pos(ition(al)?)?_emb\w*|relative_attention_bias|\w*attn_rel_b",
    ),
    (
        "token_embedding",
        r"wte|embed_(tokens\w*|in)|(word|tok|token|token_type|vocab)_emb\w*|token_types"
        r"|per_layer_token_embd",
    ),
    (
        "head",
        r"(lm|out|classification|shared)_head\w*|embed_out|score|\w*classifier|pooler|predictions"
        r"|vocab_\w+|qa_outputs|seq_relationship|logit_fc|cls|unembed\w*",
    ),
    ("ffn", r"shared_(experts?\w*|mlp)|\w+_shexp|cross_attn_mlp_gate"),
    ("router", r"router|ffn_gate_inp|exp_probs_b|e_score_correction_bias"),
    ("experts", r"experts|\w+_exps|switch_mlp|mlp[12]_(weight|bias)"),
    (
        "attention",
        r"(?!\w*_(layers|blocks?)$)\w*attn\w*|\w*attention|att|indexer|[qkvo]_proj|\w*wqkv",
    ),
    (
        "ffn",
        r"\w*mlp|\w*ffn\w*|ff|feed_?forward|fc[12]|densereludense|intermediate|channel_mix\w*"
        r"|(up|down|gate)_proj|fc[12]_latent_proj",
    ),
)
_GGUF_TOWERS = ("v", "a", "mm")
_PIECE = re.compile("|".join(f"(?P<r{n}>{pattern})" for n, (_, pattern) in enumerate(_PIECES)))
_NORM = re.compile(r"\w*norm(_\w+|\d)?|layernorm\w+|ln(\d|_\w+)?|\w+_ln|bn\d?|normalization")
_LEAF = re.compile(
    r"\.(_?weight\w*|trellis|s[uv]h|bias(es)?|kernel|embedding|gamma|beta|scales?|shift|[gb]|q(weight|zeros)|g_idx|scb)"
    r"(\.(\w*absmax|\w*quant_\w+(\.\w+)?))?$"
)
_ATTENTION = {
    "Query, key and value": r"(attn_|w)?qkv(_proj)?|c_attn|query_key_value",
    "Query": r"(cross_)?(attn_|w|w_|to_|c_)?q(uery)?(_proj|_lin)?",
    "Key": r"(cross_)?(attn_|w|w_|to_|c_)?k(ey)?(_proj|_lin)?",
    "Value": r"(cross_)?(attn_|w|w_|to_|c_)?v(alue)?(_proj|_lin)?",
    "Output": r"(cross_)?(attn_|w|w_|to_)?o(ut(put)?)?(_proj|_lin)?|(c_)?proj|dense",
}
_FEED_FORWARD = {
    "Gate and up": r"(ffn_)?gate_up\w*",
    "Gate": r"(ffn_)?gate(_proj|_exps|_shexp)?|w1|wi_0",
    "Up": r"(ffn_)?up(_proj|_exps|_shexp)?|w3|wi(_1)?|c_fc|fc_?(1|in)|lin1|dense_h_to_4h",
    "Down": r"(ffn_)?down(_proj\w*|_exps|_shexp)?|w2|wo|c_proj|fc_?(2|out)|lin2|dense_4h_to_h",
}
_KINDS: dict[Role, tuple[str, dict[str, str]]] = {
    "attention": ("Attention", _ATTENTION),
    "ffn": ("Feed-forward", _FEED_FORWARD),
    "experts": ("", _FEED_FORWARD),
    "state_space": ("State-space", {}),
    "router": ("Router", {}),
    "head": ("Head", {"Output": r"(lm_|out_)?head|output|embed_out", "Pooler": "pooler"}),
    "tower": ("Tower", {}),
    "other": ("Other", {}),
}


def is_buffer(name: str, endings: Mapping[str, bool]) -> bool:
    """The longest matching suffix decides. Suffixes omit layer numbers."""
    pieces = [piece for piece in name.split(".") if not piece.isdigit()]
    for length in (3, 2, 1):
        if (known := endings.get(".".join(pieces[-length:]))) is not None:
            return known
    return bool(_OTHER_BUFFERS.search(name) or _ENCODING.search(name))


def may_be_fixed(name: str) -> bool:
    """Of what we take for a parameter: whether people also give a buffer this name."""
    leaf = name.rpartition(".")[2]
    return leaf in ("pos_embedding", "positional_embedding") or bool(_ENCODING.search(name))


def may_be_learned(name: str, shape: tuple[int, ...]) -> bool:
    """Of what we take for a buffer: whether people also give a parameter this name and shape."""
    if re.search(r"(attn|attention)\.bias$", name):
        return len(shape) > 2 and shape[-3] > 1  # A mask is the same for every head.
    return bool(_ENCODING.search(name)) and TUTORIAL_POSITIONS not in shape


class Namer:
    """Some names mean one thing or another by what else the checkpoint has."""

    def __init__(self, names: Iterable[str], *model_types: str) -> None:
        text = "\n".join(names).lower()
        self._endings: dict[str, bool] = {}
        for model_type in ("", *model_types):
            self._endings |= _BUFFERS.get(model_type.replace("-", "_"), {})
        self._is_vision_only = "embeddings.cls_token" in text and not re.search(
            r"embed_tokens|word_emb|tok(en)?_emb|wte|lm_head|decoder|text|vision", text
        )
        self._has_experts = bool(re.search(r"experts\.|_exps\.|switch_mlp|moe\.input_|mlp1_", text))
        self._has_audio_encoder = "encoder.conv1." in text and "decoder." in text
        self._is_gguf = "blk." in text
        self._is_native_deepseek = ".attn.wq_a." in text
        self._mixer_is_attention = "mixer.wqkv" in text
        self._has_gated_delta_net = ".ssm_" in text and ".attn_qkv." in text and ".attn_q." in text

    def is_buffer(self, name: str) -> bool:
        if self._is_native_deepseek and name.endswith(".ffn.gate.bias"):
            return True
        return is_buffer(name, self._endings)

    def role(self, name: str) -> Role | None:
        """None if the name is not recognised."""
        path = [piece for piece in _LEAF.sub("", name.lower()).split(".") if not piece.isdigit()]
        if not path:
            return None
        rank = min(map(_rank, path))
        role = _PIECES[rank][0] if rank < len(_PIECES) else None
        if role == "tower" or self._in_tower(path, role):
            return "tower"
        if _NORM.fullmatch(path[-1]) or (path[-1] == "norms" and len(path) > 1):
            return "norm"
        return self._by_neighbours(path, role) or role or _by_position(path)

    def _in_tower(self, path: list[str], role: Role | None) -> bool:
        if self._is_vision_only:
            return role != "head"
        return (self._has_audio_encoder and "encoder" in path) or (
            self._is_gguf and path[0] in _GGUF_TOWERS
        )

    def _by_neighbours(self, path: list[str], role: Role | None) -> Role | None:
        if self._has_experts and role in ("ffn", None) and not _has(path, "shared"):
            if "gate" in path:
                return "router"
            if path[-1] in ("input_linear", "output_linear"):
                return "experts"
        if self._has_gated_delta_net and path[-1] in ("attn_qkv", "attn_gate"):
            return "state_space"
        if role is None and "mixer" in path:
            return "attention" if self._mixer_is_attention else "state_space"
        return None


@lru_cache(maxsize=4096)
def _rank(piece: str) -> int:
    match = _PIECE.fullmatch(piece)
    return int(match.lastgroup[1:]) if match and match.lastgroup else len(_PIECES)


def _has(path: Collection[str], word: str) -> bool:
    return any(word in piece for piece in path)


def _by_position(path: list[str]) -> Role | None:
    """Generic words, which give a role only at certain positions in a name."""
    if path[-1] in ("shared", "embeddings", "embedding", "embed") and len(path) <= 2:
        return "token_embedding"
    if path[-2:] == ["output", "dense"]:
        return "ffn"
    if path[-3:-1] == ["layers", "conv"] and path[-1] in ("conv", "in_proj", "out_proj"):
        return "state_space"
    return "head" if path[0] in ("output", "head", "proj_out", "fc") else None


def label(name: str, role: Role, shape: tuple[int, ...]) -> str:
    """Query matrix; Experts’ down biases"""
    pieces = name.lower().split(".")
    is_bias = pieces[-1].endswith(("bias", "beta", "shift"))
    if role == "norm":
        return "Norm, bias" if is_bias else "Norm, scale"
    if role == "position_embedding":
        return "Position table"
    if role == "token_embedding":
        return "Token-type table" if "type" in name else "Token table"
    general, specific = _KINDS[role]
    matches = (
        k for p in reversed(pieces) for k, words in specific.items() if re.fullmatch(words, p)
    )
    kind = next(matches, general)
    if role == "experts":
        return " ".join(f"Experts’ {kind.lower()} {'biases' if is_bias else 'matrices'}".split())
    return f"{kind} {'bias' if is_bias else 'matrix' if len(shape) == 2 else 'weights'}"
