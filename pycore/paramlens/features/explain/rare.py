"""Counts from one paper, a mistake, a part of the model, its name, or several differences."""

import re
from collections.abc import Iterator
from itertools import product

from ...model.model import Model
from ...model.parts import TABLES, parts
from ...numerals import short, times
from . import working
from .claim import Claim
from .stored import IN_LAYERS, masks
from .usual import RASCHKA, idle_experts, is_dense_stack
from .working import Explanation, Step, from_total, of_tensors, size, with_role, with_setting

GPT1_VOCAB, GPT2_VOCAB, GPT2_CONTEXT = 40_478, 50_257, 1024
GPT2_SHAPES = ((12, 768), (24, 1024), (36, 1280), (48, 1600))
"""The layers and widths in the paper."""
CHINCHILLA_VOCAB = 32_000
CALCULATORS = "calculators that assume the classic design"
BREAKDOWNS = "model cards and tables that list the parts"
MOST_STEPS = 3
PADDING = 64
"""nanoGPT rounds the vocabulary up to a multiple of this, for speed."""
SIZE_IN_NAME = r"(?<![a-z\d.])[ae]?(\d{1,4}(?:\.\d{1,3})?)([mbt])(?![a-z\d])"
"""7B and 0.5b, and the active A3B or effective E2B; but not a part of 8x7B."""
SCALES = {"m": 10**6, "b": 10**9, "t": 10**12}


def paper_counts(model: Model) -> Iterator[Explanation]:
    # By the tables' shapes, which a checkpoint with no config has too.
    tokens = working.token_table(model)
    vocab, width = tokens.shape if tokens else (0, 0)
    positions = [table.shape for table in with_role(model, "position_embedding")]
    depth = max((tensor.count for tensor in with_role(model, "ffn")), default=0)
    has_gpt2_tables = (vocab, positions) == (GPT2_VOCAB, [(GPT2_CONTEXT, width)])
    if has_gpt2_tables and (depth, width) in GPT2_SHAPES:
        yield Explanation(
            "gpt1_vocabulary",
            "With GPT-1’s smaller vocabulary",
            "the GPT-2 paper",
            from_total(model, working.with_vocabulary(model, GPT1_VOCAB)),
            "This vocabulary gives all four sizes in the paper. OpenAI says only that they were "
            "an error.",
        )
    built, reported = model.family.published.reported_vocab or (None, 0)
    if vocab == built:
        who = "the Gemma and Gemma 2 reports"
        rows = working.with_vocabulary(model, reported)
        yield Explanation("gemma_rows", "With 128 more table rows", who, from_total(model, rows))
        table = [of_tensors("The token table", with_role(model, "token_embedding"))]
        table.append(working.with_vocabulary(model.replace({"tied": 1}), reported))
        yield Explanation(
            "gemma_embedding", "The token table alone, with 128 more rows", who, table
        )
        wider = with_setting(model, "Twice the FFN width", "ffn", 2 * size(model, "ffn"))
        who = "readers of Gemma’s reports, which print the gate and up widths as one"
        yield Explanation(
            "ffn_doubled", "With the FFN width doubled", who, from_total(model, wider)
        )
    if vocab == CHINCHILLA_VOCAB and is_dense_stack(model) and not _is_gated(model):
        yield _chinchilla(model)
    if model.inventory.idle:
        tables = working.without(model, "Tables and head", "token_embedding", "head")
        steps = from_total(model, idle_experts(model), tables, working.no_positions(model))
        yield Explanation("active_non_embedding", "Active, without tables", "scaling laws", steps)


def _is_gated(model: Model) -> bool:
    return any(".gate." in tensor.name for tensor in with_role(model, "ffn"))


def matrices_alone(model: Model) -> Iterator[Explanation]:
    """Sums done by hand, which leave out norms and biases and often a gated FFN's third matrix."""
    tensors = with_role(model, *IN_LAYERS)
    matrices = [t for t in tensors if len(t.shape) > 1 and not t.name.endswith("bias")]
    layers = of_tensors("The layers’ matrices", matrices)
    yield Explanation("only_matrices", "The layers’ matrices alone", "sums done by hand", [layers])
    gates = [t for t in matrices if t.name.endswith(("ffn.gate.weight", "experts.gate.weight"))]
    if amount := sum(tensor.total for tensor in gates):
        gate, title = Step("The gate, a third FFN matrix", -amount), "Two FFN matrices assumed"
        yield Explanation("two_ffn_matrices", title, CALCULATORS, from_total(model, gate))
        title += ", and no tables"
        yield Explanation("two_ffn_matrices_no_tables", title, CALCULATORS, [layers, gate])


def encoder_decoder_counts(model: Model) -> Iterator[Explanation]:
    """Encoder and decoder each hold the shared token table, and torchinfo counts by module."""
    table = working.token_table(model)
    own = [t for t in model.inventory.tensors if t.name.startswith("encoder.")]
    if not (table and size(model, "decoder_layers")) or model.inventory.roles["tower"]:
        return
    head = working.tied_head_again(model)
    in_encoder = of_tensors("The token table again, in the encoder", [table])
    in_decoder = of_tensors("The token table again, in the decoder", [table])
    ways = {
        "table_in_each_stack": (
            "The token table counted in each stack",
            "torchinfo with no input, and a sum over state_dict()",
            [in_encoder, in_decoder],
        ),
        "table_in_one_stack": (
            "The token table counted for encoder and decoder",
            "torchinfo with an input",
            [in_decoder],
        ),
        "encoder_twice": (
            "The encoder counted twice, and the token table in each stack",
            "torchinfo with an input, where the stacks share one embedding module",
            [of_tensors("The encoder again", own), in_encoder, in_decoder],
        ),
    }
    for key, (title, who, steps) in ways.items():
        yield Explanation(key, title, who, from_total(model, *steps, head))


def _chinchilla(model: Model) -> Explanation:
    layers, width = size(model, "layers"), size(model, "width")
    inner = size(model, "heads") * size(model, "head_dim") or width
    steps = from_total(
        model,
        working.no_positions(model),
        working.no_output_table(model),
        working.no_qkv_bias(model),
        Step(
            "A matrix for relative positions", layers * width * inner, times(layers, width, inner)
        ),
        Step("Its two biases", layers * 2 * inner, times(layers, 2, inner)),
    )
    why = "The paper gives no formula. A fifth matrix brings its table’s rows within 1%."
    return Explanation(
        "chinchilla", "One table and a fifth attention matrix", "the Chinchilla paper", steps, why
    )


def mistakes(model: Model) -> Iterator[Explanation]:
    heads, experts = size(model, "heads"), size(model, "experts")
    head_dim = size(model, "width") // heads if heads else 0
    others = model.inventory.roles["experts"] * (experts - 1) // experts if experts else 0
    one_expert = [Step("All experts but one", -others), working.without(model, "Routers", "router")]
    ways = {
        "grouped_queries_ignored": (
            "Grouped queries ignored",
            [with_setting(model, "Keys and values for every head", "kv_heads", heads)],
        ),
        "head_size_assumed": (
            "Head size taken as width ÷ heads",
            [with_setting(model, f"A head size of {head_dim}", "head_dim", head_dim or 1)],
        ),
        "experts_missed": ("The experts missed", one_expert),
        "experts_and_head_missed": (
            "The experts and the untied head missed",
            [*one_expert, working.no_output_table(model)],
        ),
    }
    for key, (title, steps) in ways.items():
        if steps[0].amount and steps[-1].amount:
            yield Explanation(key, title, CALCULATORS, from_total(model, *steps))


def parts_alone(model: Model) -> Iterator[Explanation]:
    present = [part for part in parts(model.inventory) if part.total]
    for part in present:
        step = of_tensors(part.label, part.tensors)
        yield Explanation(f"only_{part.key}", f"{part.label} alone", BREAKDOWNS, [step])
        roles = dict.fromkeys(tensor.role for tensor in part.tensors)
        for role in roles if len(roles) > 1 else ():
            name = "Dense feed-forward" if role == "ffn" else role.replace("_", " ").capitalize()
            steps = [of_tensors(name, with_role(model, role))]
            yield Explanation(f"only_role_{role}", f"{name} alone", BREAKDOWNS, steps)
        if part.key == "attention" and model.family.published.is_taught:
            qkv, title = working.no_qkv_bias(model), "Attention alone, without QKV bias"
            if qkv.amount:
                yield Explanation("only_attention_no_qkv_bias", title, RASCHKA, [step, qkv])
    tables = [of_tensors(part.label, part.tensors) for part in present if part.key in TABLES]
    if len(tables) > 1:
        yield Explanation("only_tables", "Embeddings and head alone", BREAKDOWNS, tables)


def combined_counts(model: Model) -> list[Explanation]:
    """Several small differences at once. These are many, so only precise numbers are tried."""
    found = sorted(_combinations(model), key=len)
    return [
        Explanation(
            "combined",
            "Several differences at once" if len(steps) > 1 else "One small difference",
            "no one tool that we know of",
            from_total(model, *steps),
            "We tried the usual differences in combination, and this one fits.",
        )
        for steps in found
    ]


def _combinations(model: Model) -> Iterator[list[Step]]:
    vocab = size(model, "vocab")
    padded = -(-vocab // PADDING) * PADDING
    for rows in dict.fromkeys((vocab, padded)):
        sized = model.replace({"vocab": rows})
        padding = [working.with_vocabulary(model, rows)] if rows != vocab else []
        choices = (
            (working.tied_head_again(sized), working.no_output_table(sized)),
            (working.no_qkv_bias(sized), working.no_biases(sized)),
            (working.no_positions(sized),),
            (working.without(sized, "Towers", "tower"),),
            (masks(sized),),
        )
        for picked in product(*([None, *(s for s in steps if s.amount)] for steps in choices)):
            if 0 < len(steps := [*padding, *filter(None, picked)]) <= MOST_STEPS:
                yield steps


def size_in_name(model: Model, claim: Claim) -> list[Explanation]:
    """The size in a model's name, which is a label and not a count."""
    total = model.inventory.total
    names = f"{model.title} {model.name} {model.blueprint.data.get('_name_or_path')}".lower()
    # 175.0B claims more than the name 175B does.
    sizes = [
        round(float(figure) * SCALES[scale])
        for figure, scale in re.findall(SIZE_IN_NAME, names)
        if claim.in_full or claim.digits <= len(figure.replace(".", ""))
    ]
    # A name may also give a context of 1M, or 3T tokens of training.
    if claim.value not in sizes or not total / 100 < claim.value < total * 2:
        return []
    steps = from_total(model, Step(f"The difference to {short(claim.value)}", claim.value - total))
    return [Explanation("name", "The size in its name", "whoever named the model", steps)]
