"""What a SOURCE stands for: a preset, a config, a checkpoint, a folder, a Hub model, or stdin."""

import os
import re
import sys
from collections.abc import Collection, Mapping

from ..errors import MissingSizeError, UnknownTypeError, closest, quote
from ..model.config import refuse
from ..model.model import Model
from ..model.settings import SETTINGS, as_text
from .config_text import LARGEST_BYTES, from_text
from .configs import from_config
from .presets import entries, is_preset, preset
from .wrong_files import is_weights

Source = object
"""A name, a path, a config, or a model in memory."""
LONGEST_PATH = 200
FILE_ENDINGS = (
    ".json",
    ".safetensors",
    ".gguf",
    ".bin",
    ".pt",
    ".pth",
    ".ckpt",
    ".npz",
    ".py",
    ".yaml",
    ".yml",
    ".txt",
)


def load(source: Source, settings: Mapping[str, object] | None = None) -> Model:
    """`settings` are not applied. They only supply the sizes that a config lacks."""
    try:
        return _load(source)
    except MissingSizeError as error:
        given = {
            key: SETTINGS[name].read(as_text(settings[name]))
            for name, key in error.keys.items()
            if settings and name in settings
        }
        if unset := [f"{name}=N" for name, key in error.keys.items() if key not in given]:
            refuse(f"{error} Or set {' '.join(unset)}.")
        return from_config(error.config | given)


def _load(source: Source) -> Model:
    """A preset wins over a folder of the same name; `./gpt2` is the folder."""
    try:
        return _located(source)
    except UnknownTypeError as error:
        from .meta_device import from_meta_device, is_known_to_transformers

        if not is_known_to_transformers(error.config["model_type"]):
            raise
        return from_meta_device(error.config, error.remark)


def _located(source: Source) -> Model:
    if not isinstance(source, str | os.PathLike):
        from .live import from_object

        return from_object(source)
    if source == "-":
        return from_text(_read_standard_input())
    if isinstance(source, str) and _is_remote(source):
        from .hub.client import open_from_hub

        return open_from_hub(source)
    if isinstance(source, str) and _names_a_preset(source):
        return preset(source)
    return _from_path(os.path.expanduser(source))


def with_roles(model: Model, roles: Collection[tuple[str, str]]) -> Model:
    """The checkpoint readers are imported only if there are roles to give."""
    if not roles:
        return model
    from .checkpoints import assembly

    return assembly.with_roles(model, roles)


def _is_remote(text: str) -> bool:
    starts = ("hf:", "http://", "https://", "huggingface.co/", "www.huggingface.co/", "hf.co/")
    return text.lstrip().lower().startswith(starts) and not os.path.exists(text)


def _from_path(path: str) -> Model:
    is_file, name = os.path.isfile(path), path.lower()
    named_so = is_file and re.search(r"\.(safetensors|gguf|index(\.\w+)?\.json)$", name)
    if not (named_so or os.path.isdir(path)):
        raw = _read(path)
        if not (is_file and is_weights(raw)) or name.endswith(".json"):
            return from_text(raw)
    from .checkpoints.disk import open_path

    return open_path(path)


def _names_a_preset(text: str) -> bool:
    if text.lower().endswith(FILE_ENDINGS) or "/" in text or os.sep in text:
        return False
    return is_preset(text) or not os.path.exists(text)


def _read_standard_input() -> bytes:
    if sys.stdin is None:
        refuse("Cannot read standard input: it is closed.")
    try:
        return sys.stdin.buffer.read(LARGEST_BYTES + 1)
    except OSError as error:
        refuse(f"Cannot read standard input: {(error.strerror or str(error)).lower()}.")


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(LARGEST_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        refuse(f"Cannot read {quote(path, LONGEST_PATH)}: {cause.lower()}.{_hub_advice(path)}")


def _hub_advice(path: str) -> str:
    """For what looks like `org/name` and is not on disk."""
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", path) or path.endswith(FILE_ENDINGS):
        return ""
    meant = closest(path.partition("/")[2], entries())
    guess = f" The preset with the nearest name is {quote(meant)}." if meant else ""
    return f" For the model on the Hub, write {quote(f'hf:{path}', LONGEST_PATH)}.{guess}"
