"""The counts that well-known tools and papers give, from the most ordinary."""

from collections.abc import Iterator

from ...errors import ModelError
from ...model.blueprint import Blueprint
from ...model.model import Model
from ...model.parts import parts
from ...numerals import exact, times
from ..count.conventions import conventions
from . import working
from .stored import masks, stored_in_files
from .working import Explanation, Step, from_total, no_positions, size, without

RASCHKA = "Raschka’s “Build a Large Language Model (From Scratch)”"


def usual_counts(model: Model) -> Iterator[Explanation]:
    is_short = model.inventory.is_lower_bound
    yield Explanation(
        "total",
        "Every parameter that we could read" if is_short else "Every parameter, counted once",
        "Paramlens" if is_short else "transformers, PyTorch’s parameters(), and Paramlens",
        [Step(part.label, part.total) for part in parts(model.inventory) if part.total],
    )
    yield from stored_in_files(model)
    for key, title, used_by, steps in (*_published(model), *_variants(model)):
        # A way of counting that changes nothing here is only the total again.
        if all(step.amount for step in steps[-1:]) and len(column := from_total(model, *steps)) > 1:
            yield Explanation(key, title, used_by, column)
    layers, width = size(model, "layers"), size(model, "width")
    if is_dense_stack(model):
        yield Explanation(
            "twelve_l_d_squared",
            "The rule of thumb 12·L·d²",
            "Kaplan et al., for the layers alone",
            [Step("12 × layers × width²", 12 * layers * width**2, times(12, layers, width, width))],
        )


def is_dense_stack(model: Model) -> bool:
    """One stack of attention and feed-forward layers."""
    roles = model.inventory.roles
    others = roles["experts"] + roles["state_space"] + roles["tower"]
    return bool(size(model, "layers") and roles["attention"]) and not (
        others or size(model, "decoder_layers")
    )


def idle_experts(model: Model) -> Step:
    inventory = model.inventory
    chosen, experts = inventory.routing or (0, 0)
    share = f"{times(inventory.roles['experts'], experts - chosen)} ÷ {exact(experts)}"
    return Step("Experts that a token does not use", -inventory.idle, share)


_Way = tuple[str, str, str, list[Step]]


def _published(model: Model) -> Iterator[_Way]:
    """The arithmetic behind the conventions that every count lists."""
    idle, positions = idle_experts(model), no_positions(model)
    tokens = without(model, "The token table", "token_embedding")
    head = without(model, "The output head", "head")
    ways = {
        "active": ("Active per token, with both tables", [idle]),
        "active_head_only": (
            "Active per token, without the token table",
            [idle, tokens, working.tied_head_again(model)],
        ),
        "non_embedding": ("Non-embedding: no tables and no head", [tokens, positions, head]),
        "non_embedding_nanogpt": ("Without the position table", [positions]),
        "exclude_embeddings": ("Non-embedding: any untied head stays in", [tokens, positions]),
    }
    users = {convention.key: convention.used_by for convention in conventions(model)}
    if "active" in users:
        users["active"] = "Mixtral, and Paramlens"
    for key, (title, steps) in ways.items():
        if key in users:
            yield key, title, users[key], [step for step in steps if step.amount]


def _variants(model: Model) -> Iterator[_Way]:
    """Each applies only if its last step is not zero."""
    again = working.tied_head_again(model)
    who = "torchinfo, a sum over state_dict(), and files that store the table twice"
    yield "tied_head_twice", "The tied head counted twice", who, [again]
    who = "the Hub, Netron and hf-mem, for files that hold the masks"
    yield "stored_masks", "With the attention masks that the file stores", who, [masks(model)]
    towers = without(model, "Image and audio towers", "tower")
    if model.inventory.roles["token_embedding"]:
        yield "without_towers", "The language model alone", "many models’ names", [towers]
    yield "base_model", "The base model’s class", "transformers’ AutoModel", [_base_class(model)]
    who = "MobileLLM, whose config says untied though its scripts tie"
    yield "as_if_tied", "One table for input and output", who, [working.no_output_table(model)]
    if model.family.published.is_taught:
        qkv = working.no_qkv_bias(model)
        if again.amount:
            yield "untied_no_qkv_bias", "Untied, and without QKV bias", RASCHKA, [again, qkv]
        yield "no_qkv_bias", "Without QKV bias", RASCHKA, [qkv]
        yield "no_biases", "Without any bias", "nanoGPT with bias=False", [working.no_biases(model)]
    if model.changes:
        undone = Model(model.source).inventory.total - model.inventory.total
        yield "unchanged", "Before your changes", model.title, [Step("Your changes undone", undone)]


def _base_class(model: Model) -> Step:
    names = [name for name in model.family.classes if name.endswith("Model")]
    if not names:
        return Step("", 0)
    name = min(names, key=len)
    try:
        base = Blueprint({**model.blueprint.data, "architectures": [name]})
    except ModelError:
        return Step("", 0)
    change = Model(base, changes=model.settings).inventory.total - model.inventory.total
    return Step(f"The head exchanged for what {name} has", change)
