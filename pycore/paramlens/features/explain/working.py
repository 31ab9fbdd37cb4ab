"""A way of counting as a column of arithmetic, and the steps that several ways share."""

from collections.abc import Iterable
from typing import NamedTuple

from ...model.inventory import Tensor
from ...model.layers import Role
from ...model.model import Model
from ...numerals import exact, times


class Step(NamedTuple):
    label: str
    amount: int
    working: str = ""


class Explanation(NamedTuple):
    key: str
    title: str
    used_by: str
    steps: list[Step]
    inference: str = ""
    """Unless empty, this is our reconstruction and not anyone's own account; it says why."""

    @property
    def value(self) -> int:
        return sum(step.amount for step in self.steps)


def from_total(model: Model, *steps: Step) -> list[Step]:
    total = Step(model.inventory.heading("The total"), model.inventory.total)
    return [total, *(step for step in steps if step.amount)]


def of_tensors(label: str, tensors: Iterable[Tensor], sign: int = 1) -> Step:
    rows = list(tensors)
    # The working for more than two kinds of tensor is too long to help.
    products = [times(*([t.count] if t.count > 1 else []), *t.shape) for t in rows[:3]]
    working = " + ".join(products) if len(rows) < 3 else ""
    return Step(label, sign * sum(tensor.total for tensor in rows), working)


def with_role(model: Model, *roles: Role) -> list[Tensor]:
    return [tensor for tensor in model.inventory.tensors if tensor.role in roles]


def without(model: Model, label: str, *roles: Role) -> Step:
    return of_tensors(label, with_role(model, *roles), -1)


def with_setting(model: Model, label: str, key: str, value: int, working: str = "") -> Step:
    """What another value would add. Nothing, if the model has no such setting."""
    other = model.replace({key: value}) if key in model.blueprint.settings else model
    return Step(label, other.inventory.total - model.inventory.total, working)


def size(model: Model, key: str) -> int:
    """A setting's value, or 0 where the model has none."""
    return int(model.value(key)) if key in model.blueprint.settings else 0


def with_vocabulary(model: Model, vocab: int) -> Step:
    """Without a config, only the token table and an output table are known to grow."""
    own, width = table.shape if (table := token_table(model)) else (vocab, 0)
    per_token = width * (2 if no_output_table(model).amount else 1)
    if size(model, "vocab"):
        own = size(model, "vocab")
        per_token = with_setting(model, "", "vocab", own + 1).amount
    working = f"({exact(vocab)} − {exact(own)}) × {exact(per_token)}"
    return Step(f"A vocabulary of {exact(vocab)}", (vocab - own) * per_token, working)


def tied_head_again(model: Model) -> Step:
    table = model.inventory.head_reuses
    if not (table or model.has_config or model.inventory.roles["head"]):
        table = token_table(model)  # Files alone do not say whether they are tied or headless.
    return of_tensors("The token table again, as the head", [table] if table else [])


def no_output_table(model: Model) -> Step:
    tokens = token_table(model)
    tables = [t for t in with_role(model, "head") if tokens and t.shape == tokens.shape]
    return of_tensors("The output table", tables[-1:], -1)


def token_table(model: Model) -> Tensor | None:
    tables = (t for t in with_role(model, "token_embedding") if len(t.shape) == 2)
    return max(tables, key=lambda table: table.shape[0], default=None)


def no_positions(model: Model) -> Step:
    return without(model, "The position table", "position_embedding")


def no_qkv_bias(model: Model) -> Step:
    names = tuple(f"attention.{name}.bias" for name in ("qkv", "query", "key", "value"))
    biases = (t for t in with_role(model, "attention") if t.name.endswith(names))
    return of_tensors("Biases on queries, keys and values", biases, -1)


def no_biases(model: Model) -> Step:
    biases = (tensor for tensor in model.inventory.tensors if tensor.name.endswith(".bias"))
    return of_tensors("Every bias, in norms too", biases, -1)
