"""The relatives of BERT, BART, T5 and GPT."""

from ..draws import row
from .encoders import _heads, _sizes, _tables, _two_stacks, _width, bart, bert, t5
from .hybrids import sometimes

_UNGROUPED = {"num_key_value_heads": None, "head_dim": None}
_NO_FFN = _UNGROUPED | {"intermediate_size": None}
_STACKS = _NO_FFN | {
    "num_hidden_layers": None,
    "num_attention_heads": None,
    "encoder_layers": 2,
    "decoder_layers": 3,
    "encoder_attention_heads": 4,
    "decoder_attention_heads": 4,
    "encoder_ffn_dim": 40,
    "decoder_ffn_dim": 28,
}
_DENSE = {"attention_type": "original_full"}


def _encoder(d):
    return {**_tables(d), **_sizes(d), "intermediate_size": d.size(8, 9000)}


def _bert(d):
    """Without ALBERT's keys."""
    config = bert(d)
    for key in ("embedding_size", "num_hidden_groups", "inner_group_num"):
        del config[key]
    return config


row(
    *("camembert", "data2vec-text", "roberta-prelayernorm", "xlm-roberta-xl", "megatron-bert"),
    "bert-generation",
    small=_UNGROUPED,
)(_bert)


@row("ernie", small=_UNGROUPED)
def ernie(d):
    return _bert(d) | d.flags("use_task_id") | {"task_type_vocab_size": d.size()}


@row("big_bird", small=_UNGROUPED | _DENSE)
def big_bird(d):
    return _bert(d) | d.flags("use_bias") | sometimes(d, **_DENSE)


@row("rembert", small=_UNGROUPED | {"input_embedding_size": 16, "output_embedding_size": 20})
def rembert(d):
    sizes = {"input_embedding_size": d.size(8, 300), "output_embedding_size": d.size(8, 300)}
    return _bert(d) | sizes | {"num_attention_heads": d.choice([1, 2, 6])}


@row("electra", "roformer", small=_UNGROUPED | {"embedding_size": 16})
def electra(d):
    config = _bert(d) | d.flags("summary_use_proj")
    return config | {"embedding_size": d.choice([config["hidden_size"], d.size(8, 300)])}


_LANGUAGES = {"languages": ["en_XX", "de_DE", "fr_XX"], "default_language": "de_DE"}


@row("xmod", small=_UNGROUPED | _LANGUAGES)
def xmod(d):
    return {
        **_bert(d),
        **d.flags("pre_norm", "adapter_layer_norm", "adapter_reuse_layer_norm"),
        "adapter_reduction_factor": d.size(1, 7),
        "languages": [f"l{d.size(1, 9)}" for _ in range(d.size(1, 5))],
    }


_CHARACTERS = (
    *("pronunciation_vocab_size", "pronunciation_embed_dim"),
    *("shape_vocab_size", "shape_embed_dim"),
)


@row("roc_bert", small=_UNGROUPED | dict.fromkeys(_CHARACTERS, 10))
def roc_bert(d):
    switches = d.flags("enable_pronunciation", "enable_shape", "concat_input")
    return _bert(d) | switches | {key: d.size(2, 900) for key in _CHARACTERS}


@row("mpnet", small=_UNGROUPED)
def mpnet(d):
    return _encoder(d) | {"relative_attention_num_buckets": d.size()}


@row("gte", "nomic_bert", "jina_embeddings_v3", small=_UNGROUPED)
def rotary_encoder(d):
    return _encoder(d) | {"type_vocab_size": d.size(0, 4), **sometimes(d, head_dim=d.size(step=2))}


@row("eurobert")
def eurobert(d):
    return d.decoder() | {"classifier_pooling": d.choice(["late", "mean", "bos"])}


def _modernbert(d):
    biases = ("norm_bias", "attention_bias", "mlp_bias", "decoder_bias", "classifier_bias")
    return _encoder(d) | d.flags(*biases) | {"global_attn_every_n_layers": d.size(1, 4)}


row("modernbert", small=_UNGROUPED)(_modernbert)
row("modernbert-decoder", small=_UNGROUPED | {"local_attention": 18})(_modernbert)


@row("deberta", small=_UNGROUPED)
def deberta(d):
    return {
        **_encoder(d),
        **d.flags("position_biased_input", "legacy"),
        "type_vocab_size": d.size(0, 3),
        "relative_attention": d.random() < 0.8,
        "max_relative_positions": d.choice([-1, d.size()]),
        "pos_att_type": d.choice([None, "c2p|p2c", "P2C | c2p", ["p2c"], ["c2p"], ["p2c", "c2p"]]),
        **sometimes(d, embedding_size=d.size(8, 300)),
    }


@row("deberta-v2", small=_UNGROUPED | {"conv_kernel_size": 3, "conv_groups": 2})
def deberta_v2(d):
    return deberta(d) | {
        **d.flags("share_att_key"),
        "position_buckets": d.choice([-1, d.size()]),
        "norm_rel_ebd": d.choice(["none", "layer_norm"]),
        "conv_kernel_size": d.choice([0, 3, 5]),
        "conv_groups": d.choice([1, 2, 4]),
    }


@row("xlm", small=_NO_FFN)
def xlm(d):
    return {
        **_tables(d),
        "emb_dim": _width(d),
        "n_layers": d.size(0, 4),
        "n_heads": _heads(d),
        "n_langs": d.size(1, 3),
        **d.flags("use_lang_emb", "sinusoidal_embeddings", "causal"),
    }


@row("xlnet")
def xlnet(d):
    return {
        "vocab_size": d.size(300, 300_000),
        "d_model": _width(d),
        "n_layer": d.size(0, 4),
        "n_head": _heads(d),
        "d_inner": d.size(8, 9000),
        **d.flags("tie_word_embeddings", "summary_use_proj"),
    }


@row("cpmant")
def cpmant(d):
    sizes = ("dim_head", "dim_ff", "position_bias_num_buckets", "prompt_types", "prompt_length")
    return _tables(d) | _sizes(d) | {key: d.size() for key in (*sizes, "segment_types")}


_T5 = _NO_FFN | {"d_kv": 10, "d_ff": 40, "num_layers": 7, "num_decoder_layers": 3}
row("mt5", "umt5", small=_T5)(t5)
row(
    *("mbart", "m2m_100", "pegasus", "blenderbot", "blenderbot-small", "plbart", "mvp"),
    small=_STACKS,
)(bart)


@row("bigbird_pegasus", small=_STACKS | _DENSE)
def bigbird_pegasus(d):
    return bart(d) | d.flags("use_bias") | sometimes(d, **_DENSE)


_TWO_VOCABULARIES = {"share_encoder_decoder_embeddings": False, "decoder_vocab_size": 60}


@row("marian", small=_STACKS | _TWO_VOCABULARIES)
def marian(d):
    return (
        _tables(d)
        | _two_stacks(d)
        | d.flags("share_encoder_decoder_embeddings")
        | {"decoder_vocab_size": d.maybe(d.size(300, 9000))}
    )


@row("trocr", small=_NO_FFN | {"decoder_ffn_dim": 40})
def trocr(d):
    return {
        **_tables(d),
        "d_model": _width(d),
        "decoder_layers": d.size(0, 4),
        "decoder_attention_heads": _heads(d),
        "decoder_ffn_dim": d.size(8, 9000),
        "cross_attention_hidden_size": d.maybe(d.size(8, 900)),
        **d.flags("use_learned_position_embeddings", "layernorm_embedding", "is_decoder"),
    }


@row("xglm", small=_NO_FFN | {"ffn_dim": 40})
def xglm(d):
    sizes = {"d_model": _width(d), "num_layers": d.size(0, 4), "attention_heads": _heads(d)}
    return _tables(d) | sizes | {"ffn_dim": d.size(8, 9000)} | sometimes(d, **_sizes(d))


row("biogpt", small=_UNGROUPED)(_encoder)


@row("openai-gpt", small=_NO_FFN)
def gpt(d):
    sizes = {"n_embd": _width(d), "n_layer": d.size(0, 4), "n_head": _heads(d)}
    return _tables(d, "n_positions") | sizes | sometimes(d, **_sizes(d))


@row("codegen", small=_NO_FFN | {"rotary_dim": 4})
def codegen(d):
    return gpt(d) | {"n_inner": d.maybe(d.size(8, 9000)), "n_head": d.choice([4, 8, 16])}


@row("ctrl", small=_NO_FFN | {"dff": 40})
def ctrl(d):
    return gpt(d) | {"dff": d.size(8, 9000)}


@row("gpt_neox_japanese", small=_NO_FFN)
def gpt_neox_japanese(d):
    return _tables(d) | _sizes(d) | {"intermediate_multiple_size": d.size(1, 6)}


_GEMMA = {
    "vocab_size": 50,
    "hidden_size": 48,
    "num_hidden_layers": 7,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 12,
    "intermediate_size": 40,
}
_FLAT = dict.fromkeys((*_GEMMA, "max_position_embeddings"))
_READER = _GEMMA | {"num_hidden_layers": 3, "head_dim": 8, "intermediate_size": 28}
_WRITER = {"decoder": _GEMMA | {"sliding_window": 9}}
_SIGLIP = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}


@row("t5gemma", small=_FLAT | _WRITER | {"encoder": _READER | {"hidden_size": 32}})
def t5gemma(d):
    decoder = d.decoder()
    return {
        "encoder": d.choice([decoder, d.decoder()]),
        "decoder": decoder,
        **d.flags("tie_word_embeddings", "is_encoder_decoder"),
    }


@row(
    "t5gemma2",
    small=_FLAT | _WRITER | {"encoder": {"text_config": _READER, "vision_config": _SIGLIP}},
)
def t5gemma2(d):
    decoder = d.decoder() | {"hidden_size": d.size(1, 4, step=192)}
    shared = {key: decoder[key] for key in ("vocab_size", "hidden_size")}
    vision = {
        **_sizes(d),
        "intermediate_size": d.size(8, 900),
        "image_size": d.size(256, 900),
        "patch_size": d.size(4, 16),
        **d.flags("vision_use_head"),
    }
    text = d.choice([decoder, d.decoder() | shared])
    return {
        "encoder": {"text_config": text, "vision_config": vision},
        "decoder": decoder,
        **d.flags("tie_word_embeddings"),
    }
