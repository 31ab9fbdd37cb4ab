"""A config.json that transformers builds with the same tensors, or a refusal that says why not."""

import json

from ...errors import Inexpressible, ModelError, Problem, cannot
from ...model import fields as f
from ...model.blueprint import Blueprint
from ...model.draft import Draft, Json
from ...model.model import Model
from ...model.readers import Flag
from ...model.settings import Value
from ...numerals import exact
from .constraints import unmet_constraints
from .dependent_keys import write_dependent_keys
from .result import Export, same_tensors, spelled
from .rotary import fit_rotary
from .token_ids import fit_token_ids

UNSEEN_IN_TENSORS = ("layers", "heads", "context", "positions", "image", "patch")
"""Settings that can change the model and leave its tensors as they were."""
LARGEST_BUILT = 2_000_000_000
"""With more parameters, pasting the lines that build a model could exhaust a laptop's memory."""
DEFAULTS_NOTE = (
    "What the file leaves out, such as dropout and initialisation, takes transformers' defaults."
)


def transformers_export(model: Model) -> Export:
    draft = Draft(model)
    draft.write_fields()
    write_dependent_keys(draft)
    fit_rotary(draft)
    fit_token_ids(draft)
    data = _finished(draft)
    if problems := list(unmet_constraints(draft)):
        raise Inexpressible(*problems)
    _read_back(draft, data)
    built = data["architectures"][0]
    usage = _usage(built, model.inventory.total)
    text = json.dumps(data, indent=2) + "\n"
    return Export(text, "config.json", usage, (*draft.notes, DEFAULTS_NOTE))


def _usage(built: str, total: int) -> str:
    imports = f"from transformers import AutoConfig, {built}\n"
    building = f'model = {built}(AutoConfig.from_pretrained("config.json"))\n'
    if total > LARGEST_BUILT:
        imports = f"import torch\n{imports}"
        building = (
            f'with torch.device("meta"):  # Shapes only, so it fits in memory\n    {building}'
        )
    return f"{imports}{building}print(model.num_parameters())  # {exact(total)}"


def _finished(draft: Draft) -> Json:
    family, task, data = draft.model.family, draft.model.blueprint.task, draft.data
    built = family.facts.classes.get(task) or next(n for n, t in family.tasks.items() if t == task)
    if task == "ForCausalLM" and draft.text_family.model_type == f"{family.model_type}_text":
        # Such a class takes no towers' keys.
        data = draft.text | {"model_type": draft.text_family.model_type}
    first = {"architectures": [built], "model_type": data["model_type"]}
    return first | data | first


def _read_back(draft: Draft, data: Json) -> None:
    """Refuse unless our own reader finds the same model in what was written."""
    model = draft.model
    target = f"transformers' {model.family.title}"
    try:
        read = Model(Blueprint(data))
        wanted, found = model.settings, read.settings
        lost = {key: found[key] for key in wanted if found.get(key, wanted[key]) != wanted[key]}
        alike = same_tensors(model, read)
    except (ModelError, ZeroDivisionError):
        lost, alike = {}, False
    if model.values[f.unlimited_context]:
        lost.pop(f.context.name, None)
    if alike:
        lost = {key: value for key, value in lost.items() if key in UNSEEN_IN_TENSORS}
    if lost:
        raise Inexpressible(*_problems(draft, lost, target))
    if not alike:
        edits = spelled(model.changes) if model.changes else "this config"
        raise cannot(next(reversed(model.changes), "config"), f"{target} cannot express {edits}.")


def _problems(draft: Draft, lost: dict[str, Value], target: str) -> list[Problem]:
    """One key may serve several switches; the one that was changed is named, not its fellows."""
    model = draft.model
    problems: dict[str, Problem] = {}
    for key, fix in lost.items():
        reader = draft.reader(f.BY_NAME[key])
        fellows = [k for k in model.settings if draft.reader(f.BY_NAME[k]) == reader]
        if isinstance(reader, Flag) and len(fellows) > 1:
            asked = next((k for k in fellows if k in model.changes), key)
            values = spelled({k: model.value(k) for k in fellows})
            message = f"{target} cannot express {values}: it has one switch for them."
            for other in fellows:
                if model.value(other) != model.value(asked):
                    problems[other] = Problem(other, message, model.value(asked))
        else:
            message = f"{target} cannot express {key}={model.value(key)}, only {key}={fix}."
            problems[key] = Problem(key, message, fix)
    return list(problems.values())
