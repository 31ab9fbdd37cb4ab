"""The fields that blocks and features read. A family declares any others beside their use."""

from .expressions import Field, Values

EVERY_LAYER = -1
"""A set of layers is a bit mask, with the first layer in the lowest bit."""

# Settings. settings.py says what each means.
vocab = Field[int]("vocab")
context = Field[int]("context")
width = Field[int]("width")
layers = Field[int]("layers")
decoder_layers = Field[int]("decoder_layers")
heads = Field[int]("heads")
kv_heads = Field[int]("kv_heads")
head_dim = Field[int]("head_dim")
q_rank = Field[int]("q_rank")
kv_rank = Field[int]("kv_rank")
ffn = Field[int]("ffn")
gated = Field[int]("gated")
experts = Field[int]("experts")
experts_per_token = Field[int]("experts_per_token")
expert_ffn = Field[int]("expert_ffn")
shared_experts = Field[int]("shared_experts")
shared_ffn = Field[int]("shared_ffn")
dense_layers = Field[int]("dense_layers")
state = Field[int]("state")
expand = Field[int]("expand")
ssm_heads = Field[int]("ssm_heads")
ssm_head_dim = Field[int]("ssm_head_dim")
conv = Field[int]("conv")
embedding_width = Field[int]("embedding_width")
image = Field[int]("image")
patch = Field[int]("patch")
labels = Field[int]("labels", 0)
tied = Field[int]("tied")
qkv_bias = Field[int]("qkv_bias")
output_bias = Field[int]("output_bias")
ffn_bias = Field[int]("ffn_bias")
positions = Field[str]("positions")
norm = Field[str]("norm")
lora = Field[int]("lora", 0)
lora_targets = Field[str]("lora_targets", "")
lora_whole = Field[str]("lora_whole", "none")
dora = Field[int]("dora", 0)
BY_NAME = {field.name: field for field in list(vars().values()) if isinstance(field, Field)}
"""The settings' fields."""

# Which layers have what.
attention_layers = Field[int]("attention_layers", EVERY_LAYER)
"""The others have the family's mixer."""
expert_layers = Field[int]("expert_layers", EVERY_LAYER)
"""The others have a dense FFN."""
windowed_layers = Field[int]("windowed_layers", 0)

# Attention.
window = Field[int]("window", 0)
"""How many tokens a windowed layer sees, its own included."""
window_kind = Field[str]("window_kind", "sliding")
causal = Field[int]("causal", 1)
"""Off in an encoder, which reads a whole text at once and so caches nothing."""
qk_norm = Field[int]("qk_norm")
nope_dim = Field[int]("nope_dim")
rope_dim = Field[int]("rope_dim")
value_dim = Field[int]("value_dim")
top_k = Field[int]("top_k", 0)
"""The most tokens that an indexer picks for attention; 0 for all."""
allows_uneven_heads = Field[int]("allows_uneven_heads", 0)
"""Whether transformers builds heads that do not divide the width, by rounding their size down."""

# Mixers.
mixer_width = Field[int]("mixer_width")
mixer_heads = Field[int]("mixer_heads")
mixer_key_heads = Field[int]("mixer_key_heads", 1)
mixer_groups = Field[int]("mixer_groups", 1)
"""The sets of state inputs and outputs that a Mamba-2 mixer's heads share."""
mixer_bias = Field[int]("mixer_bias")
conv_bias = Field[int]("conv_bias")
step_rank = Field[int]("step_rank")

# Towers.
vision = Field[Values]("vision")
audio = Field[Values]("audio")
channels = Field[int]("channels")
frames = Field[int]("frames")

note = Field[str]("note")
"""Shown with the total, as is any field whose name ends in "note"."""

# What costs, designs and exports must know about a type, though it changes no tensor.
usual_context = Field[int]("usual_context", 0)
"""For costs, in a type that has no context setting."""
cache_remark = Field[str]("cache_remark", "")
costs_withheld = Field[str]("costs_withheld", "")
"""A sentence on why we do not model its cache and FLOPs, if we do not."""
unlimited_context = Field[int]("unlimited_context", 0)
"""The config has no key for the context, and the model serves any."""
heads_multiple = Field[int]("heads_multiple", 1)
"""What the number of heads must be a multiple of, besides the key-value heads."""
kv_heads_multiple = Field[int]("kv_heads_multiple", 1)
"""What the number of key-value heads must be a multiple of."""
kv_heads_factor = Field[int]("kv_heads_factor", 1)
"""Some layers have this many times the key-value heads."""
heads_of_other_layers = Field[int]("heads_of_other_layers", 0)
"""The greatest common divisor of the head counts that do not follow the heads setting."""
needs_padding_token = Field[int]("needs_padding_token", 0)
fewest_experts = Field[int]("fewest_experts", 1)
"""What the router needs in order to run."""
heads_divide_width = Field[int]("heads_divide_width", 0)
"""transformers insists on it, even where a head's size is stated."""
rotates_whole_pairs = Field[int]("rotates_whole_pairs", 0)
"""The rotated part of a head must be even. Other types round it up."""
mrope_section = Field[tuple[int, ...]]("mrope_section", ())
"""By default, how many rotary frequencies stand for time, height and width."""
has_bare_table = Field[int]("has_bare_table", 0)
"""Its tables are not just its embedding modules, the ones that transformers can leave out."""
head_comes_first = Field[int]("head_comes_first", 0)
"""transformers meets a tied table as the head first, and keeps it in its non-embedding count."""
