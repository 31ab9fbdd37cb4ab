"""Headers and a config, or either alone, as a model."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NoReturn

from ...errors import ModelError, Problem, UnknownTypeError, quote
from ...model.blueprint import NEXT_STEPS
from ...model.editing import edit
from ...model.inventory import ROLES
from ...model.model import Model
from ...numerals import exact
from ..configs import from_config
from . import add_ons, selection
from .checkpoint import Checkpoint, Contents, stores_both
from .folding import fold, printable
from .protocol import LONGEST_NAME, refuse, shown
from .recovery import recovered
from .roles import matches, unclassified_modules
from .rows import Row
from .sharing import Sharing
from .stored_blueprint import StoredBlueprint
from .weights import Weights
from .wording import listed

EXPERT_COUNT_KEYS = ("n_routed_experts", "num_local_experts", "num_experts", "moe_num_experts")
TOP_K_KEYS = ("num_experts_per_tok", "top_k_experts", "moe_top_k", "moe_topk", "moe_k")
TIE_KEYS = {"tie_word_embeddings", "tie_embedding"}
MOST_PATTERNS = 200
LONGEST_TITLE = 100
LONGEST_NOTE = 1_500


def model_of(
    weights: Weights,
    found: dict[str, Any] | ModelError | None,
    title: str | None,
    adapter_config: Mapping[str, Any] | None = None,
) -> Model:
    notes, configured = weights.notes, None
    adapts = adapter_config is not None or add_ons.is_adapter(weights)
    if adapts:
        found = None
    elif add_ons.is_add_on(weights):
        found = None
        notes.append("These weights are an add-on, such as a projector, counted without its model.")
    elif weights.modules:
        notes.insert(
            0,
            f"This includes the sentence-transformers modules in {listed(weights.modules)}. "
            f"For the model without them, give {shown(weights.files[0])}.",
        )
    elif found:
        try:
            if isinstance(found, ModelError):
                raise found
            configured = from_config(found)
        except ModelError as error:
            cause = str(error).removesuffix(NEXT_STEPS).strip()
            notes.append(f"The total is from the weight files, not from config.json. {cause}")
    config = found if isinstance(found, dict) else {}
    text = config.get("text_config")
    keys = {**config, **(text if isinstance(text, dict) else {})}
    model_type = str(config.get("model_type") or weights.metadata.get("general.architecture", ""))
    sharing = Sharing.of(weights.tensors, weights.shared, {})
    rows = fold(sharing.tensors, keys, model_type, has_buffers=not weights.only_parameters)
    rows = [
        row._replace(role="head") if not row.role and "_Dense.linear." in row.name else row
        for row in rows
    ]
    if configured and _describes_another_model(weights, rows, configured):
        notes.append("The config.json beside it describes another model, and is not used.")
        return model_of(weights, None, title)
    if not any(row.is_learned for row in rows):
        if weights.missing:
            refuse(
                f"This is partial, and has no tensors without {listed(_bases(weights.missing))}."
            )
        refuse(f"There are no parameters in {listed(_bases(weights.files))}.")
    if configured and (untied := _with_its_stored_head(configured, keys, rows)):
        notes.append(
            "The config does not say whether the head is tied, and the files store one, so it "
            f"counts. Tied, the model would have {exact(configured.inventory.total)} parameters."
        )
        configured = untied
    # People change such code, so its config is believed only where it gives the stored tensors.
    if configured and configured.blueprint.dialect and not _has_rows(configured, rows):
        notes.append("The config beside it does not give these tensors, and is not used.")
        return model_of(weights, None, title)
    if not (configured or found or adapts):
        configured = _own_config(weights, rows)
    if adapts:
        total = sum(row.total for row in rows if row.is_learned)
        notes.insert(0, add_ons.adapter_note(weights, adapter_config, total))
    if not configured:
        notes += sharing.notes()
    home = selection.folder_of(weights.files[0])
    contents = Contents(
        printable(title or _title(weights, configured, adapts), LONGEST_TITLE),
        weights.format,
        len(weights.files),
        weights.size,
        len(weights.tensors),
        [printable(name.removeprefix(home)) for name in weights.missing],
        [printable(note, LONGEST_NOTE) for note in notes],
        sharing.ties_head(rows) or _is_tied(weights, rows, keys),
        routing_of(weights.metadata, keys, model_type),
        rows,
        is_adapter=adapts,
        config_unused=bool(found) and not configured,
        shares_layers=sharing.shares_layers(rows),
        given=_stated(weights.metadata, model_type),
        only_parameters=weights.only_parameters,
        warnings=tuple(printable(text, LONGEST_NOTE) for text in weights.warnings),
    )
    return joined(contents, configured)


def config_alone(
    config: Mapping[str, Any], title: str | None, remark: str = "", fault: str = ""
) -> Model:
    """For a folder with no weights to count. `fault` says why those it has cannot be read."""
    why = f"{fault} {remark}".strip()
    try:
        model = from_config(config, title=title and printable(title, LONGEST_TITLE))
    except UnknownTypeError as error:
        raise UnknownTypeError(Problem("config", f"{error} {why}".strip()), config, why) from None
    except ModelError as error:
        refuse(f"{error} {why}".strip())
    if model.lora or not (why or title):
        return model
    notes = [printable(f"Counted from config.json alone. {why}", LONGEST_NOTE)] if why else []
    contents = Contents(model.title, "", 0, 0, 0, [], notes, False, None, [], bool(fault))
    return joined(contents, model)


def joined(contents: Contents, configured: Model | None) -> Model:
    checkpoint = Checkpoint(contents, configured.inventory if configured else None)
    blueprint = configured.blueprint if configured else recovered(contents)
    return Model(blueprint or StoredBlueprint(contents), title=contents.title, opened=checkpoint)


def with_roles(model: Model, roles: Iterable[tuple[str, str]]) -> Model:
    """With the user's own roles, by glob. An empty role takes back the one given before."""
    opened = model.opened
    if not (opened and opened.rows) or (opened.has_config and not opened.is_live):
        _refuse_role(
            f"The roles in {model.title} are known from its config. Roles can be given to a live "
            "model, or to weights with no config.json beside them."
        )
    own = dict(opened.contents.roles)
    for pattern, word in roles:
        own.pop(pattern, None)
        if not word:
            continue
        if not (role := next((role for role in ROLES if role == word.strip().lower()), None)):
            _refuse_role(f"There is no role {quote(word)}. There are {', '.join(ROLES)}.")
        learned = [row.name for row in opened.rows if row.is_learned]
        is_plain = len(pattern) <= LONGEST_NAME and pattern.isprintable()
        if not (is_plain and any(matches(name, pattern) for name in learned)):
            near = [*unclassified_modules(opened.rows), *learned]
            _refuse_role(
                f"No tensor matches {quote(pattern)}. A layer's number is written *, "
                f"as in {shown(next((name for name in near if '*' in name), near[0]))}."
            )
        own[pattern] = role
    if len(own) > MOST_PATTERNS:
        _refuse_role(f"There are more patterns than our limit of {MOST_PATTERNS}.")
    return edit(joined(opened.contents._replace(roles=tuple(own.items())), None), model.changes)


def _refuse_role(message: str) -> NoReturn:
    raise ModelError(Problem("role", message))


def _stated(metadata: Mapping[str, object], model_type: str) -> tuple[tuple[str, int], ...]:
    """What a GGUF file says that shapes do not."""
    keys = {"heads": "attention.head_count", "context": "context_length"}
    found = ((key, metadata.get(f"{model_type}.{name}")) for key, name in keys.items())
    return tuple((key, n) for key, n in found if type(n) is int and 0 < n < 2**32)


def _has_rows(model: Model, rows: list[Row]) -> bool:
    return model.inventory.total == sum(row.total for row in rows if row.is_learned)


def _own_config(weights: Weights, rows: list[Row]) -> Model | None:
    """One that a training checkpoint holds, such as nanoGPT's model_args."""
    for config in weights.configs:
        with suppress(ModelError):
            if _has_rows(model := from_config(config), rows):
                return model
    return None


def _bases(names: list[str]) -> list[str]:
    return [printable(selection.base(name)) for name in names]


def _title(weights: Weights, configured: Model | None, adapts: bool) -> str:
    if weights.format == "GGUF":
        return re.sub(r"-\d+-of-\d+(?=\.)", "", selection.base(weights.files[0]))
    if adapts:
        return "your adapter"
    is_typed = configured and not configured.blueprint.dialect
    return (
        f"your {configured.family.title} checkpoint"
        if configured and is_typed
        else "your checkpoint"
    )


def _with_its_stored_head(
    configured: Model, keys: Mapping[str, Any], rows: list[Row]
) -> Model | None:
    """The model untied, if the files store a head that the config ties only by default."""
    config, table = configured.blueprint.data, configured.inventory.head_reuses
    # Before version 5, transformers said that a head is tied by leaving the flag out.
    says = TIE_KEYS & keys.keys() or re.match(r"[34]\.", str(config.get("transformers_version")))
    if says or configured.blueprint.dialect or not table or not stores_both(rows, table.shape):
        return None
    flag = {"tie_word_embeddings": False}
    text = config.get("text_config")
    inner = {"text_config": text | flag} if isinstance(text, dict) else {}
    untied = from_config({**config, **flag, **inner})
    return None if untied.inventory.head_reuses else untied


def _describes_another_model(weights: Weights, rows: list[Row], configured: Model) -> bool:
    """A downloads folder may mix models. Files with transformers' own names are trusted."""
    if (
        re.match(r"(pytorch_)?model[-.]", selection.base(weights.files[0]))
        and weights.format != "GGUF"
    ):
        return False
    wanted = {tuple(sorted(t.shape)) for t in configured.inventory.tensors if len(t.shape) > 1}
    return bool(rows) and wanted.isdisjoint(tuple(sorted(row.shape)) for row in rows)


def _is_tied(weights: Weights, rows: list[Row], config: Mapping[str, Any]) -> bool:
    if weights.missing or any(row.role == "head" and len(row.shape) > 1 for row in rows):
        return False
    if weights.format == "GGUF":
        # An encoder has no output table because it has no output.
        kind = weights.metadata.get("general.architecture", "")
        encodes = weights.metadata.get(f"{kind}.attention.causal") == 0
        return not (encodes or re.search("bert|encoder|embed", str(kind)))
    generates = re.search("CausalLM|LMHead|Generation", str(config.get("architectures")))
    return bool(generates) and config.get("tie_word_embeddings") is not False


def routing_of(
    metadata: Mapping[str, object], config: Mapping[str, Any], model_type: str
) -> tuple[int, int] | None:
    kind = metadata.get("general.architecture", model_type)
    chosen = [metadata.get(f"{kind}.expert_used_count"), *map(config.get, TOP_K_KEYS)]
    experts = [metadata.get(f"{kind}.expert_count"), *map(config.get, EXPERT_COUNT_KEYS)]
    some, every = (
        next((n for n in found if type(n) is int and n), 0) for found in (chosen, experts)
    )
    return (some, every) if 0 < some <= every < 2**32 else None
