"""Designs in words, for the page and the terminal alike."""

from ...model import fields as f
from ...model.model import Model
from ...model.parts import TABLES, total_of
from ...model.settings import show
from ...numerals import exact, percent, short
from ...render.words import Finding, Mention, Sentence
from .brief import Brief, Budget
from .search import CLOSE, Candidate

HOW_MANY = ("One", "Two", "Three", "Four", "Five")


def finding(brief: Brief, budget: Budget, candidates: list[Candidate]) -> Finding:
    shapes = f"{brief.like.family.title} shape{'s' * (len(candidates) > 1)}"
    vocab = brief.base.settings.get("vocab")
    vocabulary = f", with a vocabulary of {show(vocab)}" if vocab else ""
    headline = f"{HOW_MANY[len(candidates) - 1]} {shapes} within {budget}{vocabulary}."
    return Finding(headline, _trade_off(budget, candidates))


def _trade_off(budget: Budget, candidates: list[Candidate]) -> Sentence:
    """How the designs differ, or why they fall short of the budget."""
    left = budget.limit - (best := max(candidate.spent for candidate in candidates))
    if best < CLOSE * budget.limit:
        return [f"No usual shape with these settings comes nearer: the best leaves {short(left)}."]
    ends = [candidate.model.inventory for candidate in (candidates[0], candidates[-1])]
    narrow, wide = (percent(total_of(end, *TABLES), end.total) for end in ends)
    if narrow == wide or not ends[0].roles["token_embedding"]:
        return []
    subject: Sentence = [Mention("Embeddings", "embeddings")]
    if ends[0].roles["head"]:
        subject += [" and the ", Mention("output head", "head")]
    return [*subject, f" take {narrow} of the first and {wide} of the last: they grow with width."]


def character(index: int, candidates: list[Candidate]) -> str:
    """Only the two ends have a name, and only for what sets them apart."""
    first, last = (candidate.model.values for candidate in (candidates[0], candidates[-1]))
    if 0 < index < len(candidates) - 1:
        return ""
    differences = {
        ("deep", "shallow"): first[f.layers] > last[f.layers],
        ("narrow", "wide"): first[f.width] < last[f.width],
    }
    words = [pair[index > 0] for pair, differs in differences.items() if differs]
    return " and ".join(reversed(words) if index else words).capitalize()


def use(budget: Budget, candidate: Candidate) -> str:
    """99.1% of the budget; 23.7B in all"""
    inventory = candidate.model.inventory
    share = f"{percent(candidate.spent, budget.limit, 1)} of the budget"
    if candidate.spent != inventory.total:
        return f"{share}; {short(inventory.total)} in all"
    return f"{share}; {short(inventory.active)} active" if inventory.idle else share


def outline(model: Model) -> str:
    """26 layers, 512 wide"""
    values = model.values
    depth = exact(values[f.layers])
    if "decoder_layers" in model.blueprint.settings:
        depth += f" + {exact(values[f.decoder_layers])}"
    return f"{depth} layer{'s' * (depth != '1')}, {exact(values[f.width])} wide"


def details(model: Model) -> list[str]:
    """8 heads of 64; FFN 2,048"""
    values, has, found = model.values, model.blueprint.settings, []
    roles = model.inventory.roles
    if "heads" in has:
        size = f" of {exact(values[f.head_dim])}" if "head_dim" in has else ""
        found.append(f"{exact(values[f.heads])} head{'s' * (values[f.heads] > 1)}{size}")
    if "kv_heads" in has and values[f.kv_heads] != values[f.heads]:
        found.append(f"{exact(values[f.kv_heads])} key-value head{'s' * (values[f.kv_heads] > 1)}")
    if "ssm_heads" in has:
        found.append(f"{exact(values[f.ssm_heads])} mixer heads")
    if model.inventory.routing:
        chosen, experts = map(exact, model.inventory.routing)
        found.append(f"{chosen} of {experts} experts, {exact(values[f.expert_ffn])} wide")
    elif "ffn" in has and roles["ffn"]:
        found.append(f"FFN {exact(values[f.ffn])}")
    return found
