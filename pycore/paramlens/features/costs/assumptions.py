"""What each formula takes for granted. A model is told only what applies to it."""

from ...model import fields as f
from .cards import CARDS
from .estimate import Costs, Running
from .memory import PRECISIONS

_WEIGHTS = (
    "Parameters × bits ÷ 8, idle experts and towers included. Quantised files are larger: they "
    "add scales, and keep some tensors at more bits. A GB is 1,000³ bytes and a GiB is 1,024³; "
    "graphics cards are measured in GiB."
)
_TRAINING = (
    "In full training, every parameter is trained with Adam in mixed precision, at 16 bytes each: "
    "2 for the weight, 2 for its gradient, 4 for a 32-bit copy and 8 for two moments. Plain 32-bit "
    "training comes to 16 too. Activations are extra, and can be the larger part."
)
_LORA = (
    "The frozen weights take 2 bytes each. Adapters are kept at 32 bits, so with their gradients "
    "and Adam’s two moments they take 16; a table or head that is trained whole stays at 16 bits, "
    "and takes 8. QLoRA keeps every matrix but the tables and the head at 4.127 bits, scales "
    "included. It takes more if stacked experts are not quantised, or the rest is cast to 32 bits."
)
_RUN = (
    "Three times the forward pass of a token halfway along the context, less the gradients that "
    "frozen matrices do not need. Recomputing activations adds up to a third. Chinchilla’s 20 "
    "tokens for each parameter (Hoffmann and others, 2022) is the cheapest way to a given loss; "
    "models that will be run a lot are trained for far longer. {title}’s peak of {peak:g} TFLOPs a "
    "second, dense and at 16 bits, is from {source}."
)
_FLOPS = (
    "One forward pass, for the last token of the context: 2 for each weight in a matrix that it "
    "meets. Lookups, norms, biases, activations and softmax count as nothing. Training takes "
    "about three times as much."
)
_SCORES = (
    "2 × heads × (key size + value size) in each layer, for each token that it sees. Over a whole "
    "text, a decoder’s average token sees only half of the context: without a window, halve this."
)
_BY_KIND = {
    "sliding": "A sliding layer keeps its window. Between steps, transformers keeps one token "
    "fewer; a server that does not trim its cache keeps them all.",
    "chunked": "A chunked layer is counted at its fullest, at the end of a chunk.",
    "latent": "Latent layers keep the compressed latent and its rotary key, as servers and current "
    "transformers do. Older versions kept every head’s keys and values, many times as much.",
    "indexer": "An indexer keeps a small key of its own for each entry.",
    "compressed": "A key is its own value and is kept once; transformers keeps the window’s twice.",
    "shared": "Layers that reuse another’s keys and values keep none.",
    "recurrent": "A state-space layer’s state does not grow. It is counted at 32 bits, as "
    "transformers keeps it; some servers use 16.",
    "convolution": "A convolution keeps one input for each weight, at 16 bits or more.",
}
_FLOPS_BY_KIND = {
    "latent": "Latents are expanded once for each token, as in training. Decoding straight from "
    "the latent saves memory, but its scores take several times as many FLOPs.",
    "indexer": "The indexer scores every entry, and attention only those that it picks.",
    "recurrent": "Updating the recurrent state is left out.",
}


def assumptions(costs: Costs) -> dict[str, str]:
    """By the figure that they bear on."""
    found = {"Weights": _WEIGHTS} | ({"Training": _TRAINING} if costs.training else {})
    if costs.tuning and costs.tuning.adapted:
        found["LoRA"] = _LORA
    if running := costs.running:
        kinds = {each.kind for each in running.attention} | {each.kind for each in running.state}
        if costs.cache:
            found["Cache"] = " ".join(_on_cache(costs, kinds))
        found["FLOPs"] = " ".join(_on_flops(costs, running, kinds))
        if running.attention:
            found["Attention’s scores"] = _SCORES
        card = CARDS[costs.run.card]
        found["The run"] = _RUN.format(title=card.title, peak=card.peak / 1e12, source=card.source)
    return found


def _on_cache(costs: Costs, kinds: set[str]) -> list[str]:
    model, bits = costs.model, PRECISIONS[costs.usage.cache_precision]
    notes = [f"Layers × values kept × tokens × batch, at {bits} bits, with every sequence full."]
    if "full" in kinds or ("sliding" in kinds and "compressed" not in kinds):
        notes.append("A layer keeps a key and a value for each key-value head.")
    notes += [note for kind, note in _BY_KIND.items() if kind in kinds]
    if remark := model.values[f.cache_remark]:
        notes.append(remark)
    config = model.blueprint.text_config
    asks = config.get("sliding_window") and config.get("use_sliding_window") is not False
    if asks and not model.has(f.window):
        notes.append("The config’s sliding_window is ignored: this type’s attention has none.")
    return notes


def _on_flops(costs: Costs, running: Running, kinds: set[str]) -> list[str]:
    inventory = costs.model.inventory
    notes = [_FLOPS, *(note for kind, note in _FLOPS_BY_KIND.items() if kind in kinds)]
    if inventory.roles["tower"]:
        notes.append("Towers run once for each image or sound, and are left out.")
    remarks = (tensor.origin[0].repeat.remark for tensor in inventory.tensors if tensor.origin)
    notes += filter(None, dict.fromkeys(remarks))
    if frames := max((layers.frames for layers in running.attention), default=0):
        notes.append(f"The decoder attends to, and caches, one sound of {frames:,} frames.")
    elif costs.model.has(f.decoder_layers):
        notes.append("Input and output are each a context long; a token is one of each.")
    return notes
