"""Sizes that can be counted, but that transformers refuses to build or cannot run."""

from collections.abc import Iterator

from ...errors import Problem
from ...model import fields as f
from ...model.blocks.compose import count_layers
from ...model.draft import Constraint, Constraints, Draft, round_up
from ...model.readers import Read
from .rotary import rotates_an_odd_head


def unmet_constraints(draft: Draft) -> Iterator[Problem]:
    checks = (draft.text_family.constraints, _of_experts, _of_attention, _of_mixers)
    target = f"transformers' {draft.model.family.title}"
    for setting, reason, fix in (unmet for check in checks if check for unmet in check(draft)):
        refusal = f"{target} cannot use {setting}={draft.values[setting]}: {reason}."
        yield Problem(setting.name, refusal, fix)


def _of_experts(draft: Draft) -> Constraints:
    """Most types keep a layer's router even when there are no experts for it to choose."""
    v = draft.values
    if not (draft.has(f.experts) and count_layers(v[f.layers], v[f.expert_layers])):
        return
    if v[f.experts] < (least := v[f.fewest_experts]):
        yield Constraint(f.experts, f"its router needs at least {least}", least)
    elif v[f.experts] and not v[f.experts_per_token]:
        yield Constraint(f.experts_per_token, "a token needs an expert", 1)


def _of_attention(draft: Draft) -> Constraints:
    v = draft.values
    if not draft.has(f.heads):
        return
    heads = v[f.heads]
    if v[f.heads_divide_width] and v[f.width] % heads:
        yield Constraint(f.width, f"heads={heads} must divide it", round_up(v[f.width], heads))
    if not draft.has(f.head_dim):
        return
    if _rotates(draft) and rotates_an_odd_head(draft):
        follows = ", which is width ÷ heads," if draft.model.follows(f.head_dim.name) else ""
        reason = f"a head{follows} is rotated in pairs, and {v[f.head_dim]} is odd"
        yield Constraint(f.head_dim, reason, round_up(v[f.head_dim], 8))
    if draft.has(f.kv_heads) and heads % (shared := v[f.kv_heads] * v[f.kv_heads_factor]):
        yield Constraint(f.kv_heads, f"heads={heads} cannot share {shared} evenly")


def _rotates(draft: Draft) -> bool:
    """Whether the type does, as well as the model: if they differ, that is the thing to say."""
    if not draft.has(f.positions) or "rotary_dim" in draft.text_family.facts.defaults:
        return False  # A rotary_dim has been fitted.
    by_choice = isinstance(draft.reader(f.positions), Read)
    return draft.values[f.positions] == "rotary" and (by_choice or not draft.changed(f.positions))


def _of_mixers(draft: Draft) -> Constraints:
    v = draft.values
    if not draft.model.inventory.roles["state_space"]:
        return
    if draft.has(f.mixer_key_heads) and v[f.ssm_heads] % (step := v[f.mixer_key_heads]):
        reason = f"they must be a multiple of its {step} key heads"
        yield Constraint(f.ssm_heads, reason, round_up(v[f.ssm_heads], step))
    if not draft.has(f.mixer_heads):
        return
    if draft.has(f.expand) and v[f.mixer_width] != v[f.expand] * v[f.width]:
        yield Constraint(f.ssm_head_dim, "it must divide expand × width")
    elif v[f.mixer_heads] % (step := v[f.mixer_groups]):
        reason = f"its {v[f.mixer_heads]} mixer heads must split into {step} groups"
        if draft.has(f.ssm_heads):
            yield Constraint(f.ssm_heads, reason, round_up(v[f.ssm_heads], step))
        else:
            sizes = range(v[f.ssm_head_dim], 0, -1)
            fits = (n for n in sizes if v[f.width] % n == 0 and v[f.mixer_width] // n % step == 0)
            yield Constraint(f.ssm_head_dim, reason, next(fits, None))
