"""The model drawn to scale, measured from the markup that a browser gets."""

import gzip
import re
from collections import Counter
from functools import cache
from html import unescape
from xml.etree import ElementTree

import pytest

from paramlens.features.picture import glossary
from paramlens.features.picture import panel as picture
from paramlens.features.picture.glossary import of_tensor
from paramlens.features.picture.structure import stages_of
from paramlens.hosts.page.panels import Options
from paramlens.model.editing import edit
from paramlens.model.inventory import Inventory, Tensor
from paramlens.render import svg as image
from paramlens.sources.configs import from_config
from paramlens.sources.presets import preset, presets
from tests.reference.record import RECORDED, read_lines

from .picture_marks import overlaps, svgs

ODD = [
    ("gpt2", {"layers": 0}),
    ("gpt2", {"layers": 1, "vocab": 1, "context": 1}),
    ("gpt2", {"layers": 161}),
    ("gpt2", {"layers": 9_999_999}),
    ("gpt2", {"vocab": 10**9, "width": 1, "heads": 1}),
    ("gpt2", {"width": 10**6, "heads": 1, "ffn": 1}),
    ("gpt2", {"kv_heads": 2, "tied": 0}),
    ("mixtral-8x7b", {"experts": 10**6}),
    ("mixtral-8x7b", {"experts": 251, "experts_per_token": 251}),
    ("mixtral-8x7b", {"experts": 200, "experts_per_token": 100}),
    ("mixtral-8x7b", {"experts": 1, "experts_per_token": 1}),
    ("mixtral-8x7b", {"experts_per_token": 0, "layers": 1}),
    ("deepseek-v3", {"layers": 10**7, "experts": 10**6}),
    ("nemotron-3-nano", {"layers": 1001}),
    ("gemma-4-e2b", {"layers": 500}),
    ("t5-small", {"layers": 0}),
]


@cache
def recorded_models(each):
    files = sorted(RECORDED.glob("*.jsonl"))
    return [from_config(case["config"]) for file in files for case in read_lines(file)[:each]]


def layer_order(model):
    """The names in each layer of the main stack; None if all its layers are alike."""
    sets = {t.name: t.layers for t in model.inventory.tensors if t.name.startswith("layers.*.")}
    if len(set(sets.values())) < 2:
        return None
    depth = max(sets.values()).bit_length()
    return [{name for name, layers in sets.items() if layers >> n & 1} for n in range(depth)]


def body(model, focus="", narrow=False):
    return picture.body(model, Options("picture", {"focus": focus}, narrow))


def paths_in(html):
    return {unescape(path) for path in re.findall(r'<button[^>]* data-value="([^"]+)"', html)}


def trail(html):
    return re.findall(r">([^<←→]+)<", re.search(r"<nav.*</nav>", html)[0])


def measured(html):
    """Every box, once it is known to be in bounds and clear of the others."""
    found = []
    for width, height, boxes in svgs(html):
        for box in boxes:
            assert min(box.x, box.y) > -0.1, box
            assert box.x + box.width < width + 0.5, box
            assert box.y + box.height < height + 0.3, box
        assert not list(overlaps([box for box in boxes if box.kind != "lit"]))
        found += boxes
    return found


def key_scale(html, narrow):
    """The area of one parameter, according to the square that the reader is given."""
    side, number, unit = re.search(r'width:([\d.e+-]+)%"></i><span>= ([\d.]+)(\w*)', html).groups()
    power = {"": 0, "k": 3, "M": 6, "B": 9, "T": 12}.get(unit) or int(unit[1:] or 0)
    return (float(side) / 100 * (340 if narrow else 800)) ** 2 / (float(number) * 10**power)


def assert_to_scale(model, narrow):
    html, inventory = body(model, narrow=narrow), model.inventory
    boxes, scale = measured(html), key_scale(html, narrow)
    counts, areas = Counter(), Counter()
    for tensor in inventory.tensors:
        gridded = tensor.role == "experts" and (inventory.routing or (0, 2))[1] > 1
        counts["experts" if gridded else tensor.name.split("*.", 1)[-1]] += tensor.total
    for box in boxes:
        areas[box.key.partition("#")[0] if box.kind == "mark" else f"({box.kind})"] += box.ink
    areas.pop("(lit)", None)
    if inventory.head_reuses:
        counts["(tied)"] = inventory.head_reuses.total
    assert {key: area / scale for key, area in areas.items()} == pytest.approx(counts, rel=0.015)
    ratios = [areas[key] / counts[key] for key in counts]
    assert max(ratios) / min(ratios) < 1.005

    if inventory.idle:
        lit = sum(b.ink for b in boxes if b.kind == "lit" or (b.key, b.opacity) == ("experts", 1))
        chosen, experts = inventory.routing
        assert lit / areas["experts"] == pytest.approx(chosen / experts, rel=0.005)


@pytest.mark.parametrize("narrow", [False, True])
def test_areas_are_proportional_to_counts(narrow):
    odd = [edit(preset(name), changes) for name, changes in ODD]
    for model in [*presets().values(), *recorded_models(1), *odd]:
        assert_to_scale(model, narrow)


def assert_keyboard_reaches_every_tensor(model, narrow):
    """By buttons alone, with every view on the way drawn to scale."""
    sizes = {tensor.name: tensor.total // tensor.count for tensor in model.inventory.tensors}
    waiting, opened, reached = [""], set(), set()
    while waiting:
        html = body(model, waiting.pop(0), narrow)
        boxes, scale = measured(html), key_scale(html, narrow)
        if code := re.search(r"<code>(.*?)</code>", html):
            name = unescape(code[1])
            reached.add(name)
            own = [b for b in boxes if b.key.partition("#")[0] == name.split("*.", 1)[-1]]
            copies = model.inventory.routing[1] if name.count("*") > 1 else 1
            area = sum(box.ink for box in own)
            assert area / scale == pytest.approx(copies * sizes[name], rel=0.015)
        for path in sorted(paths_in(html)):
            # Every layer, but each tensor in only one of them.
            leaf = re.sub(r"/\d+/(?=.*\.)", "/", path)
            if leaf not in opened and not re.search(r"/\d{3,}(/|$)", path):
                opened.add(leaf)
                waiting.append(path)
        if reached == set(sizes):
            break
    assert reached == set(sizes)


@pytest.mark.parametrize(
    ("name", "narrow"),
    [("gpt2", False), ("bert-base", True), ("deepseek-v3", True), ("qwen3.5-0.8b", False)],
)
def test_a_keyboard_reaches_every_tensor(name, narrow):
    assert_keyboard_reaches_every_tensor(preset(name), narrow)


@pytest.mark.full
def test_a_keyboard_reaches_every_tensor_of_every_family():
    odd = [edit(preset(name), changes) for name, changes in ODD]
    for index, model in enumerate([*recorded_models(1), *odd]):
        assert_keyboard_reaches_every_tensor(model, narrow=bool(index % 2))


@pytest.mark.full
def test_every_recorded_config_is_to_scale():
    for index, model in enumerate(recorded_models(12)):
        assert_to_scale(model, narrow=bool(index % 2))


def test_gpt2_has_four_squares_beside_two_wide_rectangles():
    for narrow in (False, True):
        _, _, boxes = list(svgs(body(preset("gpt2"), narrow=narrow)))[1]
        first = sorted((b for b in boxes if b.width > 1), key=lambda b: (round(b.y), b.x))[:6]
        assert [box.width / box.height for box in first] == pytest.approx([1] * 4 + [4] * 2, 0.01)


@pytest.mark.parametrize(
    ("name", "sections"),
    [
        ("gpt2", ["embeddings", "layers", "head"]),
        ("t5-small", ["embeddings", "encoder", "decoder", "head"]),
        ("whisper-tiny", ["audio", "embeddings", "layers", "head"]),
        ("gemma-4-e2b", ["vision", "audio", "embeddings", "layers", "head"]),
        ("vit-base", ["vision", "head"]),
    ],
)
def test_bands_follow_the_data(name, sections):
    assert re.findall(r'<div data-key="(\w+)"><h3>', body(preset(name))) == sections


@pytest.mark.parametrize(
    ("name", "tensor", "layers"),
    [
        ("deepseek-v3", "ffn.up.weight", [1, 2, 3]),
        ("qwen3.5-0.8b", "attention.key.weight", [4, 8, 12, 16, 20, 24]),
        ("nemotron-3-nano", "attention.key.weight", [6, 13, 20, 27, 34, 43]),
        ("gemma-4-e2b", "global.attention.query.weight", [5, 10, 15, 20, 25, 30, 35]),
        ("gemma-4-e2b", "global.attention.key.weight", [5, 10, 15]),
    ],
)
def test_layers_stand_in_their_true_order(name, tensor, layers):
    order = layer_order(preset(name))
    assert [n for n, names in enumerate(order, 1) if f"layers.*.{tensor}" in names] == layers


@pytest.mark.full
def test_each_layer_is_the_size_of_that_layer_in_transformers():
    from tests.reference import meta_model

    mixed = [model for model in [*presets().values(), *recorded_models(5)] if layer_order(model)]
    assert len(mixed) > 40
    wrong = []
    for model in mixed:
        theirs = Counter()
        built = meta_model.build(dict(model.blueprint.data))
        for name, tensor in built.named_parameters():
            if name.endswith("message_input.query"):  # A slice for each layer of Inkling's loop.
                start = built.config.get_text_config().loop_layer_index_start
                theirs.update({n: own.numel() for n, own in enumerate(tensor, start)})
            if "shared_transf" in name:  # Zamba's is drawn apart, but not a layer's adapters.
                if use := re.search(r"adapter_list\.(\d+)\.", name):
                    theirs[built.config.hybrid_layer_ids[int(use[1])]] += tensor.numel()
                continue
            layer = re.search(r"(?:^|model\.|backbone\.|japanese\.)layers\.(\d+)\.", name)
            # Tables of n-grams are drawn with the embeddings, whichever layer reads them.
            if layer and not re.search("vis|audio|talker|code2wav|ngram_embed", name):
                theirs[int(layer[1])] += tensor.numel()
        sizes = {tensor.name: tensor.total // tensor.count for tensor in model.inventory.tensors}
        ours = {n: sum(map(sizes.get, names)) for n, names in enumerate(layer_order(model))}
        if ours != theirs:
            wrong.append((model.family.model_type, [*ours.items() ^ theirs.items()][:2]))
    assert not wrong, str(wrong)


def test_an_order_that_is_not_known_is_not_implied():
    html = body(edit(preset("nemotron-3-nano"), {"layers": 1001}))
    assert "grouped by kind, not in order" in html
    assert not re.search(r"Layers? \d", html)


@pytest.mark.parametrize(
    ("name", "focus", "expected"),
    [
        ("gpt2", "layers/3/ffn.up.weight", ["Layer 3 of 12", "Feed-forward", "Up matrix"]),
        ("gpt2", "layers/99/ffn.gate.weight", ["Layer 12 of 12", "Feed-forward"]),
        ("gpt2", "layers/0/experts", ["Layer 1 of 12"]),
        ("gpt2", "attention", ["Layer 1 of 12", "Attention"]),
        ("gpt2", "vision.layers/2", []),
        ("gpt2", "<script>/" + "9" * 5000, []),
        ("gpt2", "layers/" + "9" * 5000, ["Layer 12 of 12"]),
        ("deepseek-v3", "layers/1/experts", ["Layer 4 of 61", "Experts"]),
        ("t5-small", "layers/2/attention", ["Encoder: layer 2 of 6", "Attention"]),
    ],
)
def test_a_focus_falls_back_to_the_nearest_thing(name, focus, expected):
    assert trail(body(preset(name), focus))[1:] == expected


def test_the_next_layer_is_the_next_whatever_it_holds():
    html = body(preset("deepseek-v3"), "layers/3/ffn.up.weight")
    path = re.search(r'"Next layer"[^>]* data-value="([^"]+)"', html)[1]
    assert trail(body(preset("deepseek-v3"), path))[1] == "Layer 4 of 61"


def test_a_tensor_shows_its_shape_and_count():
    html = body(preset("gpt2"), "layers/1/ffn.up.weight")
    assert "768 × 3,072 = 2,359,296 parameters; 12 of them make 28,311,552, 22.8%" in html


def test_every_tensor_has_a_sentence_of_its_own():
    adapted = edit(preset("llama-3.2-1b"), {"lora": 4, "dora": 1, "lora_whole": "head"})
    models = [*presets().values(), *recorded_models(12), adapted]
    tensors = {(t.name, t.label): t for model in models for t in model.inventory.tensors}
    sentences = {key: of_tensor(tensor) for key, tensor in tensors.items()}
    assert [key for key, text in sentences.items() if text in glossary.ROLES.values()] == []
    assert set(glossary.TENSORS.values()) - set(sentences.values()) == set()


def test_a_checkpoint_with_names_of_its_own_is_drawn():
    def tensor(name, shape, role, count=1):
        return Tensor(name, name, shape, role, count)

    odd = tensor('<b>"&.output', (7, 9), "other")
    tensors = [
        tensor("token_embd.weight", (999, 64), "token_embedding"),
        tensor("blk.*.attn_q.weight", (64, 64), "attention", 4),
        tensor("blk.*.ffn_up.weight", (64, 256), "ffn"),
        tensor("blk.*.experts.*.w1.weight", (64, 32), "experts", 3 * 8),
        odd,
    ]
    model = preset("gpt2").replace({})
    model.inventory = Inventory(tensors, routing=(2, 8))
    assert_to_scale(model, narrow=False)
    assert_keyboard_reaches_every_tensor(model, narrow=True)
    assert {stage.depth for stage in stages_of(model.inventory) if stage.stacked} == {4, 1, 3}
    assert of_tensor(odd) == glossary.ROLES["other"]


def test_markup_stays_small():
    sizes = {name: len(gzip.compress(body(model).encode())) for name, model in presets().items()}
    assert sizes["gpt2"] < 3000
    assert max(sizes.values()) < 6000


def test_buttons_set_only_valid_values():
    for model in [*presets().values(), *(edit(preset(name), changes) for name, changes in ODD)]:
        html = picture.controls(model, Options("picture"))
        for key, value in re.findall(r'data-set="(\w+)" value="(\d+)"', html):
            assert edit(model, {key: value}).settings[key] == int(value) != model.settings[key]


@pytest.mark.parametrize("focus", ["", "layers/5/experts.up.weight"])
def test_the_image_stands_alone(focus):
    theme = image.THEMES["dark"]
    drawing = picture.drawing(preset("kimi-k2.5"), Options("picture", {"focus": focus}), theme)
    svg = image.standalone(drawing, theme)
    assert "only an example" in " ".join(ElementTree.fromstring(svg).itertext())
    assert theme.parts["ffn"] in svg
    assert not re.search(r"style=|class=|data-option", svg)


def test_a_block_says_that_it_is_one_layers_and_what_all_of_them_hold():
    model = preset("gpt2")
    caption = picture.body(model, Options("picture", {"focus": "layers/1/attention"}))
    assert "2,363,904 parameters in this one layer, with its norms" in caption
    assert f"In 12 layers it has {model.inventory.roles['attention']:,} without them" in caption


def test_a_shared_block_is_not_counted_among_the_layers():
    model = from_config({"model_type": "zamba2", "num_mem_blocks": 2})
    assert "54 layers" in picture.body(model, Options("picture", {}))
