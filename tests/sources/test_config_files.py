"""Files as people save them, and the files that they mistake for a config."""

import json
import re
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

import paramlens
from paramlens.sources.config_text import LARGEST_BYTES, parse_config
from tests.samples import LLAMA, LLAMA_TEXT, LLAMA_TOTAL


def with_line(line):
    return LLAMA_TEXT.replace("{\n", "{\n" + line + "\n", 1)


AS_SAVED = {
    **{
        encoding: LLAMA_TEXT.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    "windows-1252": with_line('"_name_or_path": "C:/Users/Zoë",').encode("cp1252"),
    "crlf": LLAMA_TEXT.replace("\n", "\r\n"),
    "comments": "// {mine}\n" + with_line('/* "hidden_size": 1, } */ # it\'s "odd"') + " // end {",
    "a comment's marks in a string": with_line('"url": "https://x/#y /* ,}", // real'),
    "trailing commas": LLAMA_TEXT.replace('LM"\n', 'LM",\n').replace("null", "null, // last"),
    "infinity": with_line('"time_step_limit": [0.0, Infinity, -Infinity, NaN],'),
    "numbers in quotes": re.sub(r": (\d+|false)", r': "\1"', LLAMA_TEXT),
    "numbers as floats": re.sub(r": (\d+)", r": \1.0", LLAMA_TEXT),
    "a fence": f"Here it is:\n\n```json\n{LLAMA_TEXT}\n```\n",
    "as Python prints a config": f">>> model.config\nLlamaConfig {LLAMA_TEXT}\n",
    "as Python prints a dict": repr(LLAMA),
    "curly quotes": re.sub(r'"(\w+)"', r"“\1”", LLAMA_TEXT),
    "no-break spaces": LLAMA_TEXT.replace(" ", "\u00a0"),
}


@pytest.fixture
def count_file(tmp_path):
    def count(content):
        path = tmp_path / "config.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return paramlens.count(path)

    return count


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_file_as_people_save_it_gives_the_clean_files_result(count_file, form):
    assert count_file(AS_SAVED[form]).as_dict() == paramlens.count(LLAMA).as_dict()


def test_a_folder_is_read_by_its_config(tmp_path):
    with pytest.raises(paramlens.ModelError, match="no such file"):
        paramlens.count(str(tmp_path))
    (tmp_path / "config.json").write_text(LLAMA_TEXT)
    assert paramlens.count(str(tmp_path)).total == LLAMA_TOTAL


WRONG_FILES = {
    "Git LFS pointer": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 654\n",
    "saved web page": f"<!doctype html><html><body><pre>{LLAMA_TEXT}</pre>",
    "tokenizer_config.json": '{"tokenizer_class": "X", "model_max_length": 8}',
    "generation_config.json": '{"bos_token_id": 1, "eos_token_id": 2}',
    'its base model, "meta/x"': '{"peft_type": "LORA", "base_model_name_or_path": "meta/x"}',
    "safetensors file": struct.pack("<Q", 9) + b'{"a": {}}',
    "GGUF": b"GGUF\3\0\0\0",
    "empty": " \n",
    "not an object": "[1, 2]",
    "no JSON object": "hidden_size = 4096",
    "over 4 MB": " " * (LARGEST_BYTES + 1),
}


@pytest.mark.parametrize("kind", WRONG_FILES)
def test_a_wrong_file_is_told_what_it_is_and_what_we_need(count_file, kind):
    with pytest.raises(paramlens.ModelError, match=re.escape(kind)) as refusal:
        count_file(WRONG_FILES[kind])
    assert re.search(r"We need the (model's )?config\.json", str(refusal.value))


BROKEN = {
    "32 levels": '{"a":' * 100_000 + "1" + "}" * 100_000,
    "nested more": "[" * 1_000_000,
    "cut short": LLAMA_TEXT[:-20],
    "line 8": LLAMA_TEXT.replace("8192,", "8192"),
    "more follows": LLAMA_TEXT + LLAMA_TEXT,
    "hidden_size must be a whole number": LLAMA_TEXT.replace("4096", "9" * 5000),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_broken_json_is_refused_with_its_cause(count_file, cause):
    with pytest.raises(paramlens.ModelError, match=cause):
        count_file(BROKEN[cause])


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
)


@given(JSON)
def test_repair_never_changes_what_strict_json_says(value):
    data = {"model_type": "x", "value": value}
    assert parse_config(f"```\n{json.dumps(data, ensure_ascii=False)}\n```".encode()) == data


@given(st.binary(max_size=40) | st.text("{}[]\"',:/*#\\\n a1", max_size=30).map(str.encode))
def test_any_bytes_are_read_or_refused(raw):
    try:
        assert isinstance(parse_config(raw), dict)
    except paramlens.ModelError as error:
        message = str(error)
    else:
        return
    assert message.isprintable()
