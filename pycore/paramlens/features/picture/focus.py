"""Where the reader is looking: a path such as `layers/3/attention.query.weight`."""

from typing import NamedTuple

from .guessed_sites import sublayer_named
from .structure import Block, Layer, Piece, Stage


class Focus(NamedTuple):
    stage: Stage
    number: int = 1
    block: Block | None = None
    piece: Piece | None = None

    @property
    def layer(self) -> Layer:
        return self.stage.layer(self.number)

    @property
    def path(self) -> str:
        steps = [self.stage.key, str(self.number)] if self.stage.stacked else [self.stage.key]
        leaf = self.piece or (self.block if self.stage.stacked else None)
        return "/".join([*steps, leaf.key] if leaf else steps)

    def in_layer(self, number: int) -> "Focus":
        """The same tensor or block in another layer or, if it has none, that whole layer."""
        for leaf in [step.key for step in (self.piece, self.block) if step]:
            if (found := _inside([self.stage], number, leaf)) and found.number == number:
                return found
        return Focus(self.stage, number)


def find(stages: list[Stage], path: str) -> Focus | None:
    """The nearest thing to `path` that the model has. None is the whole model."""
    key, *rest = path.strip().split("/")
    number = 1
    if rest and rest[0].isdecimal():
        number = int(rest.pop(0)[:12])
    leaf = rest[0] if rest else ""
    named = [stage for stage in stages if stage.key == key] or [
        stage for stage in stages if stage.stacked and stage.section in _sections(key)
    ]
    if not named:
        # A bare name of a block or a tensor, such as `attention`. The language model comes first.
        return _inside(stages[::-1], 1, key) if key else None
    number = min(max(number, 1), named[0].depth)
    found = _inside(named, number, leaf) or _inside(
        named, number, sublayer_named(leaf[:200], "other")
    )
    return found if found and leaf else Focus(named[0], number)


def first_with(stage: Stage, leaf: str) -> Focus | None:
    return _inside([stage], 1, leaf)


def _sections(key: str) -> tuple[str, ...]:
    """One model's layers are another's decoder, or its encoder."""
    section = key.partition(".")[0]
    stacks = ("layers", "decoder", "encoder")
    return stacks if section in stacks else (section,)


def _inside(stages: list[Stage], number: int, leaf: str) -> Focus | None:
    """The block or tensor called `leaf`, in the layer nearest to `number` that has one."""
    found = []
    for stage in stages:
        first = 1
        for layer, repeats in stage.runs:
            nearest = min(max(number, first), first + repeats - 1)
            first += repeats
            for block in layer:
                piece = next((p for p in block.pieces if leaf in (p.key, p.tensor.name)), None)
                if piece or block.key == leaf:
                    found.append(Focus(stage, nearest, block, piece))
    return min(found, key=lambda focus: abs(focus.number - number), default=None)
