"""Compare, design, export, explain and sweep say what a button does, and lead on to each other."""

import html
import re

import pytest

import paramlens
from paramlens.errors import ModelError
from paramlens.features.design.brief import read_budget
from paramlens.features.design.search import design
from paramlens.features.design.trainers import TRAINERS, brief_for
from paramlens.features.export.formats import export
from paramlens.features.export.panel import TRAINERS as OFFERED
from paramlens.features.sweep.layout import Layout
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.model.settings import SETTINGS
from paramlens.sources.links import unescaped
from paramlens.sources.pins import read_pins
from paramlens.sources.presets import preset


def panel(model, name, **options):
    drawn = draw_panel(model, Options(name, options))
    return drawn["controls"] + drawn["body"]


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


def test_a_switch_in_compare_is_named_by_what_it_would_do():
    tied = text_of(panel(preset("gpt2"), "compare"))
    assert "Untie the head +38.6M" in tied
    assert "Remove QKV bias −27.6k" in tied
    assert "Tie the head −525M" in text_of(panel(preset("llama-3-8b"), "compare"))


def test_a_budget_is_read_like_any_other_number():
    assert read_budget("150 million").limit == 150_000_000


def test_each_design_opens_a_comparison_that_starts_from_it():
    markup = panel(preset("gpt2"), "design")
    links = re.findall(r'href="#view=compare&amp;compare.models=([^"]+)"', markup)
    lineups = [read_pins(unescaped(link)).models for link in links]
    outlines = re.findall(r"(\d+) layers, ([\d,]+) wide", markup)
    firsts = [(str(m.value("layers")), f"{m.value('width'):,}") for m, *_ in lineups]
    assert firsts == outlines
    assert {len(lineup) for lineup in lineups} == {len(outlines)}
    assert "Pin" not in text_of(markup)
    assert text_of(markup).count("Compare all") == len(outlines)


@pytest.mark.parametrize("trainer", OFFERED)
@pytest.mark.parametrize("like", ["gpt2", "llama-3-8b"])
def test_every_design_for_a_trainer_exports_within_the_budget(trainer, like):
    found = design(brief_for(trainer, preset(like), {}), read_budget("150M"))
    assert len(found) >= 3
    for candidate in found:
        assert candidate.model.inventory.total <= 150_000_000
        assert candidate.model.value("vocab") == preset(like).value("vocab")
        assert export(candidate.model, trainer).filename == "my_model.py"


def test_a_trainer_refuses_a_setting_that_it_fixes():
    assert tuple(TRAINERS) == OFFERED
    with pytest.raises(ModelError, match="Weight tying is not a choice in nanoGPT"):
        paramlens.design("150M", trainer="nanogpt", tied=0)


def test_a_refused_export_is_in_plain_words_and_prices_its_fix():
    markup = panel(preset("gpt2"), "export", format="raschka")
    said = text_of(markup)
    assert "cannot express a model with a tied head" in said
    assert "Use an untied head: 124M becomes 163M" in said
    assert "design.trainer=raschka&amp;design.budget=125M" in markup


def test_nanogpt_says_what_it_prints_with_its_own_vocabulary():
    model = preset("gpt2").replace({"vocab": 128_000})
    printed = (model.replace({"vocab": 50_304}).inventory.total - 1024 * 768) / 1e6
    notes = " ".join(export(model, "nanogpt").notes)
    assert "vocab_size of 128,000" in notes
    assert f"prints {printed:.2f}M" in notes


@pytest.mark.parametrize(("number", "name"), [("355M", "gpt2-medium"), ("37B", "deepseek-v3")])
def test_a_number_of_another_model_names_the_one_tried_and_offers_those_that_fit(number, name):
    markup = panel(preset("gpt2"), "explain", number=number)
    assert f"gives {number} for GPT-2 small" in markup
    assert f'href="#model={name}"' in markup
    assert "The nearest" not in markup


def test_a_sweep_measures_both_bands_where_one_overtakes_the_other():
    layout = Layout(preset("gpt2"), SETTINGS["vocab"], counts=False)
    calipers = layout.calipers()
    assert len(calipers) == 4
    for (x, low, high), (other_x, other_low, other_high) in zip(
        calipers[::2], calipers[1::2], strict=True
    ):
        assert x == other_x
        assert high - low == pytest.approx(other_high - other_low, abs=1e-4)
