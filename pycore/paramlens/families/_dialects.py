"""Configs that have no model_type: whose they are, and the family that has their tensors."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..model.config import Config
from ..model.readers import Unsupported
from ..model.settings import Value

TIE_KEYS = ("tie_weights", "weight_tying", "tie_embeddings", "tied_embeddings",
            "tie_word_embeddings")  # fmt: skip
SHOWN_CONTEXT = 2048
UNKNOWN = "(an expression)"
"""Stands for a value in pasted Python that only running it would tell."""
_TRAIN_PY_KEYS = ("batch_size", "learning_rate", "max_iters", "eval_interval", "out_dir")


class Keys(Config):
    """A foreign config as it is read: the sizes that it lacks, and what was assumed."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.missing: dict[str, str] = {}
        """Each setting that has no value, and this dialect's key for it."""
        self.assumed: list[str] = []

    def needed(self, setting: str, *names: str) -> int:
        # Meta writes -1 for a vocabulary that the tokenizer decides.
        if self.get(names) in (None, -1, UNKNOWN):
            self.missing[setting] = self.find(names) or names[0]
            return 1
        return self.size(names)

    def optional(self, *names: str) -> int | None:
        return None if self.get(names) in (None, 0) else self.size(names)

    def switch(self, names: tuple[str, ...], otherwise: bool, meaning: str) -> bool:
        if self.get(names) is None:
            self.assumed.append(meaning)
            return otherwise
        return self.flag(names)

    def tied(self, otherwise: bool) -> bool:
        meaning = (
            "a tied head (tied=0 unties it)" if otherwise else "no tying (tied=1 ties the head)"
        )
        return self.switch(TIE_KEYS, otherwise, meaning)

    def rotary_context(self, *names: str) -> int:
        if not (context := self.optional(*names)):
            self.assumed.append(f"a context of {SHOWN_CONTEXT:,}, which changes no parameter")
        return context or SHOWN_CONTEXT


Translation = tuple[dict[str, Any], dict[str, Value]]
"""A transformers config, and the settings that it has no key for."""


def _gpt(
    keys: Keys, vocab: str, context: str, width: str, layers: str, heads: str
) -> dict[str, Any]:
    return {
        "model_type": "gpt2",
        "vocab_size": keys.needed("vocab", vocab),
        "n_positions": keys.needed("context", context),
        "n_embd": keys.needed("width", *width.split()),
        "n_layer": keys.needed("layers", *layers.split()),
        "n_head": keys.needed("heads", *heads.split()),
    }


def _book_gpt(keys: Keys) -> Translation:
    config = _gpt(keys, "vocab_size", "context_length", "emb_dim", "n_layers", "n_heads")
    settings: dict[str, Value] = {"qkv_bias": int(keys.switch(("qkv_bias",), False, "no qkv_bias"))}
    if groups := keys.optional("n_kv_groups"):
        settings["kv_heads"] = groups
    return config | {"tie_word_embeddings": keys.tied(False)}, settings


def _nanogpt(keys: Keys) -> Translation:
    names = ("n_embd n_embed", "n_layer n_layers", "n_head n_heads")
    config = _gpt(keys, "vocab_size", "block_size", *names)
    if any(key in keys.data for key in _TRAIN_PY_KEYS):
        bias = keys.switch(("bias",), False, "bias = False, as in train.py")
    else:
        bias = keys.switch(("bias",), True, "bias = True, as in GPTConfig")
    config["tie_word_embeddings"] = keys.tied(True)
    if bias:
        return config, {}
    keys.assumed.append("LayerNorm without a bias, which has the tensors of RMSNorm")
    return config, {"qkv_bias": 0, "output_bias": 0, "ffn_bias": 0, "norm": "rms"}


def _openai(keys: Keys) -> Translation:
    config = _gpt(keys, "n_vocab", "n_ctx", "n_embd", "n_layer", "n_head")
    return config | {"tie_word_embeddings": keys.tied(True)}, {}


def _decoder(keys: Keys, width: str, layers: str, heads: str, kv: str, head: str) -> dict[str, Any]:
    config = {
        "model_type": "llama",
        "hidden_size": keys.needed("width", width),
        "num_hidden_layers": keys.needed("layers", layers),
        "num_attention_heads": keys.needed("heads", heads),
    }
    # Null follows the heads, where a missing key would take the type's own default.
    return config | {"num_key_value_heads": keys.optional(kv), "head_dim": keys.optional(head)}


def _book_decoder(keys: Keys) -> Translation:
    config = _decoder(keys, "emb_dim", "n_layers", "n_heads", "n_kv_groups", "head_dim") | {
        "vocab_size": keys.needed("vocab", "vocab_size"),
        "max_position_embeddings": keys.rotary_context("context_length"),
        "tie_word_embeddings": keys.tied(False),
    }
    if keys.flag("qk_norm"):
        # Only the book's Gemma scales its queries so, and it has four norms in a layer.
        config["model_type"] = "gemma3_text" if keys.get("query_pre_attn_scalar") else "qwen3"
    if config["model_type"] == "qwen3" and (experts := keys.optional("num_experts")):
        inner = keys.needed("expert_ffn", "moe_intermediate_size", "moe_hidden_dim")
        return config | {
            "model_type": "qwen3_moe",
            "num_experts": experts,
            "num_experts_per_tok": keys.needed("experts_per_token", "num_experts_per_tok"),
            "moe_intermediate_size": inner,
            "intermediate_size": keys.optional("hidden_dim") or inner,
        }, {}
    return config | {"intermediate_size": keys.needed("ffn", "hidden_dim")}, {}


def _meta(keys: Keys, tied: bool = False) -> Translation:
    config = _decoder(keys, "dim", "n_layers", "n_heads", "n_kv_heads", "head_dim")
    step, factor = keys.optional("multiple_of"), keys.get("ffn_dim_multiplier") or 1
    if not isinstance(factor, int | float) or not 0 < factor < 1000:
        keys.reject("ffn_dim_multiplier", "must be a number between 0 and 1,000")
    if step and not keys.optional("hidden_dim"):
        inner = -(-int(factor * (8 * config["hidden_size"] // 3)) // step) * step
    else:
        inner = keys.needed("ffn", "hidden_dim")
    config |= {
        "vocab_size": keys.needed("vocab", "vocab_size"),
        "max_position_embeddings": keys.rotary_context("max_seq_len", "max_position_embeddings"),
        "intermediate_size": inner,
        "tie_word_embeddings": keys.tied(tied),
    }
    moe = keys.data.get("moe")
    if isinstance(moe, dict) and moe.keys() == {"num_experts", "num_experts_per_tok"}:
        config |= {
            "model_type": "mixtral",
            "num_local_experts": keys.section("moe").size("num_experts"),
            "num_experts_per_tok": keys.section("moe").size("num_experts_per_tok"),
        }
    return config, {}


def _litgpt(keys: Keys) -> Translation:
    for name in ("shared_attention_norm", "post_attention_norm", "post_mlp_norm", "lm_head_bias",
                 "latent_attention", "n_shared_expert", "first_k_dense_replace",
                 "n_expert_groups"):  # fmt: skip
        Unsupported(name).read(keys)
    for name in ("norm_1", "norm_2"):
        if not keys.flag(name, True):
            keys.reject(name, "must be on for us to count this")
    keys.text("norm_qk_type", "default", ("default",))
    config = _decoder(keys, "n_embd", "n_layer", "n_head", "n_query_groups", "head_size")
    if not (vocab := keys.optional("padded_vocab_size")):
        if not (step := keys.optional("padding_multiple")):
            keys.assumed.append("a vocabulary padded to a multiple of 512")
        vocab = -(-keys.needed("vocab", "vocab_size") // (step or 512)) * (step or 512)
    keys.get("vocab_size"), keys.get("padding_multiple")
    classes = {"mlp_class_name": ("GptNeoxMLP", "LLaMAMLP", "GemmaMLP", "LLaMAMoE"),
               "norm_class_name": ("LayerNorm", "RMSNorm")}  # fmt: skip
    mlp, norm = (keys.text(key, options[0], options) for key, options in classes.items())
    keys.assumed += [options[0] for key, options in classes.items() if not keys.get(key)]
    gated, bias = mlp != "GptNeoxMLP", int(keys.switch(("bias",), True, "bias: true"))
    usual = not gated and not keys.optional("intermediate_size")
    config |= {
        "vocab_size": vocab,
        "max_position_embeddings": keys.rotary_context("block_size"),
        "intermediate_size": (
            4 * config["hidden_size"] if usual else keys.needed("ffn", "intermediate_size")
        ),
        "tie_word_embeddings": keys.tied(False),
        "model_type": "qwen3" if keys.flag("norm_qk") else "llama",
    }
    if mlp == "LLaMAMoE":
        if bias:
            keys.reject("bias", "must be off for us to count experts")
        inner = keys.optional("moe_intermediate_size") or config["intermediate_size"]
        experts = keys.needed("experts", "n_expert")
        config["num_experts_per_tok"] = keys.needed("experts_per_token", "n_expert_per_token")
        config |= (
            {"model_type": "qwen3_moe", "num_experts": experts, "moe_intermediate_size": inner}
            if keys.flag("norm_qk")
            else {"model_type": "mixtral", "num_local_experts": experts, "intermediate_size": inner}
        )
    return config, {
        "qkv_bias": int(keys.flag("attn_bias") or bias),
        "output_bias": bias,
        "ffn_bias": bias,
        "gated": int(gated),
        "norm": "rms" if norm == "RMSNorm" else "layer",
    }


def _nanotron(keys: Keys) -> Translation:
    names = ("hidden_size", "num_hidden_layers", "num_attention_heads", "num_key_value_heads")
    keys.get("is_llama_config"), keys.get("is_qwen2_config")
    return _decoder(keys, *names, "head_dim") | {
        "vocab_size": keys.needed("vocab", "vocab_size"),
        "max_position_embeddings": keys.rotary_context("max_position_embeddings"),
        "intermediate_size": keys.needed("ffn", "intermediate_size"),
        "tie_word_embeddings": keys.tied(False),
    }, {"qkv_bias": int(keys.flag("attention_bias"))}


class Dialect(NamedTuple):
    title: str
    marks: tuple[str, ...]
    """Patterns, each of which one of its keys matches."""
    translate: Callable[[Keys], Translation]


_LITGPT_KEYS = (
    "padded_vocab_size|padding_multiple|(mlp|norm)_class_name|n_query_groups|rotary_percentage"
)
DIALECTS = (
    Dialect("nanotron", ("is_(llama|qwen2)_config",), _nanotron),
    Dialect("litgpt", (_LITGPT_KEYS, "n_embd|n_layer"), _litgpt),
    Dialect("OpenAI's GPT-2", ("n_vocab|n_ctx", "n_embd|n_layer"), _openai),
    Dialect("the GPT in Raschka's book", ("emb_dim", "qkv_bias"), _book_gpt),
    Dialect(
        "the Llama or Qwen in Raschka's book",
        ("emb_dim", "hidden_dim|qk_norm|rope_base"),
        _book_decoder,
    ),
    Dialect("the GPT in Raschka's book", ("emb_dim", "n_layers|context_length"), _book_gpt),
    Dialect("the GPT in Raschka's book", ("context_length", "qkv_bias|drop_rate"), _book_gpt),
    Dialect("llama2.c", ("dim", "n_layers", "dropout"), lambda keys: _meta(keys, tied=True)),
    Dialect("Meta's or Mistral's own code", ("dim", "n_layers|multiple_of|n_kv_heads"), _meta),
    Dialect("nanoGPT", ("n_embe?d|n_layer", "block_size|n_head"), _nanogpt),
)
"""The first that fits wins."""


def dialect_of(data: Mapping[str, Any]) -> Dialect | None:
    if data.get("model_type") or "architectures" in data or "n_positions" in data:
        return None
    names = "\n".join(map(str, data))
    fitting = (d for d in DIALECTS if all(re.search(f"(?m)^({m})$", names) for m in d.marks))
    return next(fitting, None)
