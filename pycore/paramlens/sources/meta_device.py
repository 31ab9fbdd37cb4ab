"""A type that we lack, built without weights by the transformers that is installed, if any."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..errors import quote
from ..model.config import refuse
from ..model.draft import CHECKPOINT_KEYS
from ..model.model import Model
from ..model.notes import QUANTISATION_KEYS
from .checkpoints.assembly import LONGEST_NOTE, joined
from .checkpoints.folding import printable
from .live import from_object

NEVER_PASSED_ON = (
    *CHECKPOINT_KEYS,
    *("experts_implementation", "_experts_implementation", "trust_remote_code"),
)
"""Among them, every key that can name code to load: a publisher's classes, or a Hub kernel."""
LOADERS = (
    "MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING",
    "MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING",
    "MODEL_FOR_MASKED_LM_MAPPING",
    "MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING",
    "MODEL_FOR_CAUSAL_LM_MAPPING",
    "MODEL_MAPPING",
)
"""For a config that names no class: the first that has its type."""
MOST_MODULES = 50_000
"""A config can ask for a billion layers, and each is a real object even on the meta device."""


def is_known_to_transformers(model_type: str) -> bool:
    """Read from its source, since importing it would hold up a refusal by several seconds."""
    spec = find_spec("transformers")
    if not (spec and spec.origin and find_spec("torch")):
        return False
    lists = (Path(spec.origin).parent / "models/auto").glob("*auto*.py")
    entry = re.compile(rf'"{re.escape(model_type)}"[,:]\s*"\w+Config"')
    return any(entry.search(path.read_text("utf-8")) for path in lists)


def from_meta_device(data: Mapping[str, Any], remark: str) -> Model:
    start = f"We have no family for the model type {quote(data['model_type'])}"
    try:
        with _confined():
            built = _build(_without_code(data))
    except Exception as error:  # transformers refuses a config with errors of every kind.
        cause = quote(" ".join(str(error).split()) or type(error).__name__, 200)
        refuse(
            f"{start}, and transformers cannot build it: {cause}. "
            "For an exact count, give its safetensors or GGUF files."
        )
    name, version = type(built).__name__, import_module("transformers").__version__
    note = f"{start}. This is {name}, as transformers {version} builds it on the meta device."
    if data.get("auto_map"):
        note += " The config names its publisher's own code, which was not run and may differ."
    if any(map(data.get, QUANTISATION_KEYS)):
        note += " It is the model before quantisation."
    note = printable(f"{note} {remark}".strip(), LONGEST_NOTE)
    opened = from_object(built).opened
    assert opened
    contents = opened.contents
    return joined(contents._replace(notes=[note, *contents.notes], frozen=0), None)


def _build(data: dict[str, Any]) -> object:
    transformers = import_module("transformers")
    if data["model_type"] not in transformers.CONFIG_MAPPING:
        raise LookupError("it has no such type")
    config = transformers.CONFIG_MAPPING[data["model_type"]].from_dict(data)
    if named := data.get("architectures"):
        name = str(named[0] if isinstance(named, list) else named)
        found = getattr(transformers, name, None) if name.isidentifier() else None
        if not (isinstance(found, type) and issubclass(found, transformers.PreTrainedModel)):
            raise LookupError(f"it has no class {name}")
    else:
        loaders = (getattr(transformers, name) for name in LOADERS)
        found = next((each[type(config)] for each in loaders if type(config) in each), None)
        if not isinstance(found, type):
            raise LookupError("the config must name its class in architectures")
    model = found(config)
    model.tie_weights()
    return model.to(config.dtype) if getattr(config.dtype, "is_floating_point", False) else model


def _without_code(value: Any) -> Any:  # noqa: ANN401 - JSON
    if isinstance(value, Mapping):
        return {key: _without_code(v) for key, v in value.items() if key not in NEVER_PASSED_ON}
    return [_without_code(item) for item in value] if isinstance(value, list) else value


@contextmanager
def _confined() -> Iterator[None]:
    """No weights, no downloads, no chatter, and no end of modules."""
    torch, logging = import_module("torch"), import_module("transformers").logging
    hub: Any = import_module("huggingface_hub.constants")
    modules = iter(range(MOST_MODULES))

    def count_module(*_: object) -> None:
        if next(modules, None) is None:
            raise OverflowError(f"it has more modules than our limit of {MOST_MODULES:,}")

    hook = torch.nn.modules.module.register_module_module_registration_hook(count_module)
    was_offline, verbosity = hub.HF_HUB_OFFLINE, logging.get_verbosity()
    hub.HF_HUB_OFFLINE = True
    logging.set_verbosity(logging.CRITICAL)
    try:
        with torch.device("meta"), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        hook.remove()
        hub.HF_HUB_OFFLINE = was_offline
        logging.set_verbosity(verbosity)
