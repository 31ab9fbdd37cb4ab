"""Sizes that can be counted, but that transformers refuses to build or cannot run."""

from collections.abc import Iterator

from ...errors import Problem
from .draft import Draft
from .rotary import rotates_an_odd_head

HEADS_DIVIDE_WIDTH = (
    *("deepseek_v2", "exaone", "gemma2", "gemma3_text", "llama", "minicpm3", "muse_glimmer"),
    "olmoe",
)
"""Even where a head's size is stated."""
NEED_QUERY_LATENT = ("deepseek_v32", "deepseek_v4", "glm_moe_dsa")
RANK_GROUPS_BY_BEST_TWO = (
    *("deepseek_v3", "deepseek_v32", "glm4_moe", "glm_moe_dsa", "mimo_v2_flash", "nemotron_h"),
)


def unmet_demands(draft: Draft) -> Iterator[Problem]:
    for key, demand, fix in (*_of_any(draft), *_of_attention(draft), *_of_mixers(draft)):
        refusal = f"transformers' {draft.model.family.title} cannot use {key}={draft.values[key]}"
        yield Problem(key, f"{refusal}: {demand}.", fix)


Demand = tuple[str, str, int | None]
"""The setting, what is asked of it, and a value that would do."""


def _of_any(draft: Draft) -> Iterator[Demand]:
    v, kind, settings = draft.values, draft.text_type, draft.model.settings
    if kind == "t5" and settings.get("tied") == 0:
        yield "tied", "since version 5 it ties the head whatever the config says", 1
    if kind == "dbrx" and v["tied"]:
        yield "tied", "it never ties the head", 0
    if kind in ("roberta", "xlm-roberta"):
        padding = draft.text.get("pad_token_id", 1)
        if isinstance(padding, int) and v["context"] < padding + 2:
            yield "context", "its positions start after the padding token's", padding + 2
    if kind in NEED_QUERY_LATENT and not v["q_rank"]:
        yield "q_rank", "its indexer reads the query latent", draft.before["q_rank"]
    if _routed_layers(draft):
        least = 2 if kind in (*RANK_GROUPS_BY_BEST_TWO, "phimoe") else 1
        if v["experts"] < least:
            yield "experts", f"its router needs at least {least}", least
        elif not v["experts_per_token"]:
            yield "experts_per_token", "a token needs an expert", 1


def _routed_layers(draft: Draft) -> int:
    """Most types keep a layer's router even when there are no experts for it to choose."""
    v = draft.values
    if not draft.has("experts") or (draft.text_type == "granitemoehybrid" and not v["experts"]):
        return 0
    if draft.text_type == "nemotron_h":
        return int(v["pattern"].among(v["layers"], "moe"))
    return int(v["expert_layers" if draft.has("expert_layers") else "layers"])


def _of_attention(draft: Draft) -> Iterator[Demand]:
    v, kind = draft.values, draft.text_type
    if not draft.has("heads"):
        return
    if kind in HEADS_DIVIDE_WIDTH and v["width"] % v["heads"]:
        yield "width", f"heads={v['heads']} must divide it", _up(v["width"], v["heads"])
    if not draft.has("head_dim"):
        return
    size = v["head_dim"]
    if kind == "olmoe" and size != v["width"] // v["heads"]:
        yield "head_dim", "its norms are sized for width ÷ heads", v["width"] // v["heads"]
    if kind == "deepseek_v4" and v["heads"] * size % v["output_groups"]:
        yield "head_dim", f"heads × head_dim must split into {v['output_groups']} groups", None
    if _rotates(draft) and rotates_an_odd_head(draft):
        follows = ", which is width ÷ heads," if draft.model.follows("head_dim") else ""
        yield (
            "head_dim",
            f"a head{follows} is rotated in pairs, and {size} is odd",
            _up(size, 8),
        )
    if draft.has("kv_heads"):
        shared = v["kv_heads"] * (2 if kind == "mimo_v2_flash" and v["sliding_layers"] else 1)
        if v["heads"] % shared:
            yield "kv_heads", f"heads={v['heads']} cannot share {shared} evenly", None


def _rotates(draft: Draft) -> bool:
    """Whether the type does, as well as the model: if they differ, that is the thing to say."""
    if not draft.has("positions") or draft.text_type == "gptj":  # Its rotary_dim has been fitted.
        return False
    by_choice = draft.text_type in ("falcon", "granitemoehybrid")
    return draft.values["positions"] == "rotary" and (by_choice or not draft.changed("positions"))


def _of_mixers(draft: Draft) -> Iterator[Demand]:
    v = draft.values
    if not draft.model.inventory.roles["state_space"]:
        return
    if draft.has("mixer_key_heads") and v["ssm_heads"] % (step := v["mixer_key_heads"]):
        fix = _up(v["ssm_heads"], step)
        yield "ssm_heads", f"they must be a multiple of its {step} key heads", fix
    if not draft.has("mixer_heads"):
        return
    if draft.has("expand") and v["mixer_width"] != v["expand"] * v["width"]:
        yield "ssm_head_dim", "it must divide expand × width", None
    elif v["mixer_heads"] % (step := v["groups"]):
        demand = f"its {v['mixer_heads']} mixer heads must split into {step} groups"
        if draft.has("ssm_heads"):
            yield "ssm_heads", demand, _up(v["ssm_heads"], step)
        else:
            sizes = range(v["ssm_head_dim"], 0, -1)
            fits = (n for n in sizes if v["width"] % n == 0 and v["mixer_width"] // n % step == 0)
            yield "ssm_head_dim", demand, next(fits, None)


def _up(number: int, step: int) -> int:
    return -(-number // step) * step
