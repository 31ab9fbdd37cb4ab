"""A model that is in memory: its parameters' names and shapes, or its config.

No library is imported here: an object can only come from one that is imported already.
"""

import dataclasses
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from math import prod
from typing import Any

from ..errors import ModelError, quote
from ..model.config import refuse
from ..model.model import Model
from .checkpoints.assembly import LONGEST_NOTE, LONGEST_TITLE, joined, routing_of
from .checkpoints.checkpoint import Contents
from .checkpoints.folding import fold, plain_names, printable
from .checkpoints.names import Namer
from .checkpoints.protocol import HIGHEST_RANK, MOST_TENSORS, Entry
from .checkpoints.rows import Row
from .checkpoints.sharing import Sharing
from .checkpoints.wording import listed
from .configs import from_config

Node = Any
"""Anything that a user passed, or that was found inside it."""
DEEPEST = 100
ATTRIBUTES = {
    "heads": r"(n|num)_?(attention_|q_|query_)?heads?|heads|h",
    "head_dim": r"head_(dim|size)|d_head|dim_head",
    "context": r"block_size|context_(length|len|size)|max_seq_len(gth)?|n_ctx|sequence_len"
    r"|max_position_embeddings",
    "top_k": r"top_?k|(n|num)_experts?_per_tok(en)?|(n|num)_activated_experts",
}
"""What shapes cannot tell, under the names that modules and their configs give it."""
_ATTRIBUTE = re.compile("|".join(f"(?P<{key}>{names})" for key, names in ATTRIBUTES.items()))
_CONFIGS = ("config", "cfg", "params", "args", "hparams")
_TRAINING_STATE = re.compile(
    r"(?i)opt|optim(i[sz]er)?s?(_state\w*)?|opt_state|(\w+_)?(scheduler|scaler)\w*|\w*rngs?(_\w+)?"
    r"|(\w+_)?ema(_(model|params|state\w*))?|batch_stats|cache|intermediates|\w*losses|step"
)
_DTYPES = {"bfloat": "BF", "float": "F", "uint": "U", "int": "I", "complex": "C", "bool": "BOOL"}


def from_object(source: object) -> Model:
    """A module, a tree of arrays, or a config."""
    if _is(source, "torch.optim", "Optimizer") or _is(source, "flax.nnx", "Optimizer"):
        refuse("This is an optimiser. Give the model that it trains.")
    if _is(source, "flax.linen", "Module") and not getattr(source, "scope", None):
        refuse(
            "A Flax linen module holds no parameters. Give what its init returns, or, to allocate "
            "nothing, jax.eval_shape(model.init, key, tokens)."
        )
    if _is(source, "transformers.configuration_utils", "PretrainedConfig"):
        return from_config(config_dict(source))
    walk = _Walk()
    walk.visit(source, "", ())
    if walk.tensors and (walk.from_modules or any(shape for shape, *_ in walk.tensors.values())):
        return _model_of(walk, source)
    if walk.classes and walk.from_modules:
        refuse(f"This {type(source).__name__} has no parameters.")
    if not (config := config_dict(source)) and not isinstance(source, Mapping):
        refuse(
            "A source is a preset's name, a path, a config, a model or its parameters, "
            f"not {type(source).__name__}."
        )
    return from_config(config)


def config_dict(config: Node) -> dict[str, Any]:
    """In JSON's types, so that a link can hold it."""
    return {str(key): _plain(value, (id(config),)) for key, value in _fields(config).items()}


def _plain(value: Node, outer: tuple[int, ...]) -> object:
    if value is None or isinstance(value, str | int | float):
        return value
    if id(value) in outer or len(outer) > DEEPEST:
        return None
    inner = (*outer, id(value))
    if isinstance(value, list | tuple) and not hasattr(value, "_asdict"):
        return [_plain(item, inner) for item in value]
    if getattr(value, "shape", None) == () and hasattr(value, "item"):
        return value.item()
    is_config = dataclasses.is_dataclass(value) or hasattr(value, "to_dict")
    if isinstance(value, Mapping) or (is_config and _fields(value)):
        return {str(key): _plain(item, inner) for key, item in _fields(value).items()}
    return str(value)


def _fields(config: Node) -> Mapping[Any, Node]:
    if isinstance(config, Mapping):
        return config
    for method in () if isinstance(config, type) else ("to_dict", "model_dump", "_asdict"):
        if callable(getattr(type(config), method, None)):
            return dict(getattr(config, method)())
    if not (hasattr(config, "__dict__") or dataclasses.is_dataclass(config)):
        return {}
    # A class of constants, or an instance of one, is a config too.
    kind = config if isinstance(config, type) else type(config)
    names = [
        *(name for base in kind.__mro__ for name in vars(base)),
        *getattr(config, "__dict__", ()),
    ]
    own = (n for n in names if n[0] != "_" and not isinstance(getattr(kind, n, None), property))
    found = {name: getattr(config, name, None) for name in own}
    return {name: value for name, value in found.items() if not callable(value)}


def _is(value: object, module: str, name: str) -> bool:
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and isinstance(value, kind)


class _Walk:
    """Gathers every array under an object, with the class of each module on the way."""

    def __init__(self) -> None:
        self.tensors: dict[str, Entry] = {}
        self.shared: dict[str, str] = {}
        self.classes: dict[str, str] = {}
        self.attributes: dict[str, set[int]] = {}
        self.left_out: list[str] = []
        self.frozen = 0
        self.library = ""
        self.from_modules = False
        self.has_bare_arrays = False
        """Whether some may be buffers, since no library said that they are parameters."""
        self._names: dict[object, tuple[str, Node]] = {}
        self._examined: set[type] = set()

    def visit(self, node: Node, path: str, outer: tuple[int, ...]) -> None:
        if node is None or isinstance(node, str | bytes | int | float | type) or id(node) in outer:
            return
        if len(outer) > DEEPEST:
            refuse(f"This is nested more than {DEEPEST} levels deep, which no model is.")
        if _is(node, "torch.nn", "Module"):
            self._torch_module(node, path)
        elif _is(node, "flax.nnx", "Variable"):
            if _is(node, "flax.nnx", "Param"):
                self._add(path, node, id(node))
        elif _is(node, "flax.core.meta", "AxisMetadata"):
            self.visit(node.value, path, outer)
        elif _shape(node) is not None and not _is(node, "equinox", "Module"):
            self._array(node, path)
        else:
            for key, child in self._children(node, path, len(outer)):
                self.visit(child, f"{path}.{key}" if path else str(key), (*outer, id(node)))

    def _torch_module(self, root: Node, prefix: str) -> None:
        self.from_modules, self.library = True, "PyTorch"
        lazy = sys.modules["torch.nn.parameter"].UninitializedParameter
        for path, module in root.named_modules(prefix=prefix, remove_duplicate=False):
            self._module(module, path)
            for name, parameter in module._parameters.items():
                if isinstance(parameter, lazy):
                    refuse(f"{quote(path, 100)} is lazy, and has no shape until it has run once.")
                if parameter is not None:
                    full = f"{path}.{name}" if path else name
                    self._add(full, parameter, id(parameter), not parameter.requires_grad)

    def _module(self, module: Node, path: str) -> None:
        kind = type(module)
        self.classes[path] = (
            getattr(module, "original_name", "") if "Script" in kind.__name__ else kind.__name__
        )
        if kind in self._examined:
            return
        self._examined.add(kind)
        own = getattr(module, "__dict__", {})
        attends = re.search("(?i)att|mha", kind.__name__)
        routes = re.search("(?i)moe|rout|gate|expert", kind.__name__)
        configs = (_fields(own[key]) for key in _CONFIGS if key in own and not path.count("."))
        for attributes in (own, *configs):
            for name, value in attributes.items():
                match = (
                    _ATTRIBUTE.fullmatch(str(name)) if type(value) is int and value > 0 else None
                )
                # Elsewhere, these short names mean a height and a way to sample.
                is_vague = (name == "h" and not attends) or (
                    name in ("top_k", "topk") and not routes
                )
                if match and match.lastgroup and not is_vague:
                    self.attributes.setdefault(match.lastgroup, set()).add(value)

    def _children(self, node: Node, path: str, depth: int) -> Iterable[tuple[object, Node]]:
        if _is(node, "equinox.nn", "StateIndex") or _is(node, "equinox.nn", "State"):
            return ()
        if _is(node, "flax.linen", "Module"):
            return self._children(node.variables, path, depth) if node.scope else ()
        is_nnx = _is(node, "flax.nnx", "Module")
        if is_nnx or _is(node, "equinox", "Module"):
            self.from_modules, self.library = True, "Flax" if is_nnx else "Equinox"
            self._module(node, path)
            return [
                (k, v)
                for k, v in vars(node).items()
                if not str(k).startswith(("_pytree", "_object"))
            ]
        if isinstance(node, Mapping):
            items = list(node.items())
        elif hasattr(node, "_asdict"):
            items = list(node._asdict().items())
        elif isinstance(node, list | tuple | Iterator):
            items = list(enumerate(node))
            if all(type(v) is tuple and len(v) == 2 and type(v[0]) is str for _, v in items):
                items = [pair for _, pair in items]  # As named_parameters() gives them.
        elif dataclasses.is_dataclass(node):
            items = [(f.name, getattr(node, f.name, None)) for f in dataclasses.fields(node)]
        else:
            return ()
        return items if depth > 1 or self.from_modules else self._without_training_state(items)

    def _without_training_state(self, items: list[tuple[Any, Node]]) -> list[tuple[Any, Node]]:
        """A training checkpoint, or Flax's variables, holds more than the model."""
        has_params = any(key == "params" and _holds_arrays(child) for key, child in items)
        has_subtrees = any(isinstance(child, Mapping) for _, child in items)
        kept = []
        for key, child in items:
            is_state = _TRAINING_STATE.fullmatch(str(key)) or _is_optimiser_state(child)
            # Such as a loss, saved beside the state dict.
            is_state = is_state or (has_subtrees and _shape(child) == () and "loss" in str(key))
            if not (is_state or (has_params and key != "params")):
                kept.append((key, child))
            elif _holds_arrays(child):
                self.left_out.append(str(key))
        if (
            not any(_holds_arrays(child) for _, child in kept)
            and self.left_out
            and not self.tensors
        ):
            refuse(f"This holds {listed(self.left_out)}, but no model's parameters.")
        return kept

    def _array(self, array: Node, path: str) -> None:
        if self.library == "Flax":
            return  # NNX trains only what is wrapped in a Param.
        if self.library == "Equinox" and not re.match("B?F|C", _dtype(array)[0]):
            return
        is_parameter = _is(array, "torch.nn", "Parameter")
        is_linen = path.startswith("params.") and not _is(array, "torch", "Tensor")
        self.has_bare_arrays |= not (is_parameter or is_linen or self.from_modules)
        self._add(path, array, _identity(array), is_parameter and not array.requires_grad)

    def _add(self, name: str, array: Node, identity: object, is_frozen: bool = False) -> None:
        name = name or "weight"
        shape = _shape(array)
        if shape is None or len(shape) > HIGHEST_RANK or min(shape, default=0) < 0:
            refuse(f"{quote(name, 100)} has no definite shape.")
        if name in self.tensors or name in self.shared:
            refuse(f"Two tensors are both called {quote(name, 100)}.")
        # The array is kept, so that its identity is not given to another.
        first, _ = self._names.setdefault(identity, (name, array))
        if first != name:
            self.shared[name] = first
            return
        if len(self.tensors) == MOST_TENSORS:
            refuse(f"This has more tensors than our limit of {MOST_TENSORS:,}.")
        dtype, bits = _dtype(array)
        is_whole = bits and not hasattr(array, "quant_state")
        self.tensors[name] = (shape, dtype, prod(shape) * bits // 8 if is_whole else None)
        self.frozen += prod(shape) * is_frozen


def _identity(array: Node) -> object:
    """Equal for two views of the same values, such as a state dict's tied tensors."""
    if _is(array, "numpy", "ndarray") and 0 not in array.strides:
        return array.ctypes.data, array.size
    # On the meta device a storage has no address. A sparse or distributed tensor has no storage.
    if _is(array, "torch", "Tensor") and type(array).__name__ in ("Tensor", "Parameter"):
        with suppress(RuntimeError):
            if 0 not in array.stride():
                return array.untyped_storage()._cdata, array.storage_offset(), array.numel()
    return id(array)


def _shape(array: Node) -> tuple[int, ...] | None:
    """bitsandbytes packs a parameter and DeepSpeed shards one; both keep its true shape."""
    quantised = getattr(getattr(array, "quant_state", None), "shape", None)
    shape = quantised or getattr(array, "ds_shape", None) or getattr(array, "shape", None)
    try:
        return None if shape is None else tuple(-1 if n is None else int(n) for n in shape)
    except (TypeError, ValueError):
        return None


def _dtype(array: Node) -> tuple[str, int]:
    """Its type and that type's bits. An object with only a shape is taken to hold floats."""
    dtype = getattr(array, "dtype", "float32")
    return _as_in_safetensors(str(getattr(dtype, "name", dtype)))


@lru_cache(maxsize=64)
def _as_in_safetensors(dtype: str) -> tuple[str, int]:
    name = re.sub(r"^[a-z]+", lambda word: _DTYPES.get(word[0], word[0]), dtype.rpartition(".")[2])
    bits = re.search(r"\d+", name)
    return name.upper(), int(bits[0]) if bits else 8 * (name == "BOOL")


def _is_optimiser_state(node: Node) -> bool:
    is_torch = isinstance(node, Mapping) and "param_groups" in node and "state" in node
    first = node[0] if type(node) is tuple and node else node
    return is_torch or type(first).__module__.startswith("optax.")


def _holds_arrays(node: Node, depth: int = 0) -> bool:
    if isinstance(node, Mapping | list | tuple):
        children = node.values() if isinstance(node, Mapping) else node
        return depth < 8 and any(_holds_arrays(child, depth + 1) for child in children)
    is_module = _is(node, "torch.nn", "Module") or _is(node, "flax.nnx", "Module")
    return bool(_shape(node)) or is_module or dataclasses.is_dataclass(node)


def _model_of(walk: _Walk, source: Node) -> Model:
    names = plain_names([*walk.tensors, *walk.shared])
    tensors = {names[name]: entry for name, entry in walk.tensors.items()}
    shared = {names[name]: names[first] for name, first in walk.shared.items()}
    classes = _renamed_modules(walk.classes, names)
    sharing = Sharing.of(tensors, shared, classes)
    config = _transformers_config(source)
    rows = fold(sharing.tensors, config, "", classes, all_learned=not walk.has_bare_arrays)
    if not any(row.is_learned for row in rows):
        refuse("There are no parameters in this, only buffers and empty tensors.")
    stated = {key: min(found) for key, found in walk.attributes.items() if len(found) == 1}
    notes = sharing.notes()
    if walk.library == "Equinox" and (fixed := list(filter(Namer(()).is_buffer, tensors))):
        notes.append(
            f"Equinox takes every array of floats for a parameter, so we count {listed(fixed, 2)}."
        )
    if buffers := [row.name for row in rows if row.use == "buffer"]:
        notes.append(f"We left out what looks like a buffer: {listed(buffers)}.")
    if walk.left_out:
        notes.append(f"We left out {listed(walk.left_out)}: training state is not the model.")
    title = printable(f"your {classes.get('') or 'model'}", LONGEST_TITLE)
    contents = Contents(
        title,
        walk.library or "Python",
        0,
        0,
        len(tensors),
        [],
        [printable(note, LONGEST_NOTE) for note in notes],
        sharing.ties_head(rows),
        routing_of({}, config | config.get("text_config", {}), "")
        or _routing(rows, stated.get("top_k", 0)),
        rows,
        frozen=walk.frozen,
        given=tuple((key, n) for key, n in stated.items() if key != "top_k"),
        shares_layers=sharing.shares_layers(rows),
        only_parameters=not walk.has_bare_arrays,
    )
    return _with_family(contents, config) or joined(contents, None)


def _renamed_modules(classes: Mapping[str, str], names: Mapping[str, str]) -> dict[str, str]:
    """Of a wrapper and what it wraps, which then have one name, the inner class is kept."""
    if all(old == new for old, new in names.items()):
        return dict(classes)
    renamed = {}
    for old, new in names.items():
        while new:
            pieces = new.split(".")
            while old.rpartition(".")[2] != pieces[-1] and old:
                old = old.rpartition(".")[0]
            old, new = old.rpartition(".")[0], ".".join(pieces[:-1])
            if new in renamed:
                break
            renamed[new] = classes.get(old, "")
    return renamed


def _routing(rows: list[Row], chosen: int) -> tuple[int, int] | None:
    experts = {min(row.shape) for row in rows if row.role == "router" and len(row.shape) == 2}
    return (chosen, min(experts)) if len(experts) == 1 and 0 < chosen <= min(experts) else None


def _transformers_config(source: Node) -> dict[str, Any]:
    """That of the outermost transformers model in a torch module, as its class would save it."""
    for module in source.modules() if _is(source, "torch.nn", "Module") else ():
        if _is(module, "transformers.modeling_utils", "PreTrainedModel"):
            known = (k for k in type(module).__mro__ if k.__module__.startswith("transformers."))
            config = config_dict(module.config) | {"architectures": [next(known).__name__]}
            return {key: value for key, value in config.items() if value or key != "text_config"}
    return {}


def _with_family(contents: Contents, config: dict[str, Any]) -> Model | None:
    """Only if the config has the model's tensors: its owner may have replaced or untied some."""
    total = sum(row.total for row in contents.rows)
    for candidate in (config, config | {"tie_word_embeddings": contents.tied}) if config else ():
        with suppress(ModelError):
            model = joined(contents, from_config(candidate))
            if model.inventory.total == total:
                return model
    return None
