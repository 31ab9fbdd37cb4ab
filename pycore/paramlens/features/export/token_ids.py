"""Special tokens that fall outside the vocabulary. A stray padding id stops the model building."""

from ...model import fields as f
from ...model.draft import Draft


def fit_token_ids(draft: Draft) -> None:
    if not draft.has(f.vocab):
        return
    vocab = draft.values[f.vocab]
    levels = [(draft.text, draft.text_family.facts.defaults)]
    # Some placeholders for images lie past the vocabulary by design, so only an edit moves them.
    if draft.changed(f.vocab):
        levels.append((draft.data, draft.model.family.facts.defaults))
    moved: dict[int, int] = {}
    names = []
    for data, usual in levels:
        for name, value in {**usual, **data}.items():
            ids = value if isinstance(value, list) else [value]
            if _is_token_key(name, draft) and any(type(n) is int and n >= vocab for n in ids):
                data[name] = _fitted(draft, name, value, moved)
                names.append(name)
    if names:
        draft.notes.append(
            f"These fell outside the vocabulary and were changed: {', '.join(names)}. "
            "Set them to your tokenizer's."
        )


def _is_token_key(name: str, draft: Draft) -> bool:
    if name.startswith(("image", "video", "audio")) and not draft.changed(f.vocab):
        return False
    return name.endswith(("_token_id", "_token_index", "suppress_tokens"))


def _fitted(draft: Draft, name: str, value: object, moved: dict[int, int]) -> object:
    """Tokens that were distinct stay so, counting down from the end of the vocabulary."""
    vocab = draft.values[f.vocab]
    if name == "pad_token_id" and not draft.values[f.needs_padding_token]:
        return None  # The padding row is never trained, so no real token should be given the job.
    if isinstance(value, list):
        kept = [n for n in value if type(n) is int and n < vocab]
        if kept or not name.endswith("_id"):
            return kept
        value = max(n for n in value if type(n) is int)
    return moved.setdefault(int(str(value)), max(vocab - 1 - len(moved), 0))
