"""The finding, the model's name and a switch's effect, in plain words."""

from functools import lru_cache
from typing import NamedTuple

from ..model.inventory import Inventory
from ..model.model import Model
from ..model.parts import TABLES, Part, parts
from ..model.settings import MAIN_SWITCHES, SETTINGS, Switch
from ..numerals import exact, in_words, percent, signed
from .markup import Markup, el, join

SUBJECTS = {
    "embeddings": ("embeddings", "hold"),
    "attention": ("attention", "holds"),
    "state_space": ("state-space layers", "hold"),
    "ffn": ("feed-forward layers", "hold"),
    "head": ("the output head", "holds"),
    "towers": ("image or audio towers", "hold"),
    "rest": ("norms", "hold"),
    "unclassified": ("unclassified tensors", "hold"),
}

_TARGETS = {
    "qv": "Q and V",
    "qkv": "Q, K and V",
    "ffn": "feed-forward layers",
    "experts": "the experts",
    "all": "all linear layers",
}

CAVEATS = {
    "exact": "",
    "inferred": "These figures are inferred: a bit width, or what is learned, is not stated.",
    "at least": "The model has at least these parameters: we cannot unpack some of its weights.",
    "partial": "These figures are partial: some of the model’s files could not be read.",
    "as printed": "These figures are as printed: print(model) hides sharing and bare parameters.",
}


class Mention(NamedTuple):
    """Words linked to a part of the figure. Without a part, they are just kept on one line."""

    text: str
    part: str = ""
    term: str = ""
    """An entry of static/js/glossary.js, for words that name no part."""


Sentence = list[str | Mention]


class Finding(NamedTuple):
    """What a figure shows. An image takes the headline as its title, the detail as its subtitle."""

    headline: Sentence | str
    detail: Sentence | str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, map(as_text, self)))

    def html(self) -> Markup:
        return join(map(as_html, self), separator=" ")


def finding(model: Model) -> Finding:
    """A headline that names the largest part, and a sentence for all the others."""
    inventory = model.inventory
    total, present = inventory.total, parts(inventory)
    sized = [part for part in present if part.total]
    tables = [part for part in sized if part.key in TABLES]
    leaders = max([tables, *([part] for part in sized)], key=_sum)

    headline = _capitalised(_subject(leaders))
    verb = SUBJECTS[leaders[0].key][1]
    owner = subject(model)
    share = percent(_sum(leaders), total)
    if inventory.is_lower_bound:
        size, noun, mark = inventory.marked(total, in_words, "parameters").partition(" parameters")
        headline += [f" {verb} {share} of {whole(inventory)}: ", Mention(size), f"{noun}{mark}."]
    else:
        headline += [f" {verb} {share} of ", Mention(f"{owner}’s"), " ", Mention(in_words(total))]
        headline.append(f" {inventory.heading('parameters')}.")

    others = sorted((p for p in sized if p not in leaders), key=lambda p: p.key != "attention")
    detail: Sentence = (
        _capitalised(_listed(others, total)) if others else ["There is nothing else."]
    )
    if inventory.idle:
        detail += [
            " Each token uses ",
            Mention(inventory.marked(inventory.active, in_words), term="active"),
            ".",
        ]
    if any(part.reuses for part in present):
        detail += [" The ", Mention("output head", "head"), " reuses the "]
        detail += [Mention("token table", term="token_table"), "."]
    if model.checkpoint and model.checkpoint.disagreements:
        held = exact(model.checkpoint.in_files)
        detail.append(f" That is by the config, and the files disagree: they have {held}.")
    return Finding(headline, detail)


def describe(model: Model) -> str:
    """GPT-2 small; GPT-2 XL with an untied head; a custom GPT-2."""
    if model.lora:
        base = describe(model.base)
        return f"{base} {'and' if ' with ' in base else 'with'} {lora_name(model)}"
    if model.nickname:
        return model.nickname
    model = model.base
    if is_custom(model):
        is_own = model.opened and not model.opened.has_config
        return f"a variant of {model.title}" if is_own else f"a custom {model.family.title}"
    if model.checkpoint and model.checkpoint.partial and model.has_config:
        return f"{model.title} (by its config: the files are partial)"
    if model.checkpoint and model.checkpoint.disagreements:
        return f"{model.title} (by its config: the files have {exact(model.checkpoint.in_files)})"
    if model.opened and model.opened.weights_unread and not model.changes:
        return f"{model.title} (config only: its weights could not be read)"
    if model.is_adapter and "adapter" not in model.title.lower():
        return f"{model.title}, an adapter"
    flipped = [s for key in model.changes if isinstance(s := SETTINGS[key], Switch)]
    states = [switch.states[model.value(switch.key)] for switch in flipped]
    return f"{model.title} with {' and '.join(states)}" if states else model.title


def lora_name(model: Model) -> str:
    return f"{'DoRA' if model.value('dora') else 'LoRA'} of rank {exact(model.value('lora'))}"


def lora_targets(targets: str) -> str:
    """Q and V; all linear layers; q_proj, up_proj"""
    return _TARGETS.get(targets) or targets.replace(",", ", ")


def trainable(model: Model) -> str:
    """What LoRA trains, for a model that has it."""
    trained, frozen = model.inventory.trainable, model.base.inventory.total
    whole = ", with what is trained whole," if model.lora and model.lora.whole else ""
    return (
        f"{lora_name(model)} on {lora_targets(model.value('lora_targets'))}{whole} trains "
        f"{exact(trained)} parameters, {fine_percent(trained, frozen)} as many as the "
        f"{exact(frozen)} that stay frozen."
    )


def fine_percent(part: int, total: int) -> str:
    """To two figures, however small: 0.085%."""
    share = 100 * part / total
    return (
        f"{share:.0f}%"
        if share >= 10
        else f"{float(f'{share:.2g}'):.12f}".rstrip("0").rstrip(".") + "%"
    )


def peft_line(inventory: Inventory) -> str:
    """As print_trainable_parameters has it."""
    trained, total = inventory.trainable, inventory.total
    share = 100 * trained / total
    return f"trainable params: {trained:,} || all params: {total:,} || trainable%: {share:.4f}"


def describe_changes(model: Model) -> str:
    """Like `describe`, but lists a custom model's settings, for output shown without controls."""
    if model.nickname or not is_custom(model):
        return describe(model)
    return f"{model.title} with {' '.join(f'{k}={v}' for k, v in model.changes.items())}"


def label(model: Model) -> str:
    """The model's name, to stand alone: GPT-2 small; Custom Llama, 17 × 576."""
    if model.nickname:
        return model.nickname
    if not is_custom(model.base):
        return model.title.replace("your ", "Your ", 1)
    known = model.blueprint.settings
    shape = [exact(model.value(key)) for key in ("layers", "width") if key in known]
    return f"Custom {model.family.title}" + (f", {' × '.join(shape)}" if len(shape) == 2 else "")


def subject(model: Model) -> str:
    """The model as a sentence's subject: its title if it is an unchanged preset."""
    if model.nickname:
        return model.nickname
    if model.is_adapter:
        return "this adapter"
    return "this model" if model.changes or not model.name else model.title


def total_in(inventory: Inventory, name: str) -> str:
    """124,439,808 parameters in GPT-2 small"""
    return f"{inventory.marked(inventory.total, noun='parameters')} in {name}"


def total_html(inventory: Inventory) -> Markup:
    """The total, to be set large, with its mark in smaller type."""
    before, digits, after = inventory.marked(inventory.total).partition(exact(inventory.total))
    return join(before and el("small", before), digits, after and el("small", after))


def whole(inventory: Inventory) -> str:
    """The denominator of a share, in words."""
    return "what we could count" if inventory.is_lower_bound else "the model"


def is_custom(model: Model) -> bool:
    return any(key not in MAIN_SWITCHES for key in model.changes)


def routing(inventory: Inventory) -> str:
    """The caption after the active count of a mixture of experts."""
    chosen, experts = inventory.routing or (0, 0)
    share = percent(inventory.active, inventory.total)
    return f"active per token ({share}), with {exact(chosen)} of {exact(experts)} experts"


def active_caption(inventory: Inventory) -> str:
    return f"{inventory.marked(inventory.active)} {routing(inventory)}"


def flip_html(model: Model, switch: Switch) -> Markup:
    """How the total changed when this switch was flipped to its present state."""
    state = model.value(switch.key)
    change = model.inventory.total - model.replace({switch.key: 1 - state}).inventory.total
    effect = switch.effects[state] if change else "this model has nothing that it changes"
    return join(el("b", signed(change)), f": {effect}.")


def action(switch: Switch, state: int) -> str:
    """Setting a switch to `state`, as a button says it: Untie the head; Add QKV bias."""
    if switch.key == "tied":
        return "Tie the head" if state else "Untie the head"
    thing = switch.states[0].removeprefix("no ")
    return f"{'Add' if state else 'Remove'} {thing if thing[1].isupper() else thing.lower()}"


def as_text(sentence: Sentence | str) -> str:
    if isinstance(sentence, str):
        return sentence
    return "".join(piece if isinstance(piece, str) else piece.text for piece in sentence)


def as_html(sentence: Sentence | str) -> Markup:
    if isinstance(sentence, str):
        return join(sentence)
    return join(*[piece if isinstance(piece, str) else _span(piece) for piece in sentence])


@lru_cache(maxsize=64)
def _span(mention: Mention) -> Markup:
    text, part, term = mention
    if term:
        return el("span.whole", text, data_term=term)
    return el("span.mention", text, data_part=part) if part else el("span.whole", text)


def _sum(group: list[Part]) -> int:
    return sum(part.total for part in group)


def _subject(group: list[Part]) -> Sentence:
    sentence: Sentence = []
    for part in group:
        mixed = part.key == "rest" and any(t.role == "other" for t in part.tensors)
        sentence += [" and ", Mention("the rest" if mixed else SUBJECTS[part.key][0], part.key)]
    return sentence[1:]


def _listed(others: list[Part], total: int) -> Sentence:
    sentence: Sentence = []
    for index, part in enumerate(others):
        if index:
            sentence.append(" and " if part is others[-1] else ", ")
        verb = "" if index else f" {SUBJECTS[part.key][1]}"
        sentence += [*_subject([part]), f"{verb} {percent(part.total, total)}"]
    return [*sentence, "."]


def _capitalised(sentence: Sentence) -> Sentence:
    first, *rest = sentence
    if isinstance(first, Mention):
        first = first._replace(text=first.text.capitalize())
    return [first, *rest]
