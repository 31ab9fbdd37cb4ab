"""Special tokens that fall outside the vocabulary. A stray padding id stops the model building."""

from .draft import Draft, Json


def _text(bos: int | None, eos: int | list[int], pad: int | None = None) -> Json:
    return {"bos_token_id": bos, "eos_token_id": eos, "pad_token_id": pad}


def _media(suffix: str, **ids: int) -> Json:
    return {f"{name}_token_{suffix}": number for name, number in ids.items()}


_QWEN_MEDIA = _media("id", image=151655, video=151656, vision_start=151652, vision_end=151653)
_QWEN_3_5_MEDIA = _media("id", image=248056, video=248057, vision_start=248053, vision_end=248054)
TEXT_DEFAULTS: dict[str, Json] = {
    **dict.fromkeys(("gpt2", "gpt_bigcode", "gpt_neo", "gptj", "starcoder2"), _text(50256, 50256)),
    **dict.fromkeys(("cohere", "cohere2"), _text(5, 255001, 0)),
    **dict.fromkeys(("olmo", "olmo2", "olmo3", "olmoe"), _text(None, 50279, 1)),
    **dict.fromkeys(("qwen2_vl", "qwen2_5_vl"), _text(151643, 151645)),
    **dict.fromkeys(("smollm3", "mllama"), _text(128000, 128001, 128004)),
    "bart": _text(0, 2, 1) | {"decoder_start_token_id": 2, "forced_eos_token_id": 2},
    "exaone": _text(1, 361, 0),
    "glm4": _text(None, [151329, 151336, 151338], 151329),
    "minimax_m2": _text(200034, 200020),
    "muse_glimmer": _text(200000, 200001),
    "phi3": _text(1, 32000, 32000),
    "whisper": _text(50256, 50256, 50256)
    | {"decoder_start_token_id": 50257, "begin_suppress_tokens": [220, 50256]},
}
"""transformers' defaults, for the types that have one above SMALL_IDS, or more than three."""
SMALL_IDS = 11
MEDIA_DEFAULTS: dict[str, Json] = {
    **dict.fromkeys(("qwen2_vl", "qwen2_5_vl", "qwen3_vl", "qwen3_vl_moe"), _QWEN_MEDIA),
    **dict.fromkeys(("qwen3_5", "qwen3_5_moe"), _QWEN_3_5_MEDIA),
    "gemma3": _media("index", boi=255999, eoi=256000, image=262144),
    "gemma4": _media("id", boi=255999, eoi=258882, image=258880, video=258884)
    | _media("id", boa=256000, audio=258881)
    | _media("index", eoa=258883),
    "glm4v": _media("id", image=151343, video=151344, image_start=151339, image_end=151340)
    | _media("id", video_start=151341, video_end=151342),
    "kimi_k25": _media("id", image=163605, video=163840, vision_start=163602, vision_end=163604),
    "llama4": _media("index", boi=200080, eoi=200081, image=200092),
    "llava": _media("index", image=32000),
    "mistral3": _media("index", image=10),
    "mllama": _media("index", image=128256),
    "muse_glimmer": _media("id", image=200092, video=200091),
    "qwen2_audio": _media("index", audio=151646),
}
NEED_PADDING = ("bart", "gemma4_text", "roberta", "t5", "whisper", "xlm-roberta")


def fit_token_ids(draft: Draft) -> None:
    if not draft.has("vocab"):
        return
    vocab = draft.values["vocab"]
    defaults = TEXT_DEFAULTS.get(draft.text_type, {})
    if vocab <= SMALL_IDS:
        defaults = _text(vocab, vocab, vocab) | defaults
    levels = [(draft.text, defaults)]
    # Some placeholders for images lie past the vocabulary by design, so only an edit moves them.
    if draft.changed("vocab"):
        levels.append((draft.data, MEDIA_DEFAULTS.get(draft.type, {})))
    moved: dict[int, int] = {}
    names = []
    for data, usual in levels:
        for name, value in (usual | data).items():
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
    if name.startswith(("image", "video", "audio")) and not draft.changed("vocab"):
        return False
    return name.endswith(("_token_id", "_token_index", "suppress_tokens"))


def _fitted(draft: Draft, name: str, value: object, moved: dict[int, int]) -> object:
    """Tokens that were distinct stay so, counting down from the end of the vocabulary."""
    vocab = draft.values["vocab"]
    if name == "pad_token_id" and draft.text_type not in NEED_PADDING:
        return None  # The padding row is never trained, so no real token should be given the job.
    if isinstance(value, list):
        kept = [n for n in value if type(n) is int and n < vocab]
        if kept or not name.endswith("_id"):
            return kept
        value = max(n for n in value if type(n) is int)
    return moved.setdefault(int(str(value)), max(vocab - 1 - len(moved), 0))
