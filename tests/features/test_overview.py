import json
import re
import statistics
from math import log10
from xml.etree import ElementTree

import pytest

import paramlens
from paramlens.features.overview import panel as overview
from paramlens.features.overview.overview import AXES, MEASURES, finding
from paramlens.features.overview.panel import NARROW, WIDE
from paramlens.features.overview.scatter import Scatter, labels
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.hosts.terminal.main import main
from paramlens.model.editing import edit
from paramlens.model.inventory import ROLES
from paramlens.render import svg as image
from paramlens.sources.configs import from_config
from paramlens.sources.presets import entries, preset, presets
from tests.samples import LLAMA

GPT2 = preset("gpt2")


def test_every_role_can_be_plotted_alone():
    assert all(MEASURES[role].roles == (role,) for role in ROLES)


def test_the_two_stories_are_what_the_gallery_shows():
    counts = {name: paramlens.count(name) for name in entries()}
    small = [
        (count.roles["token_embedding"] + count.roles["position_embedding"]) / count.total
        for count in counts.values()
        if count.total < 10**9
    ]
    said = str(finding(MEASURES["embeddings"], "size"))
    assert f"{statistics.median(small):.0%} in the {len(small)} models under 1 billion" in said
    assert float(re.search(r"and ([\d.]+)%", said)[1]) < 1

    late = [counts[n].roles["experts"] > 0 for n, e in entries().items() if e.released >= "2026"]
    said = str(finding(MEASURES["experts"], "date"))
    assert f"in {sum(late)} of the {len(late)} from 2026 on" in said
    assert sum(late) > len(late) / 2


def test_dots_agree_with_the_axes():
    scatter = Scatter(GPT2, MEASURES["attention"], "size")
    ticks = {text: at for at, text in (*scatter.x_ticks, *scatter.y_ticks)}
    for mark in scatter.marks:
        count = paramlens.count(mark.preset)
        decades = (mark.x - ticks["1B"]) / (ticks["10B"] - ticks["1B"])
        assert decades == pytest.approx(log10(count.total) - 9)
        assert mark.y / ticks["10%"] == pytest.approx(10 * count.roles["attention"] / count.total)
    scatter = Scatter(preset("llama-3.1-8b"), MEASURES["attention"], "date")
    years = {text: at for at, text in scatter.x_ticks}
    year = 2 * (scatter.current.x - years["2024"]) / (years["2026"] - years["2024"])
    assert year == pytest.approx(6.5 / 12)


def rectangle(label, plot, width):
    across = image.text_width(label.text, plot.font, label.chosen)
    left = label.mark.x * width + label.shift + across * (label.side - 1) / 2
    middle = label.mark.y * plot.height + label.rise
    return left, left + across, middle - 7, middle + 7


def check_labels(scatter, found):
    for plot in (NARROW, WIDE):
        placed = labels(scatter, plot, found)
        assert {label.mark.preset for label in placed if label.chosen} == {
            scatter.current.preset, found.preset
        }  # fmt: skip
        for width in (plot.widths[0], plot.widths[0] + 50, 1000 if plot is WIDE else 550):
            boxes = [rectangle(label, plot, width) for label in placed]
            for index, (left, right, low, high) in enumerate(boxes):
                assert 0 <= left < right <= width
                for other in boxes[:index]:
                    assert (
                        right <= other[0] or other[1] <= left or high <= other[2] or other[3] <= low
                    )


@pytest.mark.parametrize("by", AXES)
def test_labels_never_collide_and_the_marked_models_always_have_one(by):
    measures = list(MEASURES.values())
    for index, model in enumerate(presets().values()):
        scatter = Scatter(model, measures[index % len(measures)], by)
        at = [mark.preset for mark in scatter.marks].index(model.name)
        check_labels(scatter, scatter.marks[at - 1])


@pytest.mark.parametrize(
    "model",
    [
        edit(GPT2, {"layers": 0, "vocab": 1, "width": 1, "heads": 1, "context": 1}),
        edit(GPT2, {"layers": "10M", "vocab": "1B", "width": 999_996}),
        from_config(LLAMA),
    ],
)
@pytest.mark.parametrize("by", AXES)
def test_any_model_has_a_place(model, by):
    for key, measure in MEASURES.items():
        scatter = Scatter(model, measure, by)
        assert all(0 <= m.x <= 1 and 0 <= m.y <= 1 for m in (*scatter.marks, scatter.current))
        options, theme = Options("overview", {"share": key, "by": by}), image.THEMES["light"]
        svg = ElementTree.fromstring(
            image.standalone(overview.drawing(model, options, theme), theme)
        )
        assert "This model" in "".join(svg.itertext())
    assert ("no release date" in overview.body(model, options)) == (by == "date" and not model.name)


def test_every_dot_is_a_link_and_none_a_tab_stop():
    body = draw_panel(GPT2, Options("overview", {"find": "deepseek-r1"}))["body"]
    assert set(re.findall(r'"#model=(\S+)" data-opens tabindex="-1"', body)) == set(entries())
    # R1 has V3's shape, so one dot hides the other.
    assert re.search("Open DeepSeek-R1.*Close by.*>DeepSeek-V3<", body)


def test_bad_options_are_named():
    for key, cause in {
        "share": "is one of embeddings,",
        "by": "size, date",
        "find": "no model",
    }.items():
        assert cause in draw_panel(GPT2, Options("overview", {key: "x"}))["problem"]


def test_the_overview_in_the_terminal(capsys):
    main(["compare", "--overview", "head", "--json", "gpt2:tied=0", "phi-4"])
    rows = json.loads(capsys.readouterr().out)["models"]
    assert len(rows) == len(entries()) + 1
    assert [row["total"] for row in rows] == sorted(row["total"] for row in rows)
    assert [row["held"] for row in rows if not row["name"]] == [38_597_376]
    main(["compare", "--overview", "experts", "--by", "date", "mixtral-8x7b"])
    assert re.search(r"\n> Mixtral 8x7B +2023-12 +46.7B +96.6%  F+\n", capsys.readouterr().out)
