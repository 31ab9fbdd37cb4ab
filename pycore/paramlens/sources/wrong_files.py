"""Recognise the files that people mistake for a config or for weights, and say what each is."""

from collections.abc import Mapping
from typing import Any

from ..model.config import refuse

WE_NEED = "We need the model's config.json."
WEIGHTS = "a checkpoint's weights"
PICKLE_MAGICS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
GGML_MAGICS = (b"lmgg", b"fmgg", b"tjgg")
LFS_POINTER = "a Git LFS pointer, which stands in for a file that was not downloaded."
LFS_ADVICE = "Run git lfs pull, or download the file itself."
SIGNATURES = {
    b"GGUF": f"a GGUF file, {WEIGHTS}",
    b"PK\x03\x04": "a zip archive, such as a PyTorch checkpoint or a Word document",
    **dict.fromkeys(PICKLE_MAGICS, f"a pickle, probably {WEIGHTS}"),
    b"\x1f\x8b": "a gzip archive",
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"{\\rtf": "rich text, not plain text",
}
# Files from the same folder, each known by keys that a model's config does not have.
SIBLING_FILES = {
    "tokenizer_config.json, which describes the tokenizer": (
        "tokenizer_class",
        "added_tokens_decoder",
        "model_max_length",
        "chat_template",
        "do_lower_case",
    ),
    "tokenizer.json, the tokenizer itself": ("pre_tokenizer", "added_tokens"),
    "special_tokens_map.json, part of the tokenizer": ("eos_token", "unk_token"),
    "model.safetensors.index.json, which lists weight files but no shapes": ("weight_map",),
    "preprocessor_config.json, which describes how inputs are prepared": (
        "image_processor_type",
        "feature_extractor_type",
        "processor_class",
    ),
    "a diffusers config, not a transformers one": ("_diffusers_version",),
    "generation_config.json, which holds sampling settings": ("_from_model_config", "do_sample"),
}


def is_safetensors(start: bytes) -> bool:
    """An 8-byte length, possibly wrong, then a JSON object. Text never starts like that."""
    if start[8:9] != b"{":
        return start[4:8] == bytes(4) and start[8:].lstrip()[:1] == b"{"
    return start[4:8] == bytes(4) or (start[9:10] == b'"' and not _could_be_text(start[:8]))


def _could_be_text(raw: bytes) -> bool:
    return all(32 <= byte < 127 or byte in b"\t\r\n" for byte in raw.removeprefix(b"\xef\xbb\xbf"))


def is_weights(start: bytes) -> bool:
    """Whether these are weights, even in a format that we refuse."""
    return start.startswith((b"GGUF", *PICKLE_MAGICS, *GGML_MAGICS)) or (
        is_safetensors(start) or _is_torch_archive(start)
    )


def _is_torch_archive(start: bytes) -> bool:
    return start.startswith(b"PK\x03\x04") and any(
        end in start[:1000] for end in (b".pkl", b".npy", b"/data/", b"/version")
    )


def instead_of_weights(start: bytes) -> str:
    """What a file is, when it should be safetensors or GGUF, and what to do."""
    text = start[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if text.startswith(b"version https://git-lfs"):
        return f"{LFS_POINTER} {LFS_ADVICE}"
    if text.startswith(b"<"):
        return "a saved web page. On the file's page, use the download link."
    if start.startswith(GGML_MAGICS):
        return "in the GGML format that came before GGUF. Convert the model again."
    if len(start) <= 8:
        return f"{'truncated to a few bytes' if start else 'empty'}. Download it again."
    if not any(start[:64]):
        return "all zeros where its header should be, as an unfinished download is."
    kinds = (kind for signature, kind in SIGNATURES.items() if start.startswith(signature))
    kind = next(kinds, "text" if _could_be_text(start[:200]) else "damaged, or in another format")
    return f"{kind}: it has no safetensors, GGUF or PyTorch header."


def check_bytes(raw: bytes) -> None:
    if is_safetensors(raw):
        refuse(f"This is a safetensors file, {WEIGHTS}. {WE_NEED}")
    for signature, kind in SIGNATURES.items():
        if raw.startswith(signature):
            refuse(f"This is {kind}. {WE_NEED}")


def check_text(text: str) -> None:
    start = text[:2000].strip().lower()
    if not text.strip():
        refuse(f"This is empty. {WE_NEED}")
    if start.startswith("version https://git-lfs"):
        refuse(f"This is {LFS_POINTER} {WE_NEED} {LFS_ADVICE}")
    if start.startswith("<") or "<html" in start.partition("{")[0]:
        refuse(f"This is a saved web page. {WE_NEED} On its page, use the raw or download link.")
    if start.startswith(("http://", "https://")) and "{" not in start:
        refuse(f"This is a web address. {WE_NEED} Download it, or paste the text that is in it.")


def check_keys(data: Mapping[str, Any]) -> None:
    if "model_type" in data or "peft_type" in data or "base_model_name_or_path" in data:
        return
    is_model = any(key in data for key in ("architectures", "hidden_size", "vocab_size"))
    for kind, keys in SIBLING_FILES.items():
        if any(key in data for key in keys) and not is_model:
            refuse(f"This is {kind}. {WE_NEED}")
    if not is_model and "eos_token_id" in data:
        refuse(f"This looks like generation_config.json, which holds sampling settings. {WE_NEED}")
