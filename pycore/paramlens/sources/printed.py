"""A model from the text of PyTorch's `print(model)`: the layers whose sizes it shows."""

import re
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from ..model.config import refuse
from ..model.model import Model
from ..numerals import exact
from .checkpoints.assembly import LONGEST_NOTE, LONGEST_TITLE, joined
from .checkpoints.checkpoint import PRINTED, Contents
from .checkpoints.folding import fold, printable
from .checkpoints.protocol import Entry
from .checkpoints.rows import Row
from .checkpoints.wording import listed

Shapes = dict[str, tuple[int, ...]]
DEEPEST = 32
MOST_MODULES = 300_000
LARGEST_TENSOR = 2**60
_LINE = re.compile(r"(?:\(([^()\s]+)\): )?(?:(\d{1,9}) x )?([\w.]+)(.*)")
_WRAPPERS = ("module", "_orig_mod", "_fsdp_wrapped_module", "_checkpoint_wrapped_module")
_HOLDS_NOTHING = re.compile(
    r"Drop|(?<!P)ReLU|[GS]?ELU|SiLU|Activation|Softm|Softplus|Sigmoid|Tanh|Mish|Identity|Pool"
    r"|Flatten|Unflatten|Rotary|RoPE|Loss|Pad|Upsample|Rearrange|^Module(List|Dict)|^Parameter"
    r"|^Sequential|^Tensor$"
)
_MIXTURE = re.compile(
    r"(?!.*(Rout|Gat(e|ing)$|Norm)).*(Expert|Switch(GLU|Linear)|(?i:moe)(Block|Layer)?$)"
)
_GATES = {"LSTM": 4, "GRU": 3, "RNN": 1}


class Module(NamedTuple):
    names: list[str]
    """Several for a line such as (0-11): 12 x Block."""
    kind: str
    arguments: list[str]
    children: list["Module"]


def from_printed(text: str) -> Model:
    root = _tree(text)
    if _size(root) > MOST_MODULES:
        refuse(f"This print(model) has more modules than our limit of {MOST_MODULES:,}.")
    _check_experts(root)
    tensors: dict[str, Entry] = {}
    classes: dict[str, str] = {}
    unsized: dict[str, int] = {}
    for path, module, shapes in _walk(root, [""]):
        classes[path] = module.kind
        if shapes is None:
            unsized[module.kind] = unsized.get(module.kind, 0) + 1
        for leaf, shape in (shapes or {}).items():
            if not 0 <= prod(shape) < LARGEST_TENSOR or len(shape) > 8:
                refuse(f"{listed([path])} has a size that no tensor can have.")
            tensors[f"{path}.{leaf}".strip(".")] = (shape, "F32", 4 * prod(shape))
    rows = fold(tensors, {}, "", classes, all_learned=True) if tensors else []
    if not rows:
        refuse(
            "This print(model) shows no layer's sizes. Give the model itself, or its checkpoint."
        )
    notes = [printable(note, LONGEST_NOTE) for note in _notes(rows)]
    hidden = [printable(_unsized(unsized), LONGEST_NOTE)] if unsized else []
    is_slight = all("Norm" in kind for kind in unsized)  # A norm's share is a rounding error.
    notes, warnings = (notes + hidden, []) if is_slight else (notes, hidden)
    title = printable(f"your {classes['']}", LONGEST_TITLE)
    # Settings would show a model that is only partly known as exact, so none are recovered.
    contents = Contents(
        title, PRINTED, 0, 0, len(tensors), [], notes, False, None, rows, config_unused=True
    )
    return joined(contents._replace(warnings=tuple(warnings)), None)


def _check_experts(module: Module) -> int:
    """Refuses a mixture whose experts are bare parameters. Returns its printed matrices' axes."""
    own = sum(len(shape) for shape in (_shapes(module) or {}).values() if len(shape) > 1)
    sides = own + sum(len(child.names) * _check_experts(child) for child in module.children)
    is_mixture = _MIXTURE.match(module.kind[-100:]) or module.names == ["experts"]
    if is_mixture and sides <= 2 and not own:  # At most a router's matrix.
        refuse(
            f"This print(model) shows no sizes for the experts in {listed([module.kind])}, which "
            "are probably most of the model. Use paramlens.count(model), or give its config.json "
            "or checkpoint."
        )
    return sides


def _tree(text: str) -> Module:
    """By its brackets, since pasting often loses the indentation."""
    open_modules: list[Module] = []
    lines = [line.strip()[:1000] for line in text.replace("\xa0", " ").split("\n")]
    first = next(n for n, line in enumerate(lines) if re.match(r"\([^()\s]+\): ", line))
    opening = next((line for line in reversed(lines[:first]) if line), "")
    if not (root := re.search(r"(\w+)\($", opening)):
        refuse("This print(model) lacks its first line, such as GPT(. Copy all of it.")
    open_modules.append(Module([""], root[1], [], []))
    for number, line in enumerate(lines[first:], first + 1):
        if line == ")":
            closed = open_modules.pop()
            if not open_modules:
                if any(re.match(r"\(\S+\): |\)$", rest) for rest in lines[number:]):
                    refuse(f"This print(model) ends at line {number}, but more follows. Give one.")
                return closed
        elif line == "..." or re.match(r"\.\.\.|…", line):
            refuse(f"This print(model) has lines left out at line {number}. Copy all of it.")
        elif (found := _LINE.fullmatch(line)) and found[1]:
            module = Module(_names(found[1], found[2]), found[3].rpartition(".")[2], [], [])
            open_modules[-1].children.append(module)
            module.arguments.append(found[4])
            if found[4] == "(":
                open_modules.append(module)
            elif inner := re.match(r"\( *\((\w+)\): Parameter(.*)", found[4]):
                module.children.append(Module([inner[1]], "Parameter", [inner[2]], []))
            if len(open_modules) > DEEPEST:
                refuse(f"This is nested more than {DEEPEST} levels deep, which no model is.")
        elif re.search(r"\w\):", line):
            refuse(
                f"Line {number} of this print(model) is not as PyTorch prints it. Copy it again."
            )
        else:
            open_modules[-1].arguments.append(line)
    return refuse("This print(model) stops before its closing bracket. Copy all of it.")


def _names(name: str, repeats: str | None) -> list[str]:
    if not repeats:
        return [name]
    run = re.fullmatch(r"(\d{1,6})-(\d{1,6})", name)
    numbers = range(int(run[1]), int(run[2]) + 1) if run else range(0)
    if len(numbers) != int(repeats) or len(numbers) > 10_000:
        refuse(f"In this print(model), {listed([name])} cannot be {int(repeats):,} modules.")
    return list(map(str, numbers))


def _size(module: Module) -> int:
    return len(module.names) * (1 + sum(map(_size, module.children)))


def _walk(module: Module, paths: list[str]) -> Iterator[tuple[str, Module, Shapes | None]]:
    shapes = _shapes(module)
    yield from ((path, module, shapes) for path in paths)
    for child in module.children:
        names = ["" if name in _WRAPPERS else name for name in child.names]
        yield from _walk(child, [f"{path}.{name}".strip(".") for path in paths for name in names])


def _shapes(module: Module) -> Shapes | None:
    """A module's own parameters, or None if it may have some whose sizes are not printed."""
    kind, text = module.kind, " ".join(module.arguments)
    # Leading numbers, whether bare, in a tuple or named.
    leading = re.match(
        r"[\s(]*(?:torch\.Size\(\[|(?:dim|hidden_size)=)?((?:\d{1,18}\b(?!\.),? ?)+)", text
    )
    sizes = _numbers(leading[1]) if leading else ()

    def named(key: str, otherwise: tuple[int, ...] = ()) -> tuple[int, ...]:
        found = re.search(rf"\b{key}=(\([\d, ]+\)|\d+)", text)
        return _numbers(found[1]) if found else otherwise

    def with_bias(shape: tuple[int, ...], outputs: tuple[int, ...]) -> Shapes:
        return {"weight": shape} | ({} if "bias=False" in text else {"bias": outputs})

    if kind == "Parameter":
        size = re.search(r"of size ([\dx]+)", text)
        return {"": _numbers(size[1])} if size else None
    inputs = named("in_features") or named("in1_features") + named("in2_features")
    if inputs and (outputs := named("out_features")):
        return with_bias(outputs + inputs, outputs) if all(inputs) else None
    if named("nf") and named("nx"):
        return with_bias(named("nx") + named("nf"), named("nf"))
    if "Embedding" in kind and len(sizes) == 2:
        return {"weight": sizes}
    if re.search(r"Conv(Transpose)?\dd$", kind) and len(sizes) == 2 and named("kernel_size"):
        first, second = sizes if "Transpose" in kind else sizes[::-1]
        shape = (first, second // (named("groups", (1,))[0] or 1), *named("kernel_size"))
        return with_bias(shape, sizes[1:])
    if "Norm" in kind and "affine=False" in text:
        return {}
    if "Norm" in kind and sizes:
        shape = sizes[1:] if kind == "GroupNorm" else sizes
        return {"weight": shape} if "RMS" in kind else with_bias(shape, shape)
    if kind == "PReLU":
        return {"weight": named("num_parameters", (1,))}
    if kind == "MultiheadAttention" and module.children:
        # Only its output projection is printed. The other three are as wide, by default.
        output = _shapes(module.children[0]) or {}
        return {
            f"in_proj_{leaf}": (3 * shape[0], *shape[1:]) for leaf, shape in output.items() if shape
        }
    if kind in _GATES and len(sizes) == 2 and not named("proj_size"):
        directions = ["", "_reverse"][: 1 + ("bidirectional=True" in text)]
        rows, shapes = _GATES[kind] * sizes[1], {}
        for layer in range(min(named("num_layers", (1,))[0], 10_000)):
            widths = {"ih": sizes[1] * len(directions) if layer else sizes[0], "hh": sizes[1]}
            for way, part in [(way, part) for way in directions for part in widths]:
                for leaf, shape in with_bias((rows, widths[part]), (rows,)).items():
                    shapes[f"{leaf}_{part}_l{layer}{way}"] = shape
        return shapes
    return {} if _HOLDS_NOTHING.search(kind) or _has_layers(module) else None


def _has_layers(module: Module) -> bool:
    """A module with only an activation or a dropout in it probably holds bare parameters."""
    return any(
        not _HOLDS_NOTHING.search(child.kind) or _has_layers(child) or _shapes(child)
        for child in module.children
    )


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(int(digits[:20]) for digits in re.findall(r"\d+", text))


def _notes(rows: list[Row]) -> Iterator[str]:
    yield (
        "This is counted as printed, and print(model) shows neither shared tensors nor a bare "
        "nn.Parameter. For an exact count, use paramlens.count(model), or give a checkpoint."
    )
    tables = {row.shape for row in rows if row.role == "token_embedding"}
    if head := next((row for row in rows if row.role == "head" and row.shape in tables), None):
        tied = sum(row.total for row in rows) - head.total
        yield f"The head is counted apart from the token table. Tied, the total is {exact(tied)}."


def _unsized(kinds: dict[str, int]) -> str:
    count = sum(kinds.values())
    return (
        f"No size is printed for {count:,} module{'s' * (count > 1)} ({listed([*kinds], 12)}), "
        "so any parameters there are left out."
    )
