"""The reference: transformers builds a config on the meta device, and each tensor gets a role."""

import copy
import json
import re
import tempfile
import warnings
from collections import Counter
from pathlib import Path

from .timm_tower import stand_in_for_timm

TOWERS = (
    r"visual|vision_\w+|audio_tower|embed_(vision|audio)|(multi_modal|mm)_projector|merger|vit"
    r"|connector|image_newline|talker|token2wav|code2wav|image_encoder|visual_projection"
    r"|img_temporal_embedding|embed_tokens_extend|vqmodel"
)
MIXERS = ("Mixer", "DeltaNet", "DeltaAttention", "LightningAttention", "ShortConv", "MambaLayer")
NORMS = ("Norm", "NormGated", "Norm1P")
# By the end of the class name of the nearest module that has one of these.
ROLE_OF_OWNER = {
    "NGramEmbedding": "token_embedding",
    "RecurrentGemmaAttention": "attention",
    **dict.fromkeys(("RecurrentGemmaMlp", "ZambaMLP", "Zamba2MLP"), "ffn"),
    **dict.fromkeys(("ZambaAttention", "Zamba2Attention"), "attention"),
    **dict.fromkeys(("RecurrentBlock", "RwkvSelfAttention", "xLSTMLayer"), "state_space"),
    **dict.fromkeys(
        ("PLELayer", "TextGatedResidual", "ZambaHybridLayer", "Zamba2HybridLayer"), "other"
    ),
}
# Tried in order against each dot-separated piece of a tensor's name.
ROLE_OF_PIECE = {
    "other": r"per_layer_(input_gate|(model_)?projection)|\w*_hc|hc_head|project_(in|out)"
    r"|embedding_hidden_mapping_in",
    "position_embedding": r"wpe|embed_positions|position_embeddings|relative_attention_bias",
    "token_embedding": r"wte|embed_tokens\w*|embed_in|\w*embeddings|shared",
    "head": r"lm_head|embed_out|proj_out|score|\w*classifier|pooler|predictions|vocab_\w+"
    r"|qa_outputs|seq_relationship|classification_head|logit_fc",
    "experts": r"experts",
    "router": r"router|gate",
    "ffn": r"cross_attn_mlp_gate",
    "attention": r"\w*[aA]ttn\w*|\w*[aA]ttention",
}
# For tensors whose names mislead or say nothing. Matched against "Owner.Owner/the.whole.name".
ROLE_OF_PATH = {
    "other": r"altup|laurel|message_gate|(attention|mlp|final|message)_input\.query|residual_gate"
    r"|_residual$|residual_scale\.|input_hidden_states_|lambda_[12]|z_L_init|(pre|post)_projection"
    r"|(patch|token)_embedding_projection|embeddings_project\.|encoder\.conv\.conv\."
    r"|embeddings\.(embed_proj|map_inputs_layer)\.|[./]mask_emb$",
    "state_space": r"Glm5NextTextLinearAttention",
    "position_embedding": r"rotary_emb\.alpha|[./]positions_embed\.",
    "token_embedding": r"hash_tok_embedding"
    r"|/(\w+\.)?(w|tokens_embed|(word|input|segment)_embedding)\.weight$",
    "head": r"masked_embedding|/(head\.dense|decoder|dense)\.(weight|bias)$|/(\w+_predictions"
    r"|generator_lm_head|sequence_summary|logits_proj|pred_layer|lm_loss|output_projection)\.",
    "router": r"LongcatFlashTopkRouter|JetMoeTopKGating|router_gate",
    "experts": r"JetMoeParallelExperts|(up|down)_embed\.",
    "attention": r"JetMoeMoA|post_attention_convolution|[./]attentions\.",
    "ffn": r"LongcatFlashMLP|mlp_sconv|post_mlp_convolution|XLNetFeedForward",
}
FFN_PIECE = (
    r"\w*mlp|\w*ffn\w*|feed_forward|fc[12]|DenseReluDense|shared_expert\w*|intermediate|output"
)
EXPERTS = ("n_routed_experts", "num_local_experts", "num_experts", "moe_num_experts")
CHOSEN = ("num_experts_per_tok", "top_k_experts", "moe_top_k", "moe_topk", "moe_k")


def load_config(data):
    """As from a real file, since some types are only converted on that path."""
    import transformers

    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    if data["model_type"] == "gemma3n":
        stand_in_for_timm()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.json").write_text(json.dumps(data))
        named = _named_class(data)
        if named and data["model_type"] not in transformers.CONFIG_MAPPING:
            return named.config_class.from_pretrained(folder)
        return transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)


def build(data):
    import torch

    config = load_config(copy.deepcopy(data))
    # These tie by default, but their checkpoints are tied only if their language model is.
    follows_text = data["model_type"] in ("mistral3", "kimi_k25", "internvl")
    if follows_text and "tie_word_embeddings" not in data:
        config.tie_word_embeddings = getattr(config.text_config, "tie_word_embeddings", False)
    with torch.device("meta"), warnings.catch_warnings(action="ignore"):
        model = (_named_class(data) or _default_class(config))(config)
    model.tie_weights()
    # These config classes discard the flag, but the checkpoints that set it really are untied.
    untied_t5 = (
        data["model_type"] in ("t5", "mt5", "umt5") and data.get("tie_word_embeddings") is False
    )
    if untied_t5 and hasattr(model, "lm_head"):
        model.lm_head.weight = torch.nn.Parameter(torch.empty_like(model.lm_head.weight))
    return model


def counts(data):
    """{"roles": the roles that are not empty, "active": …}"""
    model = build(data)
    modules = {name: type(m).__name__ for name, m in model.named_modules(remove_duplicate=False)}
    found = {}
    for name, tensor in model.named_parameters(remove_duplicate=False):
        # A shared tensor counts once, and as the head only if it is nothing else.
        if found.get(id(tensor), ("head",))[0] == "head":
            found[id(tensor)] = (_role(name, modules), tensor.numel())
    roles = Counter()
    for role, size in found.values():
        roles[role] += size
    idle = _idle(model.config, roles["experts"]) if roles["experts"] else 0
    return {"roles": dict(sorted((+roles).items())), "active": roles.total() - idle}


def _named_class(data):
    import transformers

    name = (data.get("architectures") or ["-"])[0]
    return getattr(transformers, re.sub("^New", "Gte", name), None)  # Alibaba's name for GTE.


def _default_class(config):
    import transformers as t

    # Given no class, these load as their language model alone.
    alone = ("llama4", "mllama", "qwen3_5", "qwen3_5_moe", "qwen4", "qwen4_moe", "qwen4_exp")
    if config.model_type in (*alone, "dots3_note"):
        return t.AutoModelForCausalLM.from_config
    # An encoder can be bent into a causal model, but what it was trained as comes first.
    for mapping in (
        t.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING if config.is_encoder_decoder else {},
        t.MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING,
        t.MODEL_FOR_MASKED_LM_MAPPING,
        t.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
        t.MODEL_FOR_CAUSAL_LM_MAPPING,
        t.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING,
        t.MODEL_FOR_MULTIMODAL_LM_MAPPING,
        t.MODEL_MAPPING,
    ):
        if type(config) in mapping:
            return mapping[type(config)]
    raise LookupError(f"no class for {type(config).__name__}")


def _role(name, modules):
    *path, _ = pieces = name.split(".")
    owners = [modules[".".join(path[:depth])] for depth in range(len(path) + 1)]
    in_vit = owners[0] == "ViTModel" and path[:1] != ["pooler"]
    if in_vit or "WhisperEncoder" in owners or any(re.fullmatch(TOWERS, p) for p in pieces):
        return "tower"
    if owners[0] == "GitForCausalLM" and path == ["output"]:
        return "head"
    if owners[-1].endswith(NORMS):
        return "norm"
    if any(owner.endswith(MIXERS) for owner in owners):
        return "state_space"
    for role, pattern in ROLE_OF_PATH.items():
        if re.search(pattern, f"{'.'.join(owners)}/{name}"):
            return role
    for owner in reversed(owners):
        if role := next((r for end, r in ROLE_OF_OWNER.items() if owner.endswith(end)), None):
            return role
    if name == "head.weight" and owners[0] == "RwkvForCausalLM":
        return "head"
    for role, pattern in ROLE_OF_PIECE.items():
        if any(re.fullmatch(pattern, piece) for piece in pieces):
            return role
    if re.search(r"mixer\.[qkvo]_proj", name):
        return "attention"
    if "mixer" in pieces or any(re.fullmatch(FFN_PIECE, piece) for piece in pieces):
        return "ffn"
    raise LookupError(f"no role for {name}")


def _idle(config, parameters):
    text = config.get_text_config()
    holder = getattr(text, "ffn_config", text)
    experts, chosen = (
        next((value for key in keys if (value := getattr(holder, key, None))), 0)
        for keys in (EXPERTS, CHOSEN)
    )
    chosen = chosen[0] if isinstance(chosen, list) else chosen
    return parameters // experts * (experts - chosen)
