"""Work out which of our tensors make up each of transformers' modules, and record it for LoRA.

A module and its tensors must have the same sizes in every random config. Names only settle what
sizes cannot, such as which of two equal matrices makes the keys.
"""

import json
import re
from collections import Counter
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations, product
from math import prod
from pathlib import Path

import paramlens
from paramlens import ModelError
from paramlens.model import lora, modules
from paramlens.sources.configs import from_config

from . import peft_model

FOLDER = Path(paramlens.__file__).with_name("families") / "modules"
COUNTS = Path(__file__).with_name("recorded_lora")
MOST_FUSED = 6
MOST_CONDITIONS = 60
SYNONYMS = {
    "q": "query", "k": "key", "v": "value", "o": "output", "out": "output", "wo": "output down",
    "attn": "attention", "mlp": "ffn", "feed": "ffn", "w1": "gate", "w3": "up", "w2": "down",
    "fc1": "up", "fc2": "down", "intermediate": "ffn up", "kv": "key value",
    "qkv": "query key value", "crossattention": "cross attention", "enc": "cross", "a": "latent",
}  # fmt: skip


class Case:
    def __init__(self, config, survey):
        self.config, self.survey = config, survey
        self.model = from_config(config)
        self.tensors = modules.keyed(self.model.blueprint, self.model.inventory)

    def start(self, shorter):
        self.left = Counter()
        """The modules that no tensors have been found for."""
        for name, *shape, count in self.survey["modules"]:
            self.left[shorter.get(name, name), *shape] += count
        self.free = {key for key, tensor in self.tensors.items() if modules.is_matrix(tensor)}

    def claim(self, name, kind, group, variant):
        """The modules that these tensors would be, and how many. None if there are none such."""
        members = [self.tensors[key] for key in group if key in self.tensors]
        first = members[0]
        if any((t.count, t.shape[:-1]) != (first.count, first.shape[:-1]) for t in members):
            return None
        if "grouped" in variant and len(first.shape) != 3:
            return None
        sizes = [first.origin[1][size] for size in modules.module_sizes(members, variant)]
        shape, count = sizes[-2:], first.count * prod(sizes[:-2])
        for each in (shape, shape[::-1]) if kind == "parameter" else (shape,):
            if self.left[name, kind, *each] >= count:
                return (name, kind, *each), count
        return None


def match(cases):
    """The entries of a record. Whatever stays in a case's `left` has no tensors."""
    keys = list(dict.fromkeys(key for case in cases for key in case.tensors))
    matrices = [key for key in keys if any(key in case.free for case in cases)]
    names = list(dict.fromkeys(key[:2] for case in cases for key in case.left))
    singles = [(key,) for key in matrices]
    groups = [*singles, *_fusable(cases, matrices)]
    entries = _take(cases, names, groups, [{}])
    entries += _take(cases, names, singles, [{"turned": True}, {"grouped": True}])
    entries += _take(cases, names, groups, [{"unless_empty": True}])
    entries += _split(cases, names, matrices)
    if _unmatched(cases):
        varying = [key for key in keys if not all(key in case.tensors for case in cases)]
        conditions = [{word: key} for key in varying for word in ("with", "without")]
        conditions.sort(key=lambda condition: next(iter(condition.values())) not in matrices)
        free = [key for key in matrices if any(key in case.free for case in cases)]
        entries += _take(
            cases, names, [*zip(free), *_fusable(cases, free)], conditions[:MOST_CONDITIONS]
        )
    return sorted(entries, key=lambda entry: keys.index(entry["of"][0]))


def _unmatched(cases):
    return sorted({key[0] for case in cases for key in +case.left if key[1] == "linear"})


def _split(cases, names, matrices):
    """One tensor of ours that is several modules."""
    entries = []
    for key in matrices:
        having = [case for case in cases if key in case.tensors]
        parts = len(modules.addends(modules.sizes_of(having[0].tensors[key])[-1]))
        if parts == 1 or not all(key in case.free for case in having):
            continue
        found = {}
        for part, (name, kind) in product(range(parts), names):
            is_new = part not in found and name not in (other for other, _ in found.values())
            claims = is_new and [c.claim(name, kind, [key], {"part": part}) for c in having]
            if claims and all(claims):
                found[part] = name, claims
        for part, (name, claims) in found.items() if len(found) == parts else ():
            for case, (module, count) in zip(having, claims, strict=True):
                case.left[module] -= count
                case.free.discard(key)
            entries.append({"name": name, "of": [key], "part": part})
    return entries


def _fusable(cases, matrices):
    """Groups of neighbours that always read as many inputs as each other."""

    @cache
    def alike(one, other):
        both = [
            (c.tensors[one], c.tensors[other]) for c in cases if {one, other} <= c.tensors.keys()
        ]
        return both and all(a.shape[:-1] == b.shape[:-1] and a.count == b.count for a, b in both)

    neighbours = {}
    for key in matrices:
        neighbours.setdefault(key.removesuffix(".weight").rpartition(".")[0], []).append(key)
    return [
        group
        for keys in neighbours.values()
        for size in range(2, MOST_FUSED + 1)
        for group in combinations(keys, size)
        if all(alike(group[0], key) for key in group[1:])
    ]


def _take(cases, names, groups, variants):
    def claims(name, kind, group, variant):
        found = []
        for case in cases:
            present = case.tensors.keys() & group
            if not present or variant.get("without") in case.tensors:
                continue
            if "unless_empty" in variant and not any(case.tensors[key].total for key in present):
                continue
            if "with" in variant and variant["with"] not in case.tensors:
                continue
            claim = present <= case.free and case.claim(name, kind, group, variant)
            if not claim:
                return []
            found.append((case, *claim))
        return found

    names = [name for name in names if any(k[:2] == name for c in cases for k in +c.left)]
    fitting = [
        (len(found), _likeness(name, group), name, kind, group, variant)
        for name, kind in names
        for group in groups
        for variant in variants
        if (found := claims(name, kind, group, variant))
    ]
    entries = []
    for *_, name, kind, group, variant in sorted(fitting, key=lambda c: (-c[1], -c[0])):
        if found := claims(name, kind, group, variant):
            for case, module, count in found:
                case.left[module] -= count
                case.free -= set(group)
            marks = variant | ({"parameter": True} if kind == "parameter" else {})
            entries.append({"name": name, "of": list(group), **marks})
    return entries


@cache
def _words(name):
    pieces = re.findall(r"[A-Z]?[a-z]+\d?|[A-Z]+", name.rpartition(":")[2])
    words = " ".join(SYNONYMS.get(piece.lower(), piece.lower()) for piece in pieces).split()
    return [word for word in words if word not in ("weight", "layers", "proj", "self")]


def _likeness(name, group):
    theirs, ours = _words(name), list(dict.fromkeys(w for key in group for w in _words(key)))
    shared = len({*theirs} & {*ours}) / (len({*theirs} | {*ours}) or 1)
    same_end = bool({*theirs[-1:]} & {_words(key)[-1] for key in group})
    return (
        shared + same_end / 2 + SequenceMatcher(None, " ".join(theirs), " ".join(ours)).ratio() / 9
    )


def _ends(cases):
    """The names of the token table and the output head, if each is always just our tensor."""
    found = {}
    for end in ("table", "head"):
        seen = set()
        for case in cases:
            inventory = case.model.inventory
            by_name = {tensor.name: tensor for tensor in inventory.tensors}
            table = next((t for t in inventory.tensors if t.role == "token_embedding"), None)
            ours = table if end == "table" else inventory.head_reuses or by_name.get("head.weight")
            name, is_plain, sizes = case.survey.get(end, ("", False, []))
            if ours:
                leaf = name.rpartition(".")[2]
                named = [
                    *case.survey["others"].items(),
                    *((m[0], m[4]) for m in case.survey["modules"]),
                ]
                namesakes = sum(count for other, count in named if other.endswith(leaf))
                fits = is_plain and sizes[0] == list(ours.shape) and namesakes == (end == "table")
                seen.add(leaf if fits else None)
                if end == "head" and len(sizes) > 1:
                    found["head_has_bias"] = True
                    seen |= set() if "head.bias" in by_name else {None}
        if len(seen) == 1 and None not in seen:
            found[end] = seen.pop()
    return found


def _doubtful(case):
    """The tensors that the modules which are left may be made of."""
    sizes = {size for key in +case.left for size in key[2:]}
    matrices = {key for key in case.free if case.tensors[key].site.kind == "matrix"}
    fitting = {key for key in matrices if {*case.tensors[key].shape} <= sizes}
    return {key for key in fitting if case.tensors[key].role == "head"} or matrices


def record_from(cases):
    """A type's record, or why it has none."""
    shorter, doubtful = {}, set()
    # Where one tensor of ours stands for modules in several places, their names end alike.
    for pieces in (2, 1, 0):
        for case in cases:
            case.start(shorter)
        entries = match(cases)
        if not (left := _unmatched(cases)):
            break
        names = {row[0] for case in cases for row in case.survey["modules"]}
        stuck = (name for name in names if shorter.get(name, name) in left)
        shorter |= {n: ".".join(re.sub(r"\.\d+$", "", n).split(".")[-pieces:]) for n in stuck}
    else:
        # Only a model with one of the matrices in doubt is refused, if that covers these cases.
        for case in cases:
            case.start({})
        entries = match(cases)
        stuck = [case for case in cases if _unmatched([case])]
        doubts = [_doubtful(case) for case in stuck]
        doubtful = set().union(*doubts)
        if not all(doubts) or all(doubtful & case.free for case in cases):
            return {"unverified": f"No tensors of ours make up {', '.join(_unmatched(cases))}."}
    leaves = {entry["name"].rpartition(".")[2] for entry in entries}
    others = {name for case in cases for name in case.survey["others"]}
    errors = " ".join(case.survey.get("error", "") for case in cases)
    renamed = cases[0].survey["renamed"]
    record = {
        "modules": entries,
        "unadapted": sorted({key for case in cases for key in case.free} - doubtful),
        **_ends(cases),
        "renamed": renamed,
        "not_linear": sorted(name for name in others if name.rpartition(".")[2] in leaves),
        "incompatible": sorted(set(re.findall(r"Module '(\w+)' is incompatible", errors))),
    }
    return {key: value for key, value in record.items() if value}


def ours(model, record, settings):
    """[trainable, all] and the arguments for PEFT, or None if we refuse."""
    try:
        plan = lora.Targets(model, record).plan(
            settings["lora"],
            settings["lora_targets"],
            settings.get("lora_whole", "none"),
            settings.get("dora", 0),
        )
    except ModelError:
        return None
    inventory = lora.adapted(model.inventory, plan)
    return [inventory.trainable, inventory.total], plan.arguments


def trials(case, record):
    """Each word for targets that the model has, with DoRA and with its ends trained whole."""
    targets = lora.Targets(case.model, record)
    whole = "both" if len(targets.ends) == 2 else next(iter(targets.ends), "none")
    extras = {"qv": {"lora_whole": whole}, "attention": {"dora": 1}, "ffn": {"dora": 1}}
    if "qv" not in targets.words():
        extras["qkv"] = extras["qv"]
    for rank, word in enumerate(targets.words() or [targets.usual()], start=4):
        if word != "all":
            yield {"lora": rank, "lora_targets": word, **extras.get(word, {})}


def _is_covered(case, record):
    try:
        return bool(lora.Targets(case.model, record))
    except ModelError:
        return False


def verified(cases, record, count=peft_model.counts):
    """PEFT's counts for the plain tests. Raises an AssertionError where ours differ."""
    every = {"lora": peft_model.RANK, "lora_targets": "all"}
    rows = []
    for case in cases:
        found, counts = ours(case.model, record, every), case.survey.get("all")
        assert not found or found[0] == counts, f"PEFT differs on all-linear: {found}, {counts}"
    cases = [case for case in cases if _is_covered(case, record)]
    # The fewest cases that have every kind of tensor between them.
    unseen = {key for case in cases for key in case.tensors if modules.is_matrix(case.tensors[key])}
    while unseen:
        case = max(
            cases, key=lambda c: (len(unseen & c.tensors.keys()), -sum(c.survey["others"].values()))
        )
        unseen -= case.tensors.keys()
        checks = [[every, ours(case.model, record, every) and case.survey["all"]]]
        for settings in () if rows else trials(case, record):
            if not (planned := ours(case.model, record, settings)):
                continue
            found, arguments = planned
            counts = count(case.config, arguments)
            if found != counts and "lora_whole" in settings:
                # Other modules share the name of the table or the head.
                plain = {k: v for k, v in record.items() if k not in ("table", "head")}
                record.clear()
                record.update(plain)
                return verified(cases, record, count)
            assert found == counts, f"PEFT differs on {arguments}: {found}, {counts}"
            checks.append([settings, counts])
        rows.append({"config": case.config, "checks": checks})
    assert any(n for row in rows for _, n in row["checks"]), "PEFT counted none of our targets."
    return rows


def record(model_type, configs, survey=peft_model.survey, count=peft_model.counts):
    cases = [Case(config, survey(config)) for config in configs]
    found, rows = record_from(cases), []
    if "modules" in found:
        try:
            rows = verified(cases, found, count)
        except AssertionError as error:
            found = {"unverified": str(error)}
    text = json.dumps(found, separators=(",", ":")).replace('{"name"', '\n{"name"')
    (FOLDER / f"{model_type}.json").write_text(text + "\n")
    lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    (COUNTS / f"{model_type}.jsonl").write_text("".join(lines))
    if "unverified" in found:
        print(f"LoRA is refused for {model_type}. {found['unverified']}", flush=True)
