"""The size in a model's name, which is a label and not a count."""

import re

from ...model.model import Model
from ...numerals import short
from .claim import Claim
from .working import Explanation, Step, from_total

SIZE = r"(?<![a-z\d.])[ae]?(\d{1,4}(?:\.\d{1,3})?)([mbt])(?![a-z\d])"
"""7B and 0.5b, and the active A3B or effective E2B; but not a part of 8x7B."""
SCALES = {"m": 10**6, "b": 10**9, "t": 10**12}


def size_in_name(model: Model, claim: Claim) -> list[Explanation]:
    total = model.inventory.total
    names = f"{model.title} {model.name} {model.blueprint.data.get('_name_or_path')}".lower()
    # 175.0B claims more than the name 175B does.
    sizes = [
        round(float(figure) * SCALES[scale])
        for figure, scale in re.findall(SIZE, names)
        if claim.in_full or claim.digits <= len(figure.replace(".", ""))
    ]
    # A name may also give a context of 1M, or 3T tokens of training.
    if claim.value not in sizes or not total / 100 < claim.value < total * 2:
        return []
    steps = from_total(model, Step(f"The difference to {short(claim.value)}", claim.value - total))
    return [Explanation("name", "The size in its name", "whoever named the model", steps)]
