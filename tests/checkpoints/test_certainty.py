"""A count that is not exact carries its mark into every output.

The outputs come from the registries of commands, formats, views and forms, so a new one is walked.
"""

import csv
import html
import io
import json
import re

import pytest

import paramlens
from paramlens.errors import ModelError
from paramlens.features.export.formats import FORMATS
from paramlens.hosts.page.images import WITH_AN_IMAGE, social_svg
from paramlens.hosts.page.link import VIEWS, Link
from paramlens.hosts.page.panels import PANELS, Options, draw_panel
from paramlens.hosts.page.share import share
from paramlens.hosts.page.view import complete_view
from paramlens.hosts.terminal.main import COMMANDS, main
from paramlens.model.inventory import Inventory, Tensor
from paramlens.numerals import exact, in_words, short
from paramlens.sources.links import to_params
from paramlens.sources.locate import load
from paramlens_site.figures.content import content_html
from paramlens_site.figures.numbers import FORMS, number

from .files import CONFIG, TOTAL, WIDTH, llama, write_safetensors, write_shards
from .test_packing import SCHEMES

KINDS = ("partial", "at least", "inferred")
TAKE_NO_CHECKPOINT = {"models", "types", "new", "serve", "build"}
SHOW_NO_FIGURE_OF_IT = {"sweep", "design", "export"}
"""Panels that, with no config and no option, only say so or offer a preset."""
SHOWS_NO_MODEL = "row"
"""The lesson's row of GPT-2's table, which is the same whatever the model."""
BUFFER = {"model.rotary_emb.inv_freq": ("F32", 20_000)}
"""It keeps the stored values, which are exact, apart from the total."""


def checkpoint(kind, folder):
    if kind == "partial":
        write_shards(folder, BUFFER | llama(layers=4))[-1].unlink()
    elif kind == "at least":
        packed = {"model.layers.0.mlp.mystery_proj.qweight": ("I32", 37, 101)}
        write_safetensors(folder / "model.safetensors", BUFFER | llama() | packed)
    else:
        tensors = next(tensors for name, (tensors, _) in SCHEMES.items() if "mlx" in name)
        write_safetensors(folder / "model.safetensors", BUFFER | tensors)
    return folder


def run(capsys, *words):
    """What a command prints, or None if it refuses."""
    status = main(list(map(str, words)))
    printed = capsys.readouterr().out
    return None if status else printed


def as_lines(markup):
    """What a reader sees or hears: a line for each row, paragraph and label."""
    labels = re.findall(r'(?:aria-label|title)="([^"]*)"', markup)
    blocks = re.sub(r"</(tr|p|li|h\d|div|text|title|desc|button)>", "\n", markup)
    return html.unescape("\n".join([re.sub(r"<[^>]+>", " ", blocks), *labels]))


def printed_outputs(folder, capsys):
    image, total = folder.parent / "figure.svg", paramlens.count(folder).total
    arguments = {
        "count": [[folder], [folder, "--tensors"]],
        "compare": [
            [folder, "gpt2"],
            ["gpt2", folder],
            [folder, folder],
            ["gpt2", "gpt2-xl", folder],
            [folder, "--overview", "attention"],
        ],
        "sweep": [[folder, "vocab"]],
        "explain": [[folder, n] for n in (total, short(total), total + 20_000, "77B", "2.5 MB")],
        "design": [["--budget", "1M", "--like", folder]],
        "costs": [[folder]],
        "link": [],  # It prints no figure.
        "embed": [],  # Nor does this. Its figure is an article's, which page_outputs walks.
        "export": [[folder, "--format", name] for name in FORMATS],
        "figure": [[folder, "--out", image, "--view", view] for view in WITH_AN_IMAGE],
    }
    for command in COMMANDS.keys() - TAKE_NO_CHECKPOINT:
        for words in arguments[command]:
            name = " ".join(map(str, [command, *words]))
            text = run(capsys, command, *words)
            if command != "export":
                yield f"{name} --json", run(capsys, command, *words, "--json")
            yield name, text
            if command == "figure" and text:
                yield f"{name}: the image", as_lines(image.read_text(encoding="utf-8"))


def page_outputs(model):
    params, slots = to_params(model), complete_view(model)["slots"]
    for name in ("headline", "total", "bar", "table", "conventions"):
        yield f"slot {name}", as_lines(slots[name])
    yield "all slots", as_lines("\n".join(slots.values()))
    yield "social card", as_lines(social_svg(model))
    for name in set(PANELS) - SHOW_NO_FIGURE_OF_IT:
        for narrow in (False, True):
            yield f"panel {name}", as_lines(draw_panel(model, Options.of(name, {}, narrow))["body"])
    asked = [
        *({"view": view} for view in VIEWS if view != SHOWS_NO_MODEL),
        *({"view": "export", "export.format": name} for name in FORMATS),
        {"view": "explain", "explain.number": str(model.inventory.total)},
        {"view": "picture", "picture.focus": "layers"},
    ]
    for link in asked:
        try:
            drawn = content_html(Link.of(params | link))
        except ModelError:
            drawn = None
        yield f"live {link}", drawn and as_lines(drawn)
        shared = share(params | link)
        if "svg" not in shared and not VIEWS[link["view"]].has_image:
            continue  # It has none for any model, so this is no refusal.
        yield f"shared image {link}", shared.get("svg") and as_lines(shared["svg"])
        yield f"shared words {link}", shared.get("alt") and f"{shared['title']}\n{shared['alt']}"


def inline(folder, question):
    return number(f"it | {question}", {"it": to_params(load(folder))}, folder)


def python_outputs(folder):
    count = paramlens.count(folder)
    yield "repr", repr(count)
    yield "notebook", as_lines(count._repr_html_())
    for form in (*FORMS, "percent"):
        for name in ("total", "attention+ffn", "active", "non_embedding"):
            try:
                yield f"inline {name} {form}", inline(folder, f"{name} {form}")
            except ModelError:
                yield f"inline {name} {form}", None


def bare_totals(value, total, kind):
    """The objects in some JSON that give the total without its certainty."""
    if isinstance(value, dict):
        if value.get("total") == total and value.get("certainty") != kind:
            yield sorted(value)
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from bare_totals(item, total, kind)


@pytest.mark.parametrize("kind", KINDS)
def test_no_output_shows_the_count_bare(kind, tmp_path, capsys, monkeypatch):
    # A sentence is a line. The report's copy is imported first, so that it is restored too.
    for module in ("report", "text"):
        monkeypatch.setattr(f"paramlens.render.{module}.PIPED_WIDTH", 1_000)
    folder = checkpoint(kind, tmp_path / "model")
    model = load(folder)
    total = model.inventory.total
    assert paramlens.count(folder).certainty == kind
    spellings = "|".join(re.escape(form(total)) for form in (exact, short, in_words, str))
    outputs = [*printed_outputs(folder, capsys), *page_outputs(model), *python_outputs(folder)]
    shown = [(name, text) for name, text in outputs if text]
    bare = [(name, "no mark at all") for name, text in shown if kind not in text.lower()]
    for name, text in shown:
        if name.endswith("--json"):
            bare += [(name, keys) for keys in bare_totals(json.loads(text), total, kind)]
        else:
            lines = re.findall(rf"^.*(?<![\d.,])(?:{spellings})(?!\d).*$", text, re.MULTILINE)
            bare += [(name, line) for line in lines if kind not in line.lower()]
    assert not bare, "\n".join(map(str, bare))
    assert len(shown) > 0.7 * len(outputs), "Most outputs mark the count, and do not refuse it."


def test_an_exact_count_has_no_mark(tmp_path):
    count = paramlens.count(write_safetensors(tmp_path / "model.safetensors", llama()))
    assert count.as_dict()["certainty"] == paramlens.count("gpt2").certainty == "exact"
    assert repr(count) == "<Count: 1,262,848 parameters in your checkpoint>"


def test_a_config_keeps_the_total_exact_when_files_are_missing(tmp_path):
    write_shards(tmp_path, llama(), config=CONFIG)[-1].unlink()
    count = paramlens.count(tmp_path)
    assert (count.total, count.certainty, count.partial) == (TOTAL, "exact", True)
    assert "the files are partial" in repr(count)


def test_a_lower_bound_is_never_rounded_up():
    bound = Inventory([Tensor("w", "", (7_199_999,), "ffn")], certainty="at least")
    written = [bound.marked(bound.total, form) for form in (exact, short, in_words)]
    assert written == ["at least 7,199,999", "at least 7.19M", "at least 7.19 million"]


@pytest.mark.parametrize("kind", KINDS)
def test_every_row_of_a_csv_is_marked_and_the_column_still_sums(kind, tmp_path, capsys):
    folder = checkpoint(kind, tmp_path)
    rows = list(csv.DictReader(io.StringIO(run(capsys, "export", folder, "--format", "csv"))))
    assert {row["certainty"] for row in rows} == {kind}
    assert sum(int(row["parameters"]) for row in rows) == paramlens.count(folder).total


@pytest.mark.parametrize("kind", ["partial", "at least"])
def test_a_lower_bound_has_no_share_and_no_difference(kind, tmp_path, capsys):
    folder = checkpoint(kind, tmp_path)
    with pytest.raises(ModelError, match="cannot give a share"):
        inline(folder, "attention percent")
    with pytest.raises(ModelError, match="each token uses"):
        inline(folder, "active")
    compared = run(capsys, "compare", "gpt2", folder)
    assert exact(124_439_808 - paramlens.count(folder).total) not in compared
    assert "The difference is unknown." in " ".join(compared.split())
    models = json.loads(run(capsys, "compare", "gpt2", folder, "--json"))["models"]
    assert [model["difference"]["certainty"] for model in models] == ["exact", "partial"]


def test_an_adapter_is_called_one_and_has_no_cost_that_forgets_its_base(tmp_path, capsys):
    module = "base_model.model.model.layers.0.self_attn.q_proj"
    tensors = {
        f"{module}.lora_A.weight": ("F32", 8, WIDTH),
        f"{module}.lora_B.weight": ("F32", WIDTH, 8),
    }
    path = write_safetensors(tmp_path / "adapter_model.safetensors", tensors)
    assert "this adapter’s 4,096 parameters" in run(capsys, "count", path)
    assert "adapter" in repr(paramlens.count(path))
    panel = draw_panel(load(path), Options.of("costs", {}, False))["body"]
    for text in (run(capsys, "costs", path), as_lines(panel)):
        assert "This adapter’s own weights take 8.19 kB" in " ".join(text.split())
        assert not re.search("Training|training takes|Adam|65.5 kB", text)
    assert json.loads(run(capsys, "costs", path, "--json"))["training"] is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mixtral-8x7b | ffn+experts", "45,098,205,184"),
        ("mixtral-8x7b | experts+router+experts", "45,098,205,184"),
        ("gpt2 | embeddings+token_embedding", "39,383,808"),
        ("gpt2 | total+attention percent", "100%"),
        ("gpt2 | active+ffn", "124,439,808"),
        ("gpt2 tied=0 | non_embedding+attention+head", "123,653,376"),
        ("gpt2 | rest+norm+state_space", "38,400"),
        ("gpt2 | layers+heads", "24"),
    ],
)
def test_an_inline_sum_counts_each_tensor_once(text, expected, tmp_path):
    assert number(text, {}, tmp_path) == expected


def test_what_one_token_uses_cannot_be_in_a_sum(tmp_path):
    with pytest.raises(ModelError, match="cannot be in a sum"):
        number("mixtral-8x7b | active+attention", {}, tmp_path)
