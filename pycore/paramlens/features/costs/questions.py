"""Three questions, each answered in one sentence: to run it, to fine-tune it, to train it."""

from ...numerals import exact, in_words
from ...render import words
from ...render.words import Mention, Sentence
from .cards import CARDS
from .estimate import Costs, own_context
from .memory import PRECISIONS
from .run import CHINCHILLA
from .tuning import Tuning, added_tokens
from .units import counted, decimal_bytes, duration, flops, gibibytes

TITLES = ("To run it", "To fine-tune it", "To train it")


def to_run(costs: Costs) -> Sentence:
    model, (context, batch, precision, _) = costs.model, costs.usage
    size = model.inventory.marked(costs.weights + costs.cache, decimal_bytes)
    if model.is_adapter:
        return ["This adapter’s own weights take ", Mention(size), ", on top of its base model’s."]
    name = words.subject(model)
    start: Sentence = [f"Running {name} takes at least ", Mention(size.removeprefix("at least "))]
    bits = f"{PRECISIONS[precision]}-bit weights"
    if not costs.cache:
        return [*start, f" of memory, for its {bits}."]
    tokens, own = counted(context, "token"), own_context(model)
    load = tokens if batch == 1 else f"{exact(batch)} sequences of {tokens}"
    beyond = f", though it was made for at most {exact(own)}" if own and context > own else ""
    weights, cache = decimal_bytes(costs.weights), decimal_bytes(costs.cache)
    return [*start, f" of memory: {weights} of {bits} and {cache} of cache for {load}{beyond}."]


def to_fine_tune(costs: Costs, tuning: Tuning) -> Sentence:
    def size(method: str) -> Mention:
        text = costs.model.inventory.marked(tuning.floors[method].size, gibibytes)
        return Mention(text.removeprefix("at least "))

    full: Sentence = ["Training every weight takes at least ", size("full")]
    if not (adapted := tuning.adapted):
        return [*full, "."]
    targets = words.lora_targets(adapted.value("lora_targets"))
    trained = in_words(adapted.inventory.trainable)
    example = "" if costs.model.lora else ", for example,"
    return [
        *full,
        f"; {words.lora_name(adapted)} on {targets}{example} trains {trained} parameters in ",
        size("lora"),
        ", or in ",
        size("qlora"),
        " as QLoRA.",
    ]


def to_train(costs: Costs) -> Sentence:
    run, tokens = costs.run, costs.tokens
    work = costs.training_flops(tokens)
    ratio = tokens_per_parameter(costs, tokens)
    if costs.model.lora:
        start = f"Training the adapters on {in_words(tokens)} tokens takes "
    else:
        beside = f"{ratio} for each parameter, against Chinchilla’s {CHINCHILLA}"
        beside = beside if run.tokens else f"Chinchilla’s {CHINCHILLA} for each parameter"
        start = f"Training on {in_words(tokens)} tokens ({beside}) takes "
    hours = Mention(duration(run.hours(tokens, work)))
    return [start, Mention(flops(work)), ": about ", hours, f" {pace(costs)}."]


def pace(costs: Costs) -> str:
    run = costs.run
    if run.throughput:
        return f"at {counted(run.throughput, 'token')} a second"
    cards = "one" if run.cards == 1 else f"{exact(run.cards)} ×"
    return f"on {cards} {CARDS[run.card].title} at {run.utilisation:g}% of its peak"


def tokens_per_parameter(costs: Costs, tokens: int) -> str:
    ratio = tokens / costs.model.base.inventory.total
    return exact(round(ratio)) if ratio >= 100 else f"{ratio:.3g}"


def on_added_tokens(costs: Costs) -> str:
    added = added_tokens(costs.model, costs.run.add_tokens)
    if not added:
        return ""
    start = f"Adding {counted(costs.run.add_tokens, 'token')} to the vocabulary adds"
    if "tied" not in added:
        return f"{start} {exact(added['as_it_is'])} parameters."
    own = "tied" if costs.model.value("tied") else "untied"
    return (
        f"{start} {exact(added['tied'])} parameters with a tied head, and "
        f"{exact(added['untied'])} with an untied one. This model’s is {own}."
    )
