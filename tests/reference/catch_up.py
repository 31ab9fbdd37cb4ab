"""Report the causal language models of transformers that we lack, and declare those that we can.

Usage: python -m tests.reference.catch_up [--dry-run] [MODEL_TYPE ...]

A declaration is fitted to one build of the type. Each differential check that it then fails is
added to what it must fit, until it passes them all or nothing fits.
"""

import argparse
import importlib
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout, suppress
from math import inf, log2
from pathlib import Path
from typing import NamedTuple

from paramlens import ModelError
from paramlens.model import fields as f
from paramlens.model.layers import BEFORE
from paramlens.model.registry import FAMILIES, facts_of, find_family, recorded
from paramlens.sources.configs import from_config

from ..features import test_costs_reference as costs
from . import facts, meta_model, modules, real_costs, small_configs
from .declared_keys import declared_row
from .differential import one_key_changes, ours, sound_cases, theirs
from .record import CASES_PER_TYPE, RECORDED, write_lines
from .variations import STARTING_POINTS, Declaration, bases, module_name, variations

ROWS = Path(__file__).with_name("rows") / "declared.py"
LIVE_CASES = 40
NEAREST_FAMILIES = 2
LARGEST_RUN = 20_000_000


class NoFitError(Exception):
    """Says why a type has to be declared by hand."""


class Check(NamedTuple):
    about: str
    config: dict
    read: Callable[[dict], dict]
    """Our figures for the config, by name."""
    expected: dict
    may_refuse: bool = False

    def differences(self):
        found = self.read(self.config)
        gaps = {key: found.get(key, 0) - self.expected.get(key, 0) for key in found | self.expected}
        return {key: gap for key, gap in gaps.items() if gap}

    def distance(self):
        """0 if the installed declaration passes. A smaller error is nearer."""
        try:
            return sum(1 + log2(1 + abs(gap)) for gap in self.differences().values())
        except ModelError:
            return 0 if self.may_refuse else inf
        except (KeyError, TypeError):  # A variation that needs a field which its base lacks.
            return inf


def lacking():
    from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES as KNOWN

    return sorted(name for name in KNOWN if not find_family(name)), len(KNOWN)


def fit(model_type):
    """A declaration that passes every check, and the recordings. Its facts must be on record."""
    import transformers

    known = facts_of(model_type)
    if known.sections:
        raise NoFitError(f"it has nested configs ({', '.join(known.sections)})")
    if "ForCausalLM" not in known.classes or "ForMaskedLM" in known.classes:
        raise NoFitError("it is not only a decoder")
    declared_row(model_type)
    title = transformers.CONFIG_MAPPING[model_type].__name__.removesuffix("Config")
    small = {"model_type": model_type, "architectures": [known.classes["ForCausalLM"]]}
    small |= small_configs._text(model_type, {})
    failed = [_counts("a first build", small, meta_model.counts(small))]
    best = _search(Declaration(model_type, title, ""), failed)
    if failed[0].expected["active"] > LARGEST_RUN:
        raise NoFitError("its row needs keys of its own to make a small model")
    checks, recordings = list(failed), {}
    for check in _checks(small, recordings):
        checks.append(check)
        unmet = check if check.distance() else None
        while unmet:
            failed.append(unmet)
            best = _search(best, failed)
            unmet = next((earlier for earlier in checks if earlier.distance()), None)
    # Mending one fault at a time can take a roundabout way, so the last search starts afresh.
    with suppress(NoFitError):
        plainest = _search(best._replace(base=""), failed)
        best = best if any(check.distance() for check in checks) else plainest
    best = best.trimmed()
    best.install()
    try:
        costs.check(small, recordings["costs"])
    except AssertionError:
        raise NoFitError("its counts fit, but its cache or its FLOPs do not") from None
    return best, recordings


def _search(last, checks):
    """The plainest declaration that passes these checks. It is left installed."""
    choices = variations(facts_of(last.model_type).defaults)

    def rank(declaration):
        declaration.install()
        distance = 0
        for check in checks:
            distance += check.distance() if distance < inf else 0
        # A family may have habits that no check sees, so it must save more than one variation.
        kin = last.model_type.startswith(declaration.base)
        habits = 0 if declaration.base in STARTING_POINTS else 0.5 if kin else 1.5
        return distance, sum(len(choice) for _, choice in declaration.choices) + habits

    def climb(declaration):
        best, before = rank(declaration), None
        while best != before:
            before = best
            for aspect, options in choices.items():
                for choice in (None, *options) if best[0] else (None,):
                    varied = declaration.varied(aspect, choice)
                    if varied != declaration and (found := rank(varied)) < best:
                        best, declaration = found, varied
        return best, declaration

    tried = [climb(last)] if last.base else []
    if not tried or tried[0][0][0]:
        plain = sorted((last._replace(base=base, choices=()) for base in bases()), key=rank)
        starts = [start for start in plain if start.base in STARTING_POINTS][:2]
        tried += map(climb, dict.fromkeys(starts + plain[:NEAREST_FAMILIES]))
    (distance, _), best = min(tried, key=lambda pair: pair[0])
    best.install()
    if distance == inf:
        raise NoFitError(f"no family reads the config of {checks[-1].about}")
    if distance:
        check = next(check for check in checks if check.distance())
        gaps = ", ".join(key for key in check.differences() if key != "active") or "active"
        raise NoFitError(f"the nearest, from {best.base}, differs in {gaps} on {check.about}")
    return best


def _checks(small, recordings):
    """The cheapest first, so that a type that cannot fit costs little."""
    model_type = small["model_type"]
    cases = recordings["counts"] = sound_cases(model_type, 0, CASES_PER_TYPE)
    yield from (_counts("a random config", case["config"], case) for case in cases)
    yield Check("its structure", small, _our_structure, _their_structure(small))
    for changes in _window_changes(small):
        with suppress(Exception):  # transformers may refuse the change.
            config = small | changes
            yield Check("its windows", config, _our_windows, real_costs.cached_windows(config))
    usual = max((case["config"] for case in cases[::2]), key=lambda config: len(str(config)))
    for key, value, config in one_key_changes(usual):
        if counts := theirs(config):
            yield _counts(f"{key}={value}", config, counts)._replace(may_refuse=True)
    for case in sound_cases(model_type, 1000, LIVE_CASES):
        yield _counts("a random config", case["config"], case)
    recordings["costs"] = real_costs.measure(small)


def _counts(about, config, counts):
    def flat(figures):
        return figures["roles"] | {"active": figures["active"]}

    return Check(about, config, lambda config: flat(ours(config)), flat(counts))


def _window_changes(small):
    kinds = [small_configs.S, small_configs.F, *[small_configs.S] * 3, *[small_configs.F] * 2]
    yield from ({"num_hidden_layers": depth} for depth in (1, 7, 13, 24))
    if "sliding_window" in small:
        yield from ({"layer_types": kinds}, {"sliding_window": None})
    for key in small.keys() | facts_of(small["model_type"]).defaults.keys():
        if key in ("sliding_window_pattern", "max_window_layers"):
            yield {key: 2}


def _our_windows(config):
    windows = Counter()
    for layers in costs.ours(config).running.attention:
        windows[layers.window] += layers.layers if layers.window else 0
    return windows


def _our_structure(config):
    model = from_config(config)
    return {
        "norms' places": any(spec.site.step == BEFORE for spec in model.family.norms),
        "fused matrices": any(t.origin[0].fused for t in model.inventory.tensors),
        "a window": bool(model.family.window),
        "positions": model.values[f.positions] == "rotary",
        "heads that divide the width": model.values[f.heads_divide_width],
    }


def _their_structure(config):
    """What a picture or an export needs to be right, though it changes no count."""
    import torch

    model, ran = real_costs._build(config), []
    for name, module in model.named_modules():
        if re.search(r"\.0\.", name) and not list(module.children()):
            module.register_forward_pre_hook(lambda module, _: ran.append(type(module).__name__))
    model(input_ids=torch.ones(1, 2, dtype=torch.long))
    names = " ".join(f"{name} {type(module).__name__}" for name, module in model.named_modules())
    return {
        "norms' places": ran[0].endswith(meta_model.NORMS),
        "fused matrices": bool(re.search("qkv|query_key_value|c_attn", names)),
        "a window": any("window" in key for key in facts_of(config["model_type"]).defaults),
        "positions": "Rotary" in names,
        "heads that divide the width": not theirs(config | {"hidden_size": 50}),
    }


def write(declaration, recordings):
    model_type = declaration.model_type
    path = facts.FOLDER.with_name(f"{module_name(model_type)}.py")
    path.write_text(declaration.source())
    for arguments in (["check", "--fix", "--select=I"], ["format"]):
        subprocess.run([sys.executable, "-m", "ruff", *arguments, "-q", path], check=True)
    ROWS.write_text(f'{ROWS.read_text()}declared_row("{model_type}")\n')
    measured = {"case": model_type, **recordings["costs"]}
    with redirect_stdout(None):  # The report has one line for each type.
        write_lines(RECORDED / f"{model_type}.jsonl", recordings["counts"])
        write_lines(real_costs.RECORDINGS / f"{model_type}.jsonl", [measured])
    importlib.invalidate_caches()
    modules.record(model_type, [case["config"] for case in recordings["counts"]])


def catch_up(model_type, dry_run):
    """A line of the report. Nothing is left behind unless the type is declared."""
    with ExitStack() as undo:
        undo.callback(recorded.cache_clear)
        undo.callback(sys.modules.pop, f"{FAMILIES}.{module_name(model_type)}", None)
        try:
            for name in facts.facts_of(model_type):
                if not (path := facts.FOLDER / f"{name}.json").exists():
                    undo.callback(path.unlink, missing_ok=True)
                    facts.record(name)
            recorded.cache_clear()
            declaration, recordings = fit(model_type)
        except NoFitError as reason:
            return f"by hand: {reason}"
        except Exception as error:  # One odd type must not end the report.
            return f"by hand: {type(error).__name__}: {' '.join(str(error).split())[:100]}"
        if dry_run:
            return f"fits: {declaration.source().splitlines()[-1]}"
        write(declaration, recordings)
        undo.pop_all()
        return f"declared, from {declaration.base}"


def main():
    import transformers

    parser = argparse.ArgumentParser(prog="build.py catch-up")
    parser.add_argument("types", nargs="*")
    parser.add_argument("--dry-run", action="store_true")
    args = parser.parse_args()
    missing, known = lacking()
    for name in args.types:
        if name not in missing:
            why = "has a family" if find_family(name) else "is no causal type of transformers"
            parser.exit(2, f"{name} {why}.\n")
    version = transformers.__version__
    print(f"transformers {version} has {known} causal types, of which we lack {len(missing)}.")
    for name in args.types or missing:
        print(f"- {name}: {catch_up(name, args.dry_run)}", flush=True)


if __name__ == "__main__":
    main()
