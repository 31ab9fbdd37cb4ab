"""What people type or paste, and the preset that a name stands for."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paramlens import ModelError
from paramlens.sources.hub.address import Address, parse, stays_inside
from paramlens.sources.hub.preset_fallback import preset_for

SITE = "https://huggingface.co"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("hf:org/name", ("org/name",)),
        (" org/name/\n", ("org/name",)),
        ('"org/name"', ("org/name",)),
        ("hf:gpt2", ("gpt2",)),
        ("hf:gpt2/config.json", ("gpt2", "main", "", "config.json")),
        ("hf:org/name@v1.0", ("org/name", "v1.0")),
        ("hf:org/name@refs/pr/3", ("org/name", "refs/pr/3")),
        ("hf:org/name@feature/x", ("org/name", "feature/x")),
        ("hf:org/name/text_encoder", ("org/name", "main", "text_encoder/")),
        ("hf:org/name/q/a.gguf@old", ("org/name", "old", "q/", "a.gguf")),
        ("hf://models/org/name@old/q/a.gguf", ("org/name", "old", "q/", "a.gguf")),
        ("hf://org/name@v1/sub", ("org/name", "v1", "sub/")),
        ("hf://org/name@refs/pr/3/sub", ("org/name", "refs/pr/3", "sub/")),
        ("hf://org/name@feature%2Fx", ("org/name", "feature/x")),
        ("hf.co/org/name:Q4_K_M", ("org/name", "main", "", "", "Q4_K_M")),
        (f"{SITE}/org/name?library=transformers#usage", ("org/name",)),
        (f"{SITE}/org/name.git", ("org/name",)),
        (f"{SITE}/org/name/discussions/4", ("org/name",)),
        (f"{SITE}/org/name/blob/main/README.md", ("org/name",)),
        (f"{SITE}/gpt2/tree/main", ("gpt2",)),
        (f"{SITE}/org/raw/tree/main", ("org/raw",)),
        (f"{SITE}/org/name/tree/refs%2Fpr%2F3/Q8", ("org/name", "refs/pr/3", "Q8/")),
        (f"{SITE}/o/n/resolve/main/a%20b.gguf?download=true", ("o/n", "main", "", "a b.gguf")),
        (f"{SITE}/o/n?show_file_info=q%2Fa.gguf", ("o/n", "main", "q/", "a.gguf")),
        ("https://mirror.example/hub/org/name", ("org/name",)),
    ],
)
def test_an_address_is_understood(text, meant):
    assert parse(text, "https://mirror.example/hub") == Address(*meant)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hf:", "does not name a model"),
        ("hf:two words", "does not name a model"),
        (SITE, "does not name a model"),
        ("hf:org/name/../../x.json", "does not name a model"),
        ("hf:org/name@..", "does not name a model"),
        (f"{SITE}/datasets/org/name", "is not a model"),
        ("https://huggingface.co.example/org/name", "not on the Hugging Face Hub"),
    ],
)
def test_anything_else_is_refused(text, cause):
    with pytest.raises(ModelError, match=cause):
        parse(text)


@given(st.lists(st.sampled_from([SITE, "hf:", *"/@:?#.aé\\\n", "..", "%2e", "%2F", "tree"])))
def test_no_address_leads_out_of_its_repository(pieces):
    try:
        address = parse("hf.co/o/n" + "".join(pieces))
    except ModelError:
        return
    assert stays_inside(f"{address.repo}/{address.revision}/{address.folder}{address.file}")


@pytest.mark.parametrize(
    ("repo", "preset"),
    [
        ("meta-llama/Meta-Llama-3-8B-Instruct", "llama-3-8b"),
        ("meta-llama/Llama-2-7b-chat-hf", "llama-2-7b"),
        ("meta-llama/Llama-4-Scout-17B-16E-Instruct", "llama-4-scout"),
        ("google/gemma-2-2b-it", "gemma-2-2b"),
        ("mistralai/Mistral-Small-3.1-24B-Instruct-2503", "mistral-small-3.1"),
        ("meta-llama/Llama-3.2-3B", "llama-3.2-3b"),
        ("meta-llama/Llama-3.2-5B", None),
        ("microsoft/Phi-4-multimodal-instruct", None),
        ("deepseek-ai/DeepSeek-R1-Distill-Qwen-7B", None),
        ("someone/DeepSeek-R1-7B", None),
    ],
)
def test_only_a_preset_of_the_same_name_is_offered(repo, preset):
    assert preset_for(repo) == preset
