"""Only common families come with the engine. The others load when they are met."""

import pytest

import paramlens
from paramlens.sources.configs import from_config
from paramlens.sources.links import to_link
from paramlens_site.runtime.core_modules import core_files, starting_files

UNCOMMON = {"model_type": "llava", "text_config": {"model_type": "olmo3"}}
RENAMED = {"model_type": "my_olmo", "architectures": ["Olmo2ForCausalLM"], "hidden_size": 64}


def test_the_engine_starts_with_few_families():
    starting = [name for name in starting_files(core_files()) if "/families/" in name]
    assert "paramlens/families/recorded/llama.json" in starting
    assert len(starting) < 20


@pytest.mark.parametrize(
    ("name", "config"), [("index.html", UNCOMMON), ("paramlens.html", RENAMED)]
)
def test_another_family_is_counted_from_a_file(visitor, page, dist, name, config):
    page.goto(f"{(dist / name).as_uri()}#{to_link(from_config(config)).removeprefix('#')}")
    visitor.sees_total(paramlens.count(config).total)
