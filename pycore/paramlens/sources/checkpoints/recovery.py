"""Settings from tensors alone, for a model that is exactly a decoder that our blocks describe."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import product
from math import gcd, prod

from ...errors import ModelError, Problem
from ...families._decoders import nearest_type
from ...model import fields as f
from ...model.blocks import attention, decoder
from ...model.blocks.compose import NOTHING, group
from ...model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ...model.blocks.heads import OUTPUT_BIAS
from ...model.blueprint import Blueprint
from ...model.editing import asking
from ...model.expressions import Field, Values
from ...model.inventory import Inventory
from ...model.layers import Block, Role
from ...model.model import Model
from ...model.settings import SETTINGS, Number
from .checkpoint import Contents
from .roles import assigned, is_bias, is_matrix
from .rows import Row
from .stored_blueprint import StoredBlueprint, certainty_of

Start = dict[Field[int] | Field[str], object]
RECOVERED = "The settings were recovered from the tensors, and rebuild the same ones."
_QK_NORM = re.compile(r"(?i)(?<![a-z])(q|k|query|key)_?(layer_?)?(norm|ln)|(norm|ln)_[qk]\b")


class _MismatchError(Exception):
    """The tensors are not those of a plain decoder."""


def _require(condition: object) -> None:
    if not condition:
        raise _MismatchError


class RecoveredBlueprint(Blueprint):
    """Until a setting is changed, its inventory is the model's own tensors, by their own names."""

    def __init__(self, contents: Contents, shapes: "_Shapes", norms: Block, final: bool) -> None:
        routed, gated = f.experts in shapes.start, bool(shapes.start[f.gated])
        super().__init__({"model_type": nearest_type(routed, gated, shapes.has_head_norms)})
        self._contents = contents
        self.unknown = shapes.unknown
        self.start |= {field: v for field, v in shapes.start.items() if field in self.start}
        if "context" in self.unknown:
            del self.start[f.context]
        blocks = self.family.changed(attention=shapes.attention, norms=norms).blocks()
        self.specs = group(
            blocks if final else blocks[: -len(decoder.FINAL_NORM)],
            self.head.block,
            OUTPUT_BIAS if shapes.has_output_bias else NOTHING,
        )
        if "heads" in self.unknown:
            self.waiting = ("heads", "kv_heads", "head_dim", *["width"] * (self.start[f.heads] > 1))
        if "context" in self.unknown:
            self.waiting += ("context", "positions")
        asked = f" {asking(self.unknown)} No count depends on that." if self.unknown else ""
        self.notes, self.warnings = (RECOVERED + asked,), ()

    @cached_property
    def settings(self) -> tuple[str, ...]:
        return tuple(key for key in super().settings if key not in self.waiting)

    def possible(self, key: str) -> list[int]:
        """What a menu offers for one of the `unknown` settings."""
        if key == "context":
            return [2**power for power in range(5, 21)]
        values = Values(self.start)
        queries, keys = values[attention.QUERY_SIZE], values[attention.KEY_SIZE]
        return [n for n in range(1, 257) if not queries % n and not keys % (queries // n)]

    def given(self, key: str, value: int) -> Model:
        from .assembly import joined

        contents = self._contents
        model = joined(contents._replace(given=(*contents.given, (key, value))), None)
        if key in model.blueprint.unknown:
            values = Values(self.start)
            sizes = sorted({values[attention.QUERY_SIZE], values[attention.KEY_SIZE]})
            message = (
                f"This model cannot have {value:,} heads: whole heads of one size must fill its "
                f"projections, which are {' and '.join(f'{size:,}' for size in sizes)} wide."
            )
            raise ModelError(Problem(key, message))
        return model

    def build(self, values: Values) -> Inventory:
        declared = super().build(values)
        declared.certainty = certainty_of(self._contents)
        if values.fields != self.start:
            return declared
        own = StoredBlueprint(self._contents._replace(tied=bool(values[f.tied]))).build(values)
        own.as_blocks = declared
        return own


def recovered(contents: Contents) -> Blueprint | None:
    rows = assigned(contents.rows, contents.roles)
    learned = [row for row in rows if row.is_learned]
    is_plain = not (contents.missing or contents.is_adapter or contents.config_unused)
    if not is_plain or contents.shares_layers or any(r.doubt in ("bits", "packing") for r in rows):
        return None
    for blueprint in _candidates(contents, learned):
        declared = Blueprint.build(blueprint, Values(blueprint.start))
        rebuilt = [
            Row(t.name, t.shape, t.shape, t.count, "", None, "weight", t.role, "", "")
            for t in declared.tensors
        ]
        if _summary(rebuilt) == _summary(learned):
            return blueprint
    return None


def _summary(rows: list[Row]) -> Counter[object]:
    """Equal for the same tensors, however projections are transposed, fused or split by head."""
    found: Counter[object] = Counter()
    for row in rows:
        if row.role in ("attention", "ffn", "experts"):
            found[row.role, is_matrix(row)] += row.total
        else:
            found[row.role, tuple(sorted(n for n in row.shape if n > 1))] += row.copies
    return found


def _candidates(contents: Contents, rows: list[Row]) -> Iterator[RecoveredBlueprint]:
    tables = [row for row in rows if row.role == "token_embedding"]
    if len(tables) != 1 or len(tables[0].shape) != 2 or not all(row.role for row in rows):
        return
    repeats = gcd(*(row.copies for row in rows if row.role in ("attention", "ffn", "router")))
    # Square matrices in a list fold into one row, so every row may have two for each layer.
    for width, layers in product(reversed(tables[0].shape), {repeats, repeats // 2} - {0}):
        with suppress(_MismatchError):
            shapes = _Shapes(contents, rows, width, layers)
            kinds = (decoder.NORMS, decoder.SANDWICH_NORMS, decoder.PARALLEL_NORM)
            for norms, final in product(kinds, (True, False)):
                yield RecoveredBlueprint(contents, shapes, norms, final)


class _Shapes:
    """What the tensors say, if the model has this width and this many layers."""

    def __init__(self, contents: Contents, rows: list[Row], width: int, layers: int) -> None:
        self._rows, self._width, self._layers = rows, width, layers
        self._given = dict(contents.given)
        self.start: Start = {f.width: width, f.layers: layers}
        self.unknown: tuple[str, ...] = ()
        self.attention = attention.ATTENTION
        self.has_head_norms = False
        self._read_feed_forward(contents.routing)
        self._read_attention()
        self._read_tables()
        norms = self._having("norm")
        has_bias = any(is_bias(row.name) for row in norms)
        self.start[f.norm] = "layer" if has_bias else "rms" if norms else "none"
        for field, value in self.start.items():
            if isinstance(setting := SETTINGS[field.name], Number) and isinstance(value, int):
                _require(setting.limits[0] <= value <= setting.limits[1])

    def _having(self, role: Role) -> list[Row]:
        return [row for row in self._rows if row.role == role]

    def _sizes(self, role: Role, experts: int = 1) -> list[int]:
        """What each of one layer's matrices maps the width to or from, in order of size."""
        sizes = []
        for row in filter(is_matrix, self._having(role)):
            stacked = experts if len(row.shape) == 3 and role == "experts" else 1
            copies, spare = divmod(row.copies * stacked, self._layers * experts)
            _require(self._width in row.shape and not spare)
            size = prod(row.shape) // self._width // stacked
            if role == "attention" and size < self._width and row.name.count("*") and copies > 2:
                self._given["heads"] = max(self._given.get("heads", 0), copies)
                size, copies = size * copies, 1
            elif role == "attention" and row.shape[:-2] == (self._width,) and not _is_fused(row):
                self._given["head_dim"] = row.shape[2]  # Flax keeps an axis for the heads.
            _require(copies <= 4)
            sizes += [size] * copies
        return sorted(sizes)

    def _bias_size(self, role: Role) -> int:
        return sum(row.total for row in self._having(role) if not is_matrix(row)) // self._layers

    def _read_feed_forward(self, routing: tuple[int, int] | None) -> None:
        if self._having("experts"):
            _require(routing)
            chosen, experts = routing or (1, 1)
            self.start |= {f.experts: experts, f.experts_per_token: chosen}
            sizes = self._sizes("experts", experts)
        else:
            sizes = self._sizes("ffn")
        _require(sizes)
        inner = sizes[0]
        gated = sizes in ([inner] * 3, [inner, 2 * inner])
        _require(gated or sizes == [inner] * 2)
        follows = not (gated or f.experts in self.start) and inner == 4 * self._width
        self.start |= {
            f.gated: int(gated),
            f.ffn: FOUR_TIMES_WIDTH if follows else inner,
            f.ffn_bias: int(bool(self._bias_size("ffn"))),
        }

    def _read_attention(self) -> None:
        sizes = self._sizes("attention")
        _require(len(sizes) > 1)
        if len(sizes) == 2:
            self.attention = attention.FUSED_ATTENTION
            queries, keys = sizes[0], (sizes[1] - sizes[0]) // 2
        elif len(sizes) == 3:  # Keys and values in one matrix, unless there is no output matrix.
            _require(any(map(_is_fused, self._having("attention"))))
            queries, keys = sizes[1], (sum(sizes) - 2 * sizes[1]) // 2
        else:
            queries, keys = sizes[-1], sizes[0]
            _require(sizes == [keys, keys, queries, queries])
        _require(keys and not queries % keys)
        biases = self._bias_size("attention")
        qkv_bias = biases >= queries + 2 * keys
        self.start[f.qkv_bias] = int(qkv_bias)
        self.start[f.output_bias] = int(biases > qkv_bias * (queries + 2 * keys))

        norms = [prod(row.shape) for row in self._having("norm") if _QK_NORM.search(row.name)]
        if norms and max(norms) < queries:
            self._given["head_dim"] = norms[0]
            self.attention = group(self.attention, attention.HEAD_NORMS)
            self.has_head_norms = True
        elif norms:
            self.attention = group(self.attention, attention.WHOLE_QK_NORMS)
        self._read_heads(queries, keys)

    def _read_heads(self, queries: int, keys: int) -> None:
        heads = self._given.get("heads")
        stated = (self._given.get("head_dim"), heads and not queries % heads and queries // heads)
        size = next((n for n in stated if n and not keys % n), 0)
        if not size:
            # The count is the same for any heads, so the fewest that fit stand in, and are hidden.
            self.unknown, size = ("heads",), keys
        self.start |= {
            f.heads: queries // size,
            f.kv_heads: attention.ONE_PER_HEAD if keys == queries else keys // size,
            f.head_dim: attention.WIDTH_OVER_HEADS if queries == self._width else size,
        }

    def _read_tables(self) -> None:
        vocab = self._having("token_embedding")[0].total // self._width
        positions = sum(row.total for row in self._having("position_embedding")) // self._width
        head = self._having("head")
        self.has_output_bias = not all(map(is_matrix, head))
        self.start |= {
            f.vocab: vocab,
            f.tied: int(not any(map(is_matrix, head))),
            f.positions: "learned" if positions else "rotary" if self.start[f.gated] else "none",
        }
        if context := positions or self._given.get("context"):
            self.start[f.context] = context
        else:
            self.unknown += ("context",)


def _is_fused(row: Row) -> bool:
    return bool(re.search(r"(?i)kv|key_value", row.name))
