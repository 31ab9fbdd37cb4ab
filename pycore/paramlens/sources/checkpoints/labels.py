"""What to call a tensor. Names from files and from our own families get the same words."""

import re

from ...model.layers import Role

_ATTENTION = {
    "Query, key and value": r"(attn_|w)?qkv(_proj)?|c_attn|query_key_value",
    "Query": r"(cross_)?(attn_|w|w_)?q(uery)?(_proj|_lin)?",
    "Key": r"(cross_)?(attn_|w|w_)?k(ey)?(_proj|_lin)?",
    "Value": r"(cross_)?(attn_|w|w_)?v(alue)?(_proj|_lin)?",
    "Output": r"(cross_)?(attn_|w)?o(ut(put)?)?(_proj|_lin)?|c_proj|dense",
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
