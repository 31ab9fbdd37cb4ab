"""Roles that names do not give: inferred from classes, structure and shapes, or the user's own."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from math import prod

from ...model.layers import Role
from .rows import Row

Classes = Mapping[str, str]
"""A live model's modules, by path, and the name of each one's class."""
LEAST_SUBWORD_VOCAB = 5_000
"""Of two tables that nothing else tells apart, one this long is the tokens'."""

_SUBLAYERS: tuple[tuple[Role, str], ...] = (
    ("router", r"\w*(router|(moe|top_?k)_?gate)|gating(_?network)?"),
    ("experts", r"\w*experts?"),
    ("state_space", r"\w*(mamba|ssm|deltanet)\w*|s[46]"),
    (
        "attention",
        r"\w*(attn|attention)|[mgc]?[hqs]a|mhsa|self_?att|(to_|w_?|lin(ear)?_?)?(q?kv|[qkv])(_?w)?"
        r"|(to_?|w_?)?(quer(y|ies)|keys?|values?)(_proj|_linear)?",
    ),
    ("ffn", r"\w*(mlp|ffn|feed_?for?ward|glu)(_?(block|layer|network|net))?|\w*ffw?d?|dense_?ffn?"),
)
"""A module's name or class, in lower case and without its number."""
_TABLE = re.compile(r"(?<!un)emb|tok|word|vocab|\blut\b|table|lookup|\bw_?[et]\b")
_POSITIONS = re.compile(r"(?<![a-z])pos(?!t)|position|\bw_?p\b|\bpe\b")
_OUTPUT = re.compile(r"head|out|logit|unemb|generator|decod|classif|pred|final|\bw_u\b")
_NORM = re.compile(r"\w*norm(s|gated|alization|\dd)?|ln\w*|rms")
_BIAS = re.compile(r"\w*bias|b(_?\w|_in|_out)?|beta|shift|offset")


def is_bias(name: str) -> bool:
    return bool(_BIAS.fullmatch(name.rpartition(".")[2].lower()))


def is_matrix(row: Row) -> bool:
    return sum(n > 1 for n in row.shape) > 1 and not is_bias(row.name)


def module_of(name: str) -> str:
    return name.rpartition(".")[0] or name


class _Tensor:
    """A row, with the words that its modules' names and classes add, outermost first."""

    def __init__(self, row: Row, example: str, classes: Classes) -> None:
        self.row, self.role = row, row.role
        self.module, self.is_matrix = module_of(row.name), is_matrix(row)
        self.sides = tuple(n for n in row.shape if n > 1)
        pieces = example.split(".")
        self.words: list[str] = []
        for depth, piece in enumerate(pieces, 1):
            kind = classes.get(".".join(pieces[:depth]), "")
            self.words += [re.sub(r"_?\d+$", "", word).lower() for word in (kind, piece) if word]
        self.owner = classes.get(module_of(example), "").lower()
        self.text = " ".join(self.words)
        layer = re.match(r".*?(?:\*|(?:^|\.|(?i:layer|block)s?_?)\d+(?=\.))", row.name)
        self.stack = layer[0] if layer else ""
        self.sublayer = self.stack, row.name[len(self.stack) :].lstrip(".").partition(".")[0]

    def across(self, width: int) -> int:
        """The size that it maps the width to or from; 0 if it does neither."""
        fits = self.is_matrix and len(self.sides) <= 3 and width in (self.sides[0], self.sides[-1])
        return prod(self.sides) // width if fits else 0


def inferred(rows: list[Row], examples: Sequence[str], classes: Classes) -> list[Row]:
    """The same rows, with each role that could be worked out. `examples` has a name for each."""
    every = [_Tensor(row, name, classes) for row, name in zip(rows, examples, strict=True)]
    tensors = [tensor for tensor in every if tensor.row.is_learned]
    _unstack(tensors)
    for tensor in tensors:
        tensor.role = _by_words(tensor)
    if width := _width(tensors):
        _routers(tensors)
        _sublayers([tensor for tensor in tensors if tensor.stack], width)
        _tables(tensors, width)
        _sublayers([tensor for tensor in tensors if not tensor.stack], width)
    _vectors(tensors, width)
    _head_bias(tensors, width)
    return [
        t.row if t.role == t.row.role else t.row._replace(role=t.role, doubt=t.row.doubt or "role")
        for t in every
    ]


def _unstack(tensors: list[_Tensor]) -> None:
    """JAX's scan and vmap keep all the layers in one tensor, along a first axis."""
    loose = [tensor for tensor in tensors if not tensor.stack and len(tensor.sides) > 1]
    scanned = {(t.sublayer[1], t.sides[0]) for t in loose if t.role == "norm" and len(t.sides) == 2}
    for tensor in loose:
        if (tensor.sublayer[1], tensor.sides[0]) in scanned:
            tensor.stack, _, rest = tensor.row.name.partition(".")
            tensor.sublayer = tensor.stack, rest.partition(".")[0]
            tensor.sides = tensor.sides[1:]
            tensor.is_matrix = tensor.is_matrix and len(tensor.sides) > 1


def _by_words(tensor: _Tensor) -> Role | None:
    if tensor.role != "tower" and not tensor.is_matrix and _NORM.fullmatch(tensor.owner):
        return "norm"
    if tensor.role in ("ffn", None) and len(tensor.sides) == 3 and "moe" in tensor.text:
        return "experts"
    if tensor.role:
        return tensor.role
    if not tensor.is_matrix and any(map(_NORM.fullmatch, tensor.words[-2:])):
        return "norm"
    found = [
        role
        for word in reversed(tensor.words)
        for role, pattern in _SUBLAYERS
        if re.fullmatch(pattern, word)
    ]
    # An expert is itself a feed-forward network.
    return "experts" if "experts" in found and found[0] == "ffn" else next(iter(found), None)


def _width(tensors: list[_Tensor]) -> int:
    """The size that most tensors have on one side."""
    sizes: Counter[int] = Counter()
    for tensor in tensors:
        for size in set(tensor.sides):
            sizes[size] += tensor.row.copies
    return max(sizes, key=lambda size: (sizes[size], -size), default=0)


def _tables(tensors: list[_Tensor], width: int) -> None:
    """The token table, the position table and the head, which stand outside the layers."""
    loose = [t for t in tensors if t.row.copies == 1 and len(t.sides) == 2 and t.across(width)]
    biased = {t.module for t in tensors if is_bias(t.row.name) and "." in t.row.name}
    deep = {t.stack for t in tensors if t.stack and t.role in ("attention", "ffn", "state_space")}
    unknown = [t for t in loose if not t.role and t.stack not in deep]
    for tensor in unknown:
        if _POSITIONS.search(tensor.text) and tensor.module not in biased:
            tensor.role = "position_embedding"

    def is_table(tensor: _Tensor) -> bool:
        if tensor.owner.startswith("embed"):
            return True
        if tensor.owner in ("linear", "dense") or tensor.module in biased:
            return False
        own = tensor.row.name.lower()
        return bool(_TABLE.search(tensor.text)) and (
            own.endswith("embedding") or not _OUTPUT.search(own)
        )

    tables = [t for t in unknown if not t.role and is_table(t)]
    others = [t for t in unknown if not t.role and t not in tables]
    if not tables and deep and not _having(tensors, "token_embedding"):
        # With nothing in the names, a table is what has no bias and a row as wide as the model.
        plain = [t for t in others if t.module not in biased and t.owner != "linear"]
        plain.sort(key=lambda t: bool(_OUTPUT.search(t.text)))
        firsts = {t.across(width): t for t in reversed(plain) if t.sides[1] == width}
        tables = [t for t in plain if t in firsts.values()][:2]
        others = [t for t in others if t not in tables]
    outputs = {t.across(width) for t in (*others, *_having(loose, "head"))}
    _sort_tables(tables, tensors, outputs, width)

    vocabs = {t.across(width) for t in _having(tensors, "token_embedding")} - {0}
    for tensor in others:
        is_last = len(others) == 1 and deep and _OUTPUT.search(tensor.text)
        if tensor.across(width) in vocabs or is_last:
            tensor.role = "head"
    for tensor in tensors:  # Such as a table of values for each layer.
        has_token_rows = tensor.is_matrix and tensor.sides[0] in vocabs - {width}
        if not tensor.role and has_token_rows and (is_table(tensor) or not tensor.across(width)):
            tensor.role = "token_embedding"


def _sort_tables(
    tables: list[_Tensor], tensors: list[_Tensor], outputs: set[int], width: int
) -> None:
    def likelihood(table: _Tensor) -> tuple[bool, bool, int]:
        rows = table.across(width)
        named = bool(re.search(r"tok|word|vocab|src|tgt|trg|source|target", table.text))
        return named, rows in outputs, rows * (rows >= LEAST_SUBWORD_VOCAB)

    for table in sorted(tables, key=likelihood, reverse=True):
        is_second = _having(tensors, "token_embedding") and not any(likelihood(table)[:2])
        has_positions = _having(tensors, "position_embedding")
        is_types = re.search("type|seg", table.text)
        is_positions = is_second and len(tables) <= 2 and not (has_positions or is_types)
        table.role = "position_embedding" if is_positions else "token_embedding"


def _having(tensors: list[_Tensor], role: Role) -> list[_Tensor]:
    return [tensor for tensor in tensors if tensor.role == role]


def _routers(tensors: list[_Tensor]) -> None:
    mixtures = {t.sublayer for t in _having(tensors, "experts")}
    for tensor in tensors:
        is_open = not tensor.row.role and tensor.role != "experts"
        if is_open and tensor.sublayer in mixtures and tensor.module.endswith("gate"):
            tensor.role = "router"


def _sublayers(tensors: list[_Tensor], width: int) -> None:
    """A module of a layer at a time, and then whatever the layer has left."""
    for by_module in (True, False):
        groups: dict[object, list[_Tensor]] = {}
        for tensor in tensors:
            if tensor.across(width) and tensor.role in (None, "attention", "ffn"):
                key = tensor.sublayer if by_module else tensor.stack
                groups.setdefault(key, []).append(tensor)
        for group in groups.values():
            _by_shapes(group, width, by_module)


def _by_shapes(group: list[_Tensor], width: int, is_module: bool) -> None:
    def unknown() -> list[_Tensor]:
        return [tensor for tensor in group if not tensor.role]

    def total(tensors: Iterable[_Tensor]) -> int:
        return sum(tensor.across(width) * tensor.row.copies for tensor in tensors)

    layers = min(tensor.row.copies for tensor in group)
    # A feed-forward network widens, perhaps to a gate as well, and narrows again.
    for down in unknown():
        size = down.across(width)
        pair = [t for t in unknown() if t.across(width) in (size, 2 * size)]
        if size > width and not down.role and len({t.sides[0] == width for t in pair}) == 2:
            for tensor in pair:
                tensor.role = "ffn"
    attending = _having(group, "attention")
    lacking = 4 * width * layers - total(attending)
    rest = unknown()
    if attending and lacking > 0:
        # Queries, keys and values are known by name; the output has the size of the queries.
        outputs = [t for t in rest if t.across(width) * t.row.copies <= lacking]
        outputs.sort(key=lambda t: not re.search(r"proj|out|\bw?_?o\b|unify", t.row.name.lower()))
        is_whole = any(re.search(r"out|\bw?_?o\b|o_proj", t.row.name.lower()) for t in attending)
        for tensor in rest if is_module and len(rest) == 1 else outputs[: not is_whole]:
            tensor.role = "attention"
    elif len(rest) > 1 or any(t.row.copies > layers for t in rest):
        sizes = sorted(t.across(width) for t in rest for _ in range(min(t.row.copies // layers, 5)))
        is_grouped = len(sizes) == 4 and sizes[0] == sizes[1] <= sizes[2] == sizes[3] == width
        is_fused = len(sizes) == 2 and sizes[0] == width < sizes[1] <= 3 * width
        if not attending and (is_grouped or is_fused):
            for tensor in rest:
                tensor.role = "attention"
    rest = unknown()
    is_alike = len({t.across(width) for t in rest}) == 1 and 2 <= len(rest) <= 3
    if not is_module and is_alike and attending and not _having(group, "ffn"):
        for tensor in rest:
            tensor.role = "ffn"


def _vectors(tensors: list[_Tensor], width: int) -> None:
    """A bias goes with its matrix. A module whose weight is a vector is a norm."""
    modules: dict[str, list[_Tensor]] = {}
    for tensor in tensors:
        modules.setdefault(tensor.module, []).append(tensor)
    for members in modules.values():
        matrices = [t for t in members if t.is_matrix]
        leaves = {t.row.name.rpartition(".")[2] for t in members if len(t.row.shape) == 1}
        for tensor in members:
            if tensor.role or tensor.is_matrix:
                continue
            if matrices and is_bias(tensor.row.name):
                roles = {t.role for t in matrices if prod(tensor.sides) in t.sides}
                tensor.role = roles.pop() if len(roles) == 1 else None
            elif not matrices and (
                "weight" in leaves or (leaves & {"scale", "gamma", "g"} and width in tensor.sides)
            ):
                tensor.role = "norm"


def _head_bias(tensors: list[_Tensor], width: int) -> None:
    """A tied head's bias has no matrix to go with, but it has an entry for each token."""
    vocabs = {(t.across(width),) for t in _having(tensors, "token_embedding")} if width else set()
    paired = {
        (t.module, (side,)) for t in tensors if t.is_matrix and not t.role for side in t.sides
    }
    for tensor in tensors:
        is_open = not tensor.role and tensor.row.copies == 1
        fits = tensor.sides in vocabs and (is_bias(tensor.row.name) or tensor.sides != (width,))
        if is_open and fits and (tensor.module, tensor.sides) not in paired:
            tensor.role = "head"


def matches(name: str, pattern: str) -> bool:
    """A pattern that names a module covers all that is in it."""
    return fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}.*")


def assigned(rows: list[Row], roles: Sequence[tuple[str, Role]]) -> list[Row]:
    """Where several patterns match, the last wins."""
    for pattern, role in roles:
        rows = [
            row._replace(role=role, doubt="" if row.doubt == "role" else row.doubt)
            if row.is_learned and matches(row.name, pattern)
            else row
            for row in rows
        ]
    return rows


def by_module(rows: list[Row]) -> dict[str, list[Row]]:
    """The learned rows, the largest module first.

    A tensor stands alone if its module also holds other modules, or several matrices.
    """
    learned = [row for row in rows if row.is_learned]
    pieces = [row.name.split(".") for row in learned]
    parents = {".".join(name[:n]) for name in pieces for n in range(len(name) - 1)}
    matrices = Counter(map(module_of, {row.name for row in learned if is_matrix(row)}))
    parents |= {module for module, count in matrices.items() if count > 1}
    modules: dict[str, list[Row]] = {}
    for row in learned:
        module = module_of(row.name)
        modules.setdefault(row.name if module in parents else module, []).append(row)
    return dict(sorted(modules.items(), key=lambda item: -sum(row.total for row in item[1])))


def unclassified_modules(rows: list[Row]) -> dict[str, int]:
    totals = ((m, sum(r.total for r in own if not r.role)) for m, own in by_module(rows).items())
    return {module: total for module, total in totals if total}
