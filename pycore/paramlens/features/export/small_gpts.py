"""Settings for two small GPTs that people learn from: Karpathy's nanoGPT, and Raschka's book's.

Each is GPT-2 with some choices fixed, so a model is accepted if that GPT-2 has its tensors.
"""

from ...errors import Inexpressible, Problem, cannot
from ...model.model import Model
from ...model.settings import Value
from ...numerals import exact
from ...sources.presets import preset
from .result import Export, same_tensors, spelled

BIASES = ("qkv_bias", "output_bias", "ffn_bias")
SIZES = ("vocab", "context", "width", "layers", "heads")
NANOGPT_DEFAULT_VOCAB = 50_304
Fixed = dict[str, tuple[Value, str]]
"""The value that a program gives a setting, and why it has no other."""


def nanogpt_export(model: Model) -> Export:
    v = _sizes(model, "nanoGPT")
    settings = model.settings
    votes = sum(bool(settings.get(key)) for key in BIASES) + (settings.get("norm") == "layer")
    bias = int(votes >= 2)
    one_switch = "has one switch for all biases, LayerNorm's included"
    _require(
        model,
        "nanoGPT",
        {
            "tied": (1, "always ties its head"),
            **dict.fromkeys(BIASES, (bias, one_switch)),
            # LayerNorm without its bias has the tensors of RMSNorm.
            "norm": ("layer" if bias else "rms", one_switch),
        },
    )
    text = (
        f"# nanoGPT, {exact(model.inventory.total)} parameters: python train.py my_model.py\n"
        f"n_layer = {v['layers']}\nn_head = {v['heads']}\nn_embd = {v['width']}\n"
        f"block_size = {v['context']}\nbias = {bool(bias)}\n"
        "# train.py reads the vocabulary from the dataset's meta.pkl instead, "
        f"or else uses {NANOGPT_DEFAULT_VOCAB}.\nvocab_size = {v['vocab']}\n"
    )
    usage = (
        "from model import GPT, GPTConfig\n"
        'exec(open("my_model.py").read(), {}, settings := {})\n'
        "model = GPT(GPTConfig(**settings))"
    )
    printed = (model.inventory.total - v["context"] * v["width"]) / 1e6
    notes = [f"nanoGPT will print {printed:.2f}M, since it leaves out the position table."]
    if extra_rows := NANOGPT_DEFAULT_VOCAB - v["vocab"]:
        notes.append(
            f"For that, train.py needs the dataset's meta.pkl to give a vocab_size of "
            f"{exact(v['vocab'])}. With no such file it uses {exact(NANOGPT_DEFAULT_VOCAB)} "
            f"tokens, and prints {printed + extra_rows * v['width'] / 1e6:.2f}M."
        )
    if not bias:
        notes.append("Its norm is LayerNorm without a bias, which has the tensors of RMSNorm.")
    if v["vocab"] > 2**16:
        notes.append("train.py reads tokens as uint16. For this vocabulary, change that to uint32.")
    return Export(text, "my_model.py", usage, (*notes, *_notes(model, v)))


def raschka_export(model: Model) -> Export:
    name = "Raschka's GPT"
    v = _sizes(model, name)
    qkv_bias = model.settings.get("qkv_bias", 0)
    _require(
        model,
        name,
        {
            "tied": (0, "does not tie its head"),
            "qkv_bias": (qkv_bias, ""),
            **dict.fromkeys(BIASES[1:], (1, "always has output and FFN biases")),
            "norm": ("layer", "always uses LayerNorm"),
        },
    )
    keys = ("vocab_size", "context_length", "emb_dim", "n_layers", "n_heads")
    config = dict(zip(keys, v.values(), strict=True)) | {
        "drop_rate": 0.1,
        "qkv_bias": qkv_bias == 1,
    }
    lines = "".join(f'    "{key}": {value},\n' for key, value in config.items())
    text = (
        f"# Build a Large Language Model (From Scratch), chapter 4: "
        f"{exact(model.inventory.total)} parameters\nGPT_CONFIG = {{\n{lines}}}\n"
    )
    usage = (
        "from gpt import GPTModel\nfrom my_model import GPT_CONFIG\nmodel = GPTModel(GPT_CONFIG)"
    )
    return Export(text, "my_model.py", usage, _notes(model, v))


def _sizes(model: Model, name: str) -> dict[str, int]:
    settings, roles = model.settings, model.inventory.roles
    others = {"experts": "experts", "state_space": "state-space layers", "tower": "towers"}
    for role, count in roles.items():
        if count and role in others:
            raise cannot("model", f"{name} has no {others[role]}, and this model does.")
    if not settings.keys() >= set(SIZES):
        raise _other_tensors(model, name)
    sizes = {key: int(settings[key]) for key in SIZES}
    # OPT's table has two spare rows, which a longer context reproduces.
    sizes["context"] = roles["position_embedding"] // sizes["width"] or sizes["context"]
    return sizes


def _require(model: Model, name: str, own: Fixed) -> None:
    sizes, settings = _sizes(model, name), model.settings
    width, heads = sizes["width"], sizes["heads"]
    if width % heads:
        raise cannot("heads", f"{name} cannot express heads={heads}: they must divide the width.")
    fixed: Fixed = own | {
        "positions": ("learned", "always learns its positions"),
        "gated": (0, "has no gate in its FFN"),
        "ffn": (4 * width, "fixes the FFN at 4 × width"),
        "kv_heads": (heads, "has keys and values for every head"),
        "head_dim": (width // heads, "fixes a head at width ÷ heads"),
    }
    differing = {key: fixed[key] for key in fixed if settings.get(key) not in (None, fixed[key][0])}
    built = preset("gpt2").replace({**sizes, **{key: value for key, (value, _) in fixed.items()}})
    if not same_tensors(model.replace({key: fixed[key][0] for key in differing}), built):
        raise _other_tensors(model, name, *differing)
    problems = []
    for key, (value, why) in differing.items():
        together = {k: settings[k] for k, (_, reason) in differing.items() if reason == why}
        problems.append(
            Problem(key, f"{name} cannot express {spelled(together)}: it {why}.", value)
        )
    if problems:
        raise Inexpressible(*problems)


def _other_tensors(model: Model, name: str, *keys: str) -> Inexpressible:
    also = f", nor {spelled({key: model.settings[key] for key in keys})}" if keys else ""
    return cannot("model", f"{name} cannot express the tensors of this {model.family.title}{also}.")


def _notes(model: Model, sizes: dict[str, int]) -> tuple[str, ...]:
    if model.family.published.is_taught:
        return ()
    spare = sizes["context"] != model.settings["context"]
    rows = ", and its context takes in the position table's spare rows" if spare else ""
    return (f"This has the same tensors as the {model.family.title}, but GPT-2's workings{rows}.",)
