"""Compare our count of a config with transformers'."""

import copy

from paramlens import ModelError
from paramlens.sources.configs import from_config

from . import meta_model
from .draws import random_config

CANNOT_RUN = "describes no model that could run"


def ours(config):
    inventory = from_config(config).inventory
    return {
        "roles": {k: n for k, n in sorted(inventory.roles.items()) if n},
        "active": inventory.active,
    }


def theirs(config):
    """None if transformers refuses the config."""
    try:
        return meta_model.counts(config)
    except LookupError as error:
        if str(error).startswith(("no role", "no class")):
            raise
    except Exception:
        pass
    return None


def sound_cases(model_type, first_seed, wanted):
    """Random configs that transformers builds, with its counts.

    Dropping keys can leave more experts chosen than there are, or heads that BERT cannot split its
    width into. transformers builds some such models, which could not run; we refuse them.
    """
    found, draws = [], 4 * wanted + 40
    for seed in range(first_seed, first_seed + draws):
        config = random_config(model_type, seed)
        if not _cannot_run(config) and (counts := theirs(config)):
            found.append({"config": config, **counts})
        if len(found) == wanted:
            return found
    raise AssertionError(f"only {len(found)} of {draws} {model_type} draws could be built")


def one_key_changes(config):
    """The config with each key that transformers knows for its type changed in turn.

    This finds the keys that matter but that neither the family nor its row thought of.
    """
    for path, value in _known_keys(meta_model.load_config(config), ()):
        for other in _other_values(value):
            changed = section = copy.deepcopy(config)
            for name in path[:-1]:
                section[name] = section.get(name) or {}
                section = section[name]
            section[path[-1]] = other
            yield ".".join(path), other, changed


def _cannot_run(config):
    try:
        from_config(config)
    except ModelError as error:
        return CANNOT_RUN in str(error)
    return False


def _known_keys(config, path):
    values = vars(config) | {
        alias: vars(config).get(name) for alias, name in config.attribute_map.items()
    }
    for key, value in values.items():
        if hasattr(value, "attribute_map"):
            yield from _known_keys(value, (*path, key))
        elif not key.startswith(("_", "output_a", "output_h")) and not key.endswith(_IDLE):
            yield (*path, key), value


_IDLE = ("token_id", "token_index", "dropout", "dtype", "architectures", "version", "use_cache",
         "return_dict", "chunk_size_feed_forward", "problem_type", "rope_parameters")  # fmt: skip


def _other_values(value):
    if isinstance(value, bool):
        return [not value, None]
    if isinstance(value, int):
        return [2 * value or 2, 0, None]
    return [2, True] if value is None else []
