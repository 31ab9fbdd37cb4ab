"""A model at any vocabulary. Each token adds the same rows, so two counts give all the others."""

from ...model.model import Model
from ...model.parts import GROUPS, TABLES, total_of
from ...model.settings import VOCAB


class VocabLine:
    def __init__(self, model: Model) -> None:
        one, two = (model.replace({"vocab": vocab}).inventory for vocab in (1, 2))
        self._first = {key: total_of(one, key) for key in GROUPS}
        self._per_token = {key: total_of(two, key) - self._first[key] for key in GROUPS}

    def held(self, vocab: int, *parts: str) -> int:
        return sum(self._first[key] + (vocab - 1) * self._per_token[key] for key in parts)

    def total(self, vocab: int) -> int:
        return self.held(vocab, *GROUPS)

    def tables_pass_half(self) -> int | None:
        """The smallest allowed vocabulary at which embeddings and head are over half."""
        short_at_one, short_at_two = (self.total(n) - 2 * self.held(n, *TABLES) for n in (1, 2))
        if short_at_one < 0:
            return 1
        vocab = 2 + short_at_one // (short_at_one - short_at_two)
        return vocab if vocab <= VOCAB.limits[1] else None
