"""The presets that a number fits, for when the model at hand is not the one that it is about."""

from typing import NamedTuple

from ...model.model import Model
from ...sources.presets import entries, presets
from ..count.conventions import worth_showing
from .matching import Verdict

MOST_OFFERED = 4


class Other(NamedTuple):
    model: Model
    convention: str
    """Which of its counts fits: "total", "active per token" or "non-embedding"."""


def others_that_fit(model: Model, verdict: Verdict) -> list[Other]:
    """Totals first, and among equals the model's own series."""
    claim = verdict.claim
    if verdict.matches or claim.byte_power is not None:
        return []
    series = entries()[model.name].series if model.name else ""
    found = []
    for name, other in presets().items():
        counts = [("total", other.inventory.total)]
        counts += [(c.term.lower(), c.value) for c in worth_showing(other)]
        if count := next((term for term, value in counts if claim.fits(value)), None):
            is_related = bool(series) and entries()[name].series == series
            rank = count == "non-embedding", not is_related, count != "total"
            found.append((rank, Other(other, count)))
    return [other for _, other in sorted(found, key=lambda pair: pair[0])[:MOST_OFFERED]]
