"""LoRA as PEFT applies it: which modules a target means, and the tensors that it adds."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from ..errors import ModelError, Problem, closest, quote
from . import fields as f
from .expressions import Constant, Expr
from .inventory import Inventory, Tensor
from .modules import Module, Record, matches, modules_of, record_of, sizes_of
from .settings import TARGET_WORDS

if TYPE_CHECKING:
    from .model import Model

TASK_TYPES = {
    "ForSequenceClassification": "SEQ_CLS",
    "ForTokenClassification": "TOKEN_CLS",
    "ForQuestionAnswering": "QUESTION_ANS",
}
"""The tasks whose new head PEFT trains whole, unasked."""
_USUAL_TARGETS = ("qv", "qkv", "all")
"""The first that a model has serves when none is given."""
_QUERY, _KEY, _VALUE = "attention.query", "attention.key", "attention.value"
_WITH_QUERY = {_QUERY, "attention.gate"}
THIN = ("lora.a", "lora.b")
COPY = "lora.copy"
"""The glossary terms of what LoRA adds."""
ALL_LINEAR = "all-linear"


class Adapter(NamedTuple):
    module: Module
    rank: int


class Plan(NamedTuple):
    """What is trained beside a frozen model."""

    targets: str
    adapters: list[Adapter]
    whole: list[Tensor]
    """The tensors of which PEFT trains a copy."""
    ends: list[str]
    """Those of "table" and "head" that are among them."""
    arguments: dict[str, Any]
    """For `LoraConfig`."""


class Targets:
    """The modules of one model, and the names that reach them."""

    def __init__(self, base: "Model", record: Record | None = None) -> None:
        self.base = base
        self.record = record or record_of(base.family)
        self.title = f"This {base.family.title}"
        self.renamed: dict[str, str] = self.record.get("renamed", {})
        every = modules_of(base.blueprint, base.inventory, self.record)
        self.task_type = TASK_TYPES.get(base.blueprint.task)
        heads = ("qa_outputs",) if self.task_type == "QUESTION_ANS" else ("classifier", "score")
        self.new_head = [
            module
            for module in (every if self.task_type else ())
            if any(piece.endswith(heads) for piece in module.name.split("."))
        ]
        self.modules = [module for module in every if module not in self.new_head]
        self.ends = self._ends()

    def _ends(self) -> dict[str, Module]:
        inventory, ends = self.base.inventory, {}
        table = next((t for t in inventory.tensors if t.role == "token_embedding"), None)
        head = inventory.head_reuses or self._tensor("head.weight")
        if table and "table" in self.record:
            ends["table"] = Module(self.record["table"], (table,), sizes_of(table))
        if head and "head" in self.record:
            ends["head"] = Module(self.record["head"], (head,), sizes_of(head)[::-1])
        return ends

    def _tensor(self, name: str) -> Tensor | None:
        return next((t for t in self.base.inventory.tensors if t.name == name), None)

    def words(self) -> list[str]:
        """Those of the words for targets that this model has."""
        found = []
        for word in TARGET_WORDS:
            with suppress(ModelError):
                self.adapters(word, 1)
                found.append(word)
        return found

    def usual(self) -> str:
        words = self.words()
        found = (word for word in (*_USUAL_TARGETS, *words) if word in words)
        return next(found, None) or self._compatible() or "all"

    def _compatible(self) -> str:
        """The names of all linear layers but those that PEFT refuses."""
        names = dict.fromkeys(_leaf(m.name) for m in self.modules if not m.is_parameter)
        return ",".join(name for name in names if name not in self.record.get("incompatible", ()))

    def plan(self, rank: int, targets: str = "", whole: str = "none", dora: int = 0) -> Plan:
        targets = targets or self.usual()
        adapters, arguments = self.adapters(targets, rank)
        if dora and any(adapter.module.is_parameter for adapter in adapters):
            message = "PEFT has no DoRA for stacked experts or their router, which these targets"
            raise ModelError(Problem("dora", f"{message} include. Try lora_targets=attention."))
        ends = {end: self._end(end) for end in ("table", "head") if whole in (end, "both")}
        names = [module.name for module in ends.values()]
        adapters = [adapter for adapter in adapters if adapter.module.name not in names]
        if not adapters:
            _refuse("Every target is trained whole, so there is nothing for LoRA to adapt.")
        copied = [
            tensor for module in (*ends.values(), *self.new_head) for tensor in module.tensors
        ]
        biases = [tensor.name.replace(".weight", ".bias") for tensor in _tensors(self.new_head)]
        biases += ["head.bias"] if "head" in ends and self.record.get("head_has_bias") else []
        optional = {"use_dora": bool(dora), "modules_to_save": names, "task_type": self.task_type}
        arguments = {"r": rank, **arguments, **{k: v for k, v in optional.items() if v}}
        copied += filter(None, map(self._tensor, biases))
        return Plan(targets, adapters, copied, list(ends), arguments)

    def _end(self, end: str) -> Module:
        if end not in self.ends:
            what = "token table" if end == "table" else "output head"
            message = f"{self.title} has no {what} that we can count as one module, trained whole."
            raise ModelError(Problem("lora_whole", message))
        return self.ends[end]

    def adapters(self, targets: str, rank: int) -> tuple[list[Adapter], dict[str, Any]]:
        """With the arguments that ask PEFT for them."""
        if targets == "all":
            return self._all_linear(rank), self._targeting(ALL_LINEAR)
        if targets == "experts":
            stacked = [m for m in self.modules if m.is_parameter and _has_role(m, "experts")]
            if stacked:
                names = list(
                    dict.fromkeys(m.name[max(m.name.find("experts."), 0) :] for m in stacked)
                )
                arguments = {"target_modules": [], "target_parameters": names}
                reached = (m for m in self.modules if any(map(m.answers_to, names)))
                return [Adapter(module, rank) for module in reached], arguments
        if targets in TARGET_WORDS:
            names = self._names_for(targets)
        else:
            names = targets.split(",")
            for name in names:
                if not self.reaches(name):
                    self._refuse_name(name)
        return self._named(names, rank), self._targeting(names)

    def _targeting(self, names: str | list[str]) -> dict[str, Any]:
        """A head that is trained whole must be spared, or PEFT adapts it too, or fails."""
        heads = [
            m.name for m in self.new_head if names == ALL_LINEAR or any(map(m.answers_to, names))
        ]
        if self.task_type == "TOKEN_CLS":
            # Its classifier is one layer, where RoBERTa's for a sequence is classifier.out_proj.
            heads = [name.removesuffix(".out_proj") for name in heads]
        return {"target_modules": names} | ({"exclude_modules": heads} if heads else {})

    def reaches(self, name: str) -> bool:
        modules = (*self.modules, *self.ends.values())
        stacked = self.renamed.get(name, "")
        return any(m.answers_to(stacked if m.is_parameter else name) for m in modules)

    def _all_linear(self, rank: int) -> list[Adapter]:
        linear = [module for module in self.modules if not module.is_parameter]
        if self.renamed:
            return self._named([*(_leaf(m.name) for m in linear), *self.renamed], rank)
        return self._allowed([Adapter(module, rank) for module in linear])

    def _named(self, names: Sequence[str], rank: int) -> list[Adapter]:
        for name in names:
            if other := self._clash(name):
                _refuse(f"The target {name} also matches {other}, which is not a linear layer.")
        found = []
        for module in (*self.modules, *self.ends.values()):
            # PEFT still takes the names that stacked experts had as modules: a rank for each.
            old = [old for old, new in self.renamed.items() if module.answers_to(new)]
            given = [name for name in old if name in names]
            if not module.is_parameter:
                found += [Adapter(module, rank)] * any(map(module.answers_to, names))
            elif given and given != old:
                _refuse(f"PEFT adapts {' and '.join(old)} only together: the experts fuse them.")
            elif given:
                found.append(Adapter(module, rank * len(given)))
        return self._allowed(found)

    def _allowed(self, adapters: list[Adapter]) -> list[Adapter]:
        for module, _ in adapters:
            if _leaf(module.name) in self.record.get("incompatible", ()):
                _refuse(
                    f"PEFT refuses LoRA on {self.base.family.title}’s {_leaf(module.name)}. "
                    f"Name the others: lora_targets={self._compatible()}."
                )
        if not adapters:
            _refuse(f"{self.title} has no linear layer for LoRA to adapt.")
        return adapters

    def _clash(self, target: str) -> str | None:
        others = () if target in self.renamed else self.record.get("not_linear", ())
        return next((name for name in others if matches(name, target)), None)

    def _names_for(self, word: str) -> list[str]:
        """The shortest names that reach the word's modules. A tower's of the same name follow."""
        linear = [m for m in self.modules if not m.is_parameter]
        is_all_tower = all(_has_role(m, "tower", "head") for m in linear)
        own = [m for m in linear if is_all_tower or not _has_role(m, "tower")]
        wanted = list(filter(_WORDS[word], own))
        if word == "qv" and not ({_QUERY, _VALUE} <= _terms(wanted)):
            if fused := [m.name for m in own if _projects(m) and m not in wanted]:
                holder = next((m.name for m in own if _holds_values(m)), fused[-1])
                message = (
                    f"PEFT has no target for Q and V alone here: {self.base.family.title} makes "
                    f"values and keys with one matrix, {_leaf(holder)}. Use lora_targets=qkv."
                )
                _refuse(message, "qkv")
            wanted = []
        if not wanted:
            _refuse(f"{self.title} has no {_NOUNS[word]} for LoRA to adapt. {self._listing()}")
        unwanted = [m for m in (*own, *self.ends.values()) if m not in wanted]
        names = []
        for module in wanted:
            pieces = module.name.split(".")
            for name in (".".join(pieces[-n:]) for n in range(1, len(pieces) + 1)):
                is_taken = name in self.renamed or name.isdigit() or self._clash(name)
                if not is_taken and not any(other.answers_to(name) for other in unwanted):
                    names.append(name)
                    break
            else:
                _refuse(
                    f"PEFT cannot be given the {_NOUNS[word]} alone: the name {module.name} "
                    f"reaches other modules too. {self._listing()}"
                )
        if any(name.rpartition(".")[2] in self.renamed for name in names):
            _refuse(
                f"PEFT would adapt the experts too, whose names are the same. {self._listing()}"
            )
        return list(dict.fromkeys(names))

    def _known_names(self) -> list[str]:
        linear = (m.name for m in (*self.modules, *self.ends.values()) if not m.is_parameter)
        return list(dict.fromkeys([*map(_leaf, linear), *filter(self.reaches, self.renamed)]))

    def _listing(self) -> str:
        return f"Its modules are {', '.join(self._known_names())}."

    def _refuse_name(self, name: str) -> NoReturn:
        meant = closest(name, [*TARGET_WORDS, *self._known_names()])
        guess = f" Did you mean {quote(meant)}?" if meant else ""
        _refuse(
            f"{self.title} has no LoRA target {quote(name)}.{guess} {self._listing()} "
            f"Or give one of {', '.join(self.words())}."
        )


def adapted(base: Inventory, plan: Plan) -> Inventory:
    """The frozen model and what is trained, which PEFT's "all params" counts together."""
    added: dict[str, list[Tensor]] = {}
    for module, rank in plan.adapters:
        added.setdefault(module.tensors[-1].name, []).extend(
            _thin_matrices(module, rank, "use_dora" in plan.arguments)
        )
    for index, tensor in enumerate(plan.whole):
        # A tied table that is trained whole at both ends is copied twice.
        as_head = tensor is base.head_reuses and (
            tensor in plan.whole[:index] or "table" not in plan.ends
        )
        name = "head.weight" if as_head else tensor.name
        label = f"{'Output table' if as_head else tensor.label}, trained copy"
        copy = _beside(tensor, f"{name}.copy", label, COPY, sizes_of(tensor))
        if as_head and copy.origin:
            spec, values = copy.origin
            site = spec.site._replace(section="head", is_input=False)
            copy.role, copy.origin = "head", (spec._replace(role="head", site=site), values)
        added.setdefault(tensor.name, []).append(copy)
    own = (*base.tensors, *base.empty)
    tensors = [each for tensor in own for each in (tensor, *added.get(tensor.name, ()))]
    inventory = Inventory(tensors, base.routing, base.certainty)
    inventory.head_reuses = base.head_reuses
    inventory.trainable = inventory.total - base.total
    return inventory


def _thin_matrices(module: Module, rank: int, dora: bool) -> Iterable[Tensor]:
    last, (*stack, inputs, outputs) = module.tensors[-1], module.sizes
    name, label = last.name.removesuffix(".weight"), last.label.removesuffix(" matrix")
    if module.is_part:
        name = f"{name}.{_leaf(module.name)}"
    if module.is_part or len(module.tensors) > 1:
        label = _leaf(module.name)
    elif last.role == "token_embedding" and module.sizes != sizes_of(last):
        name, label = "head", "Output table"
    thin = Constant(rank)
    yield _beside(last, f"{name}.lora_A", f"{label}, LoRA A", "lora.a", (*stack, inputs, thin))
    yield _beside(last, f"{name}.lora_B", f"{label}, LoRA B", "lora.b", (*stack, thin, outputs))
    if dora:
        words = f"{label}, DoRA magnitude"
        yield _beside(last, f"{name}.lora_magnitude", words, "lora.magnitude", (*stack, outputs))


def _beside(tensor: Tensor, name: str, label: str, term: str, sizes: Sequence[Expr[int]]) -> Tensor:
    """A trained tensor, in the place and the role of a frozen one."""
    assert tensor.origin
    spec, values = tensor.origin
    site = spec.site._replace(kind=spec.site.kind if term in THIN else "other", term=term)
    spec = spec._replace(name=name, label=label, sizes=tuple(sizes), site=site, fused=())
    shape = tuple(values[size] for size in sizes)
    return Tensor(name, label, shape, tensor.role, tensor.count, (spec, values))


def _tensors(modules: Iterable[Module]) -> list[Tensor]:
    return [tensor for module in modules for tensor in module.tensors]


def _terms(modules: Iterable[Module]) -> set[str]:
    return {tensor.site.term for tensor in _tensors(modules) if tensor.site}


def _has_role(module: Module, *roles: str) -> bool:
    return module.tensors[0].role in roles


def _attends(module: Module) -> bool:
    site = module.tensors[0].site
    in_tower = _has_role(module, "tower") and bool(site and site.sublayer == "attention")
    return in_tower or _has_role(module, "attention")


def _projects(module: Module) -> bool:
    """Whether it makes queries, keys or values, or a latent of them."""
    makers = (_QUERY, _KEY, _VALUE, "attention.qkv", "attention.kv")
    return _attends(module) and any(term.startswith(makers) for term in _terms([module]))


def _holds_values(module: Module) -> bool:
    return _projects(module) and bool(_terms([module]) & {"attention.qkv", "attention.key_value"})


def _is_query_or_value(module: Module) -> bool:
    terms = _terms([module])
    return _attends(module) and (terms == {_VALUE} or (_QUERY in terms and terms <= _WITH_QUERY))


_WORDS: dict[str, Callable[[Module], bool]] = {
    "qv": _is_query_or_value,
    "qkv": _projects,
    "attention": _attends,
    "ffn": lambda module: _has_role(module, "ffn"),
    "experts": lambda module: _has_role(module, "experts"),
}
_NOUNS = {
    "qv": "query and value matrices",
    "qkv": "query, key and value matrices",
    "attention": "attention matrices",
    "ffn": "dense feed-forward matrices",
    "experts": "experts",
}


def _leaf(name: str) -> str:
    return name.rpartition(".")[2]


def _refuse(message: str, fix: str | None = None) -> NoReturn:
    raise ModelError(Problem("lora_targets", message, fix))


def plan_of(model: "Model") -> Plan:
    if not model.blueprint.is_from_transformers:
        message = "LoRA is counted on transformers’ modules, so it needs a preset or a config.json."
        raise ModelError(Problem("lora", message))
    values = model.values
    return Targets(model.base).plan(
        values[f.lora], values[f.lora_targets], values[f.lora_whole], values[f.dora]
    )
