"""A preset that is another with settings changed answers as that one does with those settings."""

import pytest

from paramlens.errors import Inexpressible
from paramlens.features.explain.usual import usual_counts
from paramlens.features.export.formats import export
from paramlens.model.editing import edit
from paramlens.render.notes import credit_html
from paramlens.sources.presets import entries, model_of, preset
from paramlens_site.site_presets import using_presets


def answers(model):
    counts = {way.key: way.value for way in usual_counts(model) if way.key != "unchanged"}
    try:
        return model.inventory.roles, counts, export(model, "transformers").text
    except Inexpressible:
        return model.inventory.roles, counts, None


@pytest.mark.parametrize("settings", [{"layers": 3, "vocab": 999}, {"tied": 0, "qkv_bias": 0}])
@pytest.mark.parametrize("like", ["gpt2", "llama-3-8b", "bert-base", "gemma-3-1b", "deepseek-v3"])
def test_its_counts_and_its_export(like, settings):
    known = {key: value for key, value in settings.items() if key in preset(like).settings}
    edited = edit(preset(like), known)
    own = model_of("own", entries()[like]._replace(settings=edited.changes))
    assert answers(own) == answers(edited)


def test_one_with_no_source_links_to_none():
    with using_presets({"own": entries()["gpt2"]._replace(source="")}):
        assert "href" not in credit_html(preset("own"))
