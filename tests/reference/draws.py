"""Random configs. Each model type has a row in rows/ that draws its sizes and switches."""

import importlib
import pkgutil
import random

from paramlens.model.registry import find_family

from . import rows

_ROWS = {}
SMALL = {}


def row(*model_types, small=None):
    """Register a function from a Draw to config keys, for each of these types.

    `small` holds the keys, if any, that a model needs besides those in small_configs.py to be
    small enough to run, and to have each of its kinds of layer. None drops a key. A type with
    towers gives them by section: {"text_config": {…}}.
    """

    def register(function):
        _ROWS.update(dict.fromkeys(model_types, function))
        SMALL.update(dict.fromkeys(model_types if small else (), small))
        return function

    return register


class Draw(random.Random):
    def size(self, low=1, high=64, step=1):
        return step * self.randint(low, high)

    def flags(self, *keys):
        return {key: self.random() < 0.5 for key in keys}

    def maybe(self, value):
        """`value`, or null."""
        return value if self.random() < 0.7 else None

    def decoder(self):
        """The keys that most decoders share. The sizes still divide if any one is dropped."""
        kv_heads = self.choice([1, 2, 4, 8])
        heads = kv_heads * self.choice([1, 2, 3, 4, 8])
        return {
            "vocab_size": self.size(300, 300_000),
            "max_position_embeddings": self.size(8, 9000),
            "hidden_size": heads * self.size(1, 12, step=16),
            "num_hidden_layers": self.size(1, 7),
            "num_attention_heads": heads,
            "num_key_value_heads": kv_heads,
            "head_dim": self.size(1, 12, step=16),
            "intermediate_size": self.size(8, 9000),
            "pad_token_id": 0,
            **self.flags("tie_word_embeddings", "attention_bias", "mlp_bias"),
        }

    def experts(self, key="num_experts"):
        experts = self.size(8, 40)
        return {key: experts, "num_experts_per_tok": self.size(1, 8)}


def rows_by_type():
    for module in pkgutil.iter_modules(rows.__path__):
        importlib.import_module(f"{rows.__name__}.{module.name}")
    return _ROWS


def random_config(model_type, seed):
    draw = Draw(f"{model_type} {seed}")
    config = rows_by_type()[model_type](draw)
    classes = list(find_family(model_type).classes)
    # Every class in turn, with the usual one between each.
    name = classes[seed // 2 % len(classes)] if seed % 2 else draw.choice([classes[0], None])
    labels = draw.size(1, 5)
    config |= draw.choice(
        [{"num_labels": labels}, {"id2label": dict.fromkeys("01234"[:labels], "x")}]
    )
    config = _drop_keys(config, draw, chance=draw.choice([0, 0.1, 0.1, 0.3, 0.7]))
    return {"model_type": model_type, **({"architectures": [name]} if name else {}), **config}


def _drop_keys(config, draw, chance):
    return {
        key: _drop_keys(value, draw, chance) if key.endswith("_config") and value else value
        for key, value in config.items()
        if key == "pad_token_id" or draw.random() >= chance
    }
