"""Which rank and targets give a count of trainable parameters."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import product

from ...errors import ModelError
from ...model.editing import edit
from ...model.lora import COPY, THIN, Targets, adapted
from ...model.model import Model
from ...model.settings import Value
from ...numerals import exact
from ...render import words
from .claim import Claim, read_claim
from .working import Explanation, Step

LARGEST_RANK = 1024
USUAL_RANKS = (16, 8, 32, 64, 4, 128, 256)
DIGITS_FOR_USUAL = 3
DIGITS_FOR_ANY = 6
"""With fewer, some rank or other would fit by chance."""
_WHOLE = {"table": "the token table", "head": "the head", "both": "the table and the head"}
_NUMBER = r"\W{0,3}(\d[\d,_]{0,30}(?:\.\d{1,9})?[kmb]?)"


def read_peft_line(text: str) -> tuple[Claim, int | None] | None:
    """The two counts in "trainable params: 6,815,744 || all params: 8,037,076,992 || …"."""
    trainable, everything = (
        re.search(rf"{word} (?:model )?param(?:eter)?s{_NUMBER}", text[:1000].lower())
        for word in ("trainable", "all")
    )
    if not trainable:
        return None
    claim, total = (m and read_claim(m[1].rstrip(",")) for m in (trainable, everything))
    assert claim
    return claim._replace(unit=1) if claim.in_full else claim, total.value if total else None


def own_lora_counts(model: Model) -> list[Explanation]:
    return [_explained(model, False), _explained(model, True)] if model.lora else []


def lora_counts(base: Model, claim: Claim, all_params: int | None = None) -> list[Explanation]:
    """`claim` may be either of PEFT's counts. `all_params` is the other, if it came in a line."""
    total = base.inventory.total
    with_base = all_params is None and total < claim.value < 2 * total
    is_precise = claim.digits >= DIGITS_FOR_ANY or all_params is not None
    if not is_precise and (
        with_base or claim.digits < DIGITS_FOR_USUAL or claim.value > total / 10
    ):
        return []
    found: dict[object, Model] = {}
    for settings, per_rank, fixed in _setups(base, plain=not is_precise):
        start = total * with_base + fixed
        rank = round((claim.value - start) / per_rank)
        is_likely = rank in USUAL_RANKS or (is_precise and 0 < rank <= LARGEST_RANK)
        if is_likely and claim.fits(start + rank * per_rank):
            with suppress(ModelError):
                model = edit(base, settings | {"lora": rank})
                if claim.fits(total * with_base + model.inventory.trainable):
                    found.setdefault((rank, per_rank, fixed), model)
    likeliest = sorted(found.values(), key=lambda model: model.value("lora") not in USUAL_RANKS)
    return [_doubted(_explained(model, with_base), model, all_params) for model in likeliest]


@lru_cache(maxsize=2)
def _setups(base: Model, plain: bool) -> list[tuple[dict[str, Value], int, int]]:
    """Settings, the parameters that each unit of rank adds, and those that come with any rank."""
    try:
        targets = Targets(base)
    except ModelError:
        return []
    known = targets.words()
    if not known or not base.blueprint.is_from_transformers:
        return []
    with suppress(ModelError):  # As most recipes list them, which leaves out a tower's own names.
        both = (targets.adapters(word, 1)[1]["target_modules"] for word in ("attention", "ffn"))
        known.append(",".join(name for names in both for name in names))
    copies, found = {}, []
    for whole in ("none",) if plain else ("none", *_WHOLE):
        with suppress(ModelError):
            copies[whole] = sum(tensor.total for tensor in targets.plan(1, known[0], whole).whole)
    for word in known:
        with suppress(ModelError):
            inventory = adapted(base.inventory, targets.plan(1, word))
            thin = [t for t in inventory.tensors if t.site and t.site.term in THIN]
            outputs = sum(t.total for t in thin if t.name.endswith("lora_B"))
            for dora, (whole, copied) in product((0,) if plain else (0, 1), copies.items()):
                settings: dict[str, Value] = {
                    "lora_targets": word,
                    "lora_whole": whole,
                    "dora": dora,
                }
                found.append((settings, sum(t.total for t in thin), copied + dora * outputs))
    return sorted(found, key=lambda setup: setup[2])


def _explained(model: Model, with_base: bool) -> Explanation:
    rank, base = model.value("lora"), model.base.inventory.total

    def added(*terms: str) -> int:
        return sum(t.total for t in model.inventory.tensors if t.site and t.site.term in terms)

    per_rank = f"{exact(rank)} × {exact(added(*THIN) // rank)} inputs and outputs"
    steps = [
        Step("The frozen model", base * with_base),
        Step("Two thin matrices beside each target", added(*THIN), per_rank),
        Step("A magnitude for each output", added("lora.magnitude")),
        Step("Copies that are trained whole", added(COPY)),
    ]
    title = f"{words.lora_name(model)} on {words.lora_targets(model.value('lora_targets'))}"
    if whole := _WHOLE.get(model.value("lora_whole")):
        title += f", with {whole} trained whole"
    changed = model.changes.keys() - model.base.changes.keys()
    settings = " ".join(f"{key}={value}" for key, value in model.changes.items() if key in changed)
    return Explanation(
        "lora_all_params" if with_base else "lora_trainable",
        f"The model with {title}" if with_base else title,
        f"PEFT’s “{'all' if with_base else 'trainable'} params”. Here, set {settings}",
        [step for step in steps if step.amount],
    )


def _doubted(way: Explanation, model: Model, all_params: int | None) -> Explanation:
    if all_params in (None, model.inventory.total):
        return way
    doubt = (
        f"That would make all params {exact(model.inventory.total)}, not {exact(all_params or 0)}: "
        "the line’s model may have another vocabulary or head, or packed weights."
    )
    return way._replace(inference=doubt)
