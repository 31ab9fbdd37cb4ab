"""The keys of rotary positions that depend on the size of a head."""

from ...model import fields as f
from ...model.draft import Draft, Json, section

SHARE = "partial_rotary_factor"
NON_SCALING_ROPE_KEYS = ("rope_theta", SHARE)


def rotated_size(draft: Draft, rope: Json) -> int:
    """How many of a head's numbers are rotated."""
    stated = (
        rope.get(SHARE),
        draft.text.get(SHARE),
        draft.text.get("rotary_pct"),
        draft.text_family.facts.defaults.get(SHARE),
        1,
    )
    share = next(n for n in stated if isinstance(n, int | float) and 0 <= n <= 1)
    return int(draft.values[f.head_dim] * share)


def rotates_an_odd_head(draft: Draft) -> bool:
    head = draft.values[f.head_dim]
    return head % 2 == 1 and any(rotated_size(draft, rope) == head for rope in _ropes(draft))


def _pair_up(draft: Draft, rope: Json) -> None:
    """Most types round an odd part of a head up to whole pairs. We round the others' down."""
    head, size = draft.values[f.head_dim], rotated_size(draft, rope)
    stretched = rope.get("rope_type", rope.get("type")) in ("yarn", "longrope")
    if size % 2 and size < head and (stretched or draft.values[f.rotates_whole_pairs]):
        share = (size - 1) / head
        # transformers truncates head × share, which a float can leave just short.
        share = share if int(head * share) == size - 1 else (size - 0.5) / head
        (rope if SHARE in rope else draft.text)[SHARE] = share


def fit_rotary(draft: Draft) -> None:
    if not draft.has(f.head_dim):
        return
    for own in _ropes(draft):
        _pair_up(draft, own)
    head, rope = draft.values[f.head_dim], _rope(draft)
    pairs = (rotated_size(draft, rope) + 1) // 2
    rotary_dim = draft.get("rotary_dim")
    if isinstance(rotary_dim, int) and rotary_dim > head:
        draft.put("rotary_dim", head // 2 * 2)
    factors = rope.get("long_factor")
    if isinstance(factors, list) and len(factors) != pairs:
        name = _rope_name(draft)
        kept = {key: rope[key] for key in NON_SCALING_ROPE_KEYS if key in rope}
        draft.text[name] = {"rope_type": "default", **kept}
        draft.notes.append("LongRoPE's factors were fitted to another head size, and are left out.")
    sections = rope.get("mrope_section") or draft.values[f.mrope_section] or None
    if isinstance(sections, list | tuple) and all(type(n) is int and n > 0 for n in sections):
        space = [n * pairs // sum(sections) for n in sections[1:]]
        if sum(sections) != pairs:
            rope = section(draft.text, _rope_name(draft))
            rope["mrope_section"] = [pairs - sum(space), *space]
            if "type" not in rope:
                rope.setdefault("rope_type", "default")


def _rope_name(draft: Draft) -> str:
    return "rope_scaling" if draft.text.get("rope_scaling") else "rope_parameters"


def _rope(draft: Draft) -> Json:
    rope = draft.text.get(_rope_name(draft))
    return rope if isinstance(rope, dict) else {}


def _ropes(draft: Draft) -> list[Json]:
    """Some types have one for each kind of layer."""
    rope = _rope(draft)
    return [own for own in rope.values() if isinstance(own, dict)] or [rope]
