"""The blueprint of a checkpoint with no config: no settings, and the stored tensors as they are."""

from ...model.blocks.heads import NO_HEAD
from ...model.blueprint import Blueprint
from ...model.expressions import Values
from ...model.family import Family
from ...model.inventory import ROLES, Certainty, Inventory, Tensor
from .checkpoint import PRINTED, Contents
from .names import label
from .roles import assigned, module_of, unclassified_modules
from .rows import Row, doubtful_buffers, doubtful_heads

FAMILY = Family(title="checkpoint", rules=())


class StoredBlueprint(Blueprint):
    def __init__(self, contents: Contents) -> None:
        self.data, self.fields, self.start, self.can_follow, self.specs = {}, {}, {}, {}, ()
        self.family, self.head, self.notes = FAMILY, NO_HEAD, ()
        self._contents = contents._replace(rows=assigned(contents.rows, contents.roles))

    def build(self, values: Values) -> Inventory:
        contents = self._contents
        # Layers that differ only in how they are quantised are the same tensors.
        alike: dict[object, Tensor] = {}
        left_out = doubtful_heads(contents.rows)
        for row in contents.rows:
            if row.is_learned and row not in left_out:
                key = (row.name, row.shape, row.role, row.doubt)
                alike.setdefault(key, _tensor(row)).count += row.copies
        # Files list them by type or by letter, which would put a bias before its matrix.
        modules = unclassified_modules(contents.rows)
        places = {module: place for place, module in enumerate(modules, 1)}

        def order(t: Tensor) -> tuple[int, int, int, str]:
            place = places.get(t.name) or places.get(module_of(t.name), 0) if t.unclassified else 0
            return ROLES.index(t.role), place, -t.total, t.name

        ordered = sorted(alike.values(), key=order)
        tensors = [*ordered, *[Tensor.tied_head()] * contents.tied]
        plain = Inventory(tensors, certainty=certainty_of(contents))
        experts, routing = plain.roles["experts"], contents.routing
        whole = not plain.is_lower_bound
        if experts and routing and whole and not experts % routing[1]:
            return Inventory(tensors, routing, plain.certainty)
        # Unclassified tensors could be experts under another name.
        sparse = experts or plain.roles["router"] or (routing and routing[0] < routing[1])
        plain.active_is_known = whole and not sparse and 2 * plain.unclassified <= plain.total
        return plain


def certainty_of(contents: Contents) -> Certainty:
    """The gravest doubt. One about a role moves parameters, but leaves their total exact."""
    if contents.missing:
        return "partial"
    if contents.format == PRINTED:
        return "as printed"
    doubts = {row.doubt for row in contents.rows}
    if "packing" in doubts:
        return "at least"
    is_guessed = not contents.only_parameters and doubtful_buffers(contents.rows)
    return "inferred" if "bits" in doubts or is_guessed else "exact"


def _tensor(row: Row) -> Tensor:
    words = label(row.name, row.role, row.shape) if row.role else "Unclassified"
    remark = {"": "", "packing": " (still packed)"}.get(row.doubt, " (inferred)")
    tensor = Tensor(row.name, words + remark, row.shape, row.role or "other", count=0)
    tensor.unclassified, tensor.inferred = row.role is None, row.doubt in ("role", "bits")
    return tensor
