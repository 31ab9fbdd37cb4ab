"""The finding, the model's name and a switch's effect, in plain words."""

from typing import NamedTuple

from ..analyses.parts import TABLES, Part, parts
from ..architecture.model import Model
from ..architecture.settings import MAIN_SWITCHES, SETTINGS, Switch
from ..inventory import Inventory
from ..numerals import exact, in_words, percent, signed
from .markup import escape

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


class Mention(NamedTuple):
    """Words that stand for a part of the figure or, with no part, that stay on one line."""

    text: str
    part: str = ""


Sentence = list[str | Mention]


def finding(model: Model) -> tuple[Sentence, Sentence]:
    """A headline that names the largest part, and a sentence for all the others."""
    total = model.inventory.total
    present = parts(model.inventory)
    sized = [part for part in present if part.total]
    tables = [part for part in sized if part.key in TABLES]
    leaders = max([tables, *([part] for part in sized)], key=_sum)

    headline = _capitalised(_subject(leaders))
    verb = SUBJECTS[leaders[0].key][1]
    owner = "this model" if model.changes or not model.name else model.title
    share = percent(_sum(leaders), total)
    if model.checkpoint and model.checkpoint.is_lower_bound:
        headline += [f" {verb} {share} of the ", Mention(in_words(total))]
        headline.append(" parameters that we could count.")
    else:
        headline += [f" {verb} {share} of ", Mention(f"{owner}’s"), " ", Mention(in_words(total))]
        headline.append(" parameters.")

    others = sorted((p for p in sized if p not in leaders), key=lambda p: p.key != "attention")
    detail: Sentence = (
        _capitalised(_listed(others, total)) if others else ["There is nothing else."]
    )
    if model.inventory.idle:
        detail += [" Each token uses ", Mention(in_words(model.inventory.active)), "."]
    if any(part.reuses for part in present):
        detail += [" The ", Mention("output head", "head"), " reuses the token table."]
    if model.checkpoint and model.checkpoint.disagreements:
        detail.append(" That is by the config, and the files disagree.")
    return headline, detail


def describe(model: Model) -> str:
    """GPT-2 small; GPT-2 XL with an untied head; a custom GPT-2."""
    if is_custom(model):
        return f"a custom {model.family.title}"
    if model.checkpoint and model.checkpoint.partial:
        return f"{model.title} (partial)"
    if model.checkpoint and model.checkpoint.is_lower_bound:
        return f"{model.title}, at least"
    if has_unread_weights(model):
        return f"{model.title} (config only: its weights could not be read)"
    flipped = [s for key in model.changes if isinstance(s := SETTINGS[key], Switch)]
    states = [switch.states[model.values[switch.key]] for switch in flipped]
    return f"{model.title} with {' and '.join(states)}" if states else model.title


def has_unread_weights(model: Model) -> bool:
    files = model.opened
    return bool(files and not files.rows and files.contents.notes and not model.changes)


def is_custom(model: Model) -> bool:
    return any(key not in MAIN_SWITCHES for key in model.changes)


def routing(inventory: Inventory) -> str:
    """What follows the active count of a mixture of experts."""
    chosen, experts = inventory.routing or (0, 0)
    share = percent(inventory.active, inventory.total)
    return f"active per token ({share}), with {exact(chosen)} of {exact(experts)} experts"


def flip_html(model: Model, switch: Switch) -> str:
    """What it did to the total, if flipping this switch is what led to `model`."""
    state = model.values[switch.key]
    change = model.inventory.total - model.replace({switch.key: 1 - state}).inventory.total
    effect = switch.effects[state] if change else "this model has nothing that it changes"
    return f"<b>{signed(change)}</b>: {escape(effect)}."


def as_text(sentence: Sentence) -> str:
    return "".join(piece if isinstance(piece, str) else piece.text for piece in sentence)


def as_html(sentence: Sentence) -> str:
    return "".join(escape(piece) if isinstance(piece, str) else _span(piece) for piece in sentence)


def _span(mention: Mention) -> str:
    kind = f'"mention" data-part="{mention.part}"' if mention.part else '"whole"'
    return f"<span class={kind}>{escape(mention.text)}</span>"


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
