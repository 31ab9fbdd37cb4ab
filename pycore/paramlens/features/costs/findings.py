"""What the costs come to, in plain words."""

from ...model.layers import Attention
from ...model.parts import total_of
from ...numerals import exact, percent
from ...render.words import Mention, Sentence
from .estimate import Costs, Running, own_context
from .memory import bytes_of
from .units import counted, decimal_bytes, flops, gibibytes

_KINDS = {
    "full": "every token",
    "sliding": "a sliding window of {window}",
    "chunked": "a chunk of up to {window}",
    "latent": "a compressed latent for each token",
    "indexer": "an indexer’s keys",
    "compressed": "one entry for each {tokens}",
    "cross": "the encoder’s output",
}


def logits(costs: Costs) -> str:
    """What the floors omit. With a large vocabulary, the logits can exceed them."""
    if not costs.logits:
        return ""
    return (
        f"At this batch and context, training’s 32-bit logits alone add "
        f"{gibibytes(costs.logits)}, unless the loss is taken in pieces."
    )


def cache(costs: Costs, running: Running) -> Sentence:
    caching = [layers for layers in running.attention if layers.kv_values_per_entry]
    if not caching and not running.state:
        if running.attention:
            return ["An encoder reads a whole text at once, so it keeps no cache."]
        return ["With no attention layers, there is nothing to cache."]
    kept: dict[str, int] = {}
    for layers in caching:
        kept[_kept(layers)] = kept.get(_kept(layers), 0) + layers.layers
    clauses = [f"{counted(n, 'layer')} keep{'s' * (n == 1)} {what}" for what, n in kept.items()]
    if sharing := sum(layers.layers for layers in running.attention if layers.kind == "shared"):
        clauses.append(f"{exact(sharing)} more {'reuses' if sharing == 1 else 'reuse'} those")
    if running.state:
        size = decimal_bytes(running.state_bytes(costs.usage._replace(batch=1)))
        clauses.append(f"each sequence has a fixed state of {size}")
    listed = "; ".join(clauses)
    return [_growth(costs, caching), " ", listed[0].upper() + listed[1:], "."]


def _kept(layers: Attention) -> str:
    kind = "full" if layers.kind == "sliding" and not layers.window else layers.kind
    window, tokens = (counted(n, "token") for n in (layers.window, layers.tokens_per_entry))
    return _KINDS[kind].format(window=window, tokens=tokens)


def _growth(costs: Costs, caching: list[Attention]) -> str:
    growing = [layers for layers in caching if not layers.window and not layers.frames]
    if not growing:
        return "The cache stops growing." if caching else "The cache never grows."
    values = sum(
        layers.layers * layers.kv_values_per_entry // layers.tokens_per_entry for layers in growing
    )
    size = decimal_bytes(bytes_of(values, costs.usage.cache_precision))
    windowed = any(layers.window for layers in caching)
    return f"{'Past the window, each' if windowed else 'Each'} token adds {size} to the cache."


def compute(costs: Costs, running: Running) -> Sentence:
    inventory, context = costs.model.inventory, costs.usage.context
    total, head = running.flops(context), running.matrices["head"]
    share = percent(total_of(inventory, "embeddings"), inventory.total)
    sentence: Sentence = [f"One token takes {flops(total)}. ", Mention("Embeddings", "embeddings")]
    sentence.append(f" hold {share} of the parameters, but looking a token up is free.")
    if inventory.head_reuses:
        sentence += [" As the ", Mention("output head", "head")]
        sentence.append(f", the token table does {percent(head, total)} of the work.")
    if inventory.routing and inventory.idle:
        chosen, experts = inventory.routing
        sentence.append(f" Only {exact(chosen)} of {exact(experts)} experts run.")
    if inventory.roles["tower"]:
        sentence += [" ", Mention("Towers", "towers"), " run once for each image or sound."]
    return sentence


def attention(costs: Costs, running: Running) -> Sentence:
    if not running.attention:
        return ["With no attention, a token takes the same work however long the context is."]
    # The figure goes on past the model's own context, but the sentence stops there.
    contexts = costs.contexts()
    longest = max(own_context(costs.model) or contexts[-1], costs.usage.context)
    shortest = min(contexts[0], longest // 4 or 1)
    first, last = (
        f"{percent(running.roles(n)['attention'], running.flops(n))}{of} at {counted(n, 'token')}"
        for n, of in ((shortest, " of a token’s work"), (longest, ""))
    )
    limited = all(layers.window for layers in running.attention)
    why = "until its window is full" if limited else "so its work grows with the context"
    return [
        Mention("Attention", "attention"),
        f" scores each token against the others, {why}: {first}, and {last}.",
    ]
