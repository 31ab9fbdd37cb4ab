// One line on each part of a model, each factor of its arithmetic, and other terms in a figure.
// A tensor's own sentence comes with its row, from paramlens/features/picture/glossary.py.

/** @type {Record<string, string>} */
export const PARTS = {
  embeddings:
    "Embeddings: the token table, with a row of numbers for each token, and any table of positions.",
  attention:
    "Attention: lets each token read the others, through its queries, keys and values (QKV).",
  state_space: "State space: carries a running summary from token to token, in place of attention.",
  ffn: "Feed-forward (FFN): widens each token’s numbers and narrows them again, one token at a time.",
  head: "Output head: turns the last layer’s numbers into scores. A tied one reuses the token table.",
  towers: "Towers: encoders that turn images or sound into vectors that the model can read.",
  rest: "Norms: keep each token’s numbers at a steady size, with a learned scale for each number.",
  unclassified: "Unclassified: counted in full, but their names do not tell us what they do.",
};

/** @type {Record<string, string>} */
export const TERMS = {
  active:
    "Active: the parameters that one token passes through, which leaves out the experts not picked for it.",
  mixture:
    "Experts are feed-forward networks, of which a token uses a few. Every token uses the dense part: plain layers, shared experts and routers.",
  token_table: "Token table: one row of numbers for each token in the vocabulary.",
  qkv: "Q, K, V: a token’s query is matched with every token’s key, to weigh their values. The output matrix mixes the result.",
  up_down: "Up widens a token’s numbers, a gate scales each of them, and down narrows them again.",
  scales: "A norm has a learned scale for each of a token’s numbers, and LayerNorm a bias too.",
  biases: "Biases: one learned number added to each output of a matrix.",
  vectors: "Vectors: biases and other small tensors, added up.",
  tower: "A size of the tower, which the settings do not change.",
  vocab: "Vocabulary: how many different tokens the model knows.",
  context: "Context: the most tokens that it reads at once.",
  width: "Width: how many numbers stand for each token.",
  layers: "Layers: how many times the same blocks repeat, each with weights of its own.",
  decoder_layers:
    "Decoder layers: those that write the output, after the encoder has read the input.",
  heads: "Heads: slices of attention that each look for something different.",
  kv_heads: "KV heads: sets of keys and values. Several query heads may share one.",
  head_dim: "Head size: how many numbers each head works with.",
  q_rank: "Query rank: the size that a token is squeezed to before its queries are made.",
  kv_rank: "KV rank: the size of the latent from which all keys and values are made.",
  nope_dim: "Plain size: the part of a head that carries no position.",
  rope_dim: "Rotary size: the part of a head that is rotated by its position.",
  value_dim: "Value size: how many numbers each head’s value has.",
  ffn: "FFN width: how many numbers a token is widened to inside the feed-forward.",
  experts:
    "Experts: feed-forward networks side by side, of which a router picks a few for each token.",
  expert_ffn: "Expert width: how many numbers a token is widened to inside one expert.",
  shared_experts: "Shared experts: those that every token goes through.",
  shared_ffn: "Shared width: how many numbers a token is widened to inside the shared expert.",
  state: "State size: how many numbers each channel remembers.",
  expand: "Expansion: how many times wider than the model its state-space mixer is.",
  ssm_heads: "Mixer heads: slices of a state-space layer, each with a state of its own.",
  ssm_head_dim: "Mixer head size: how many channels each mixer head has.",
  conv: "Convolution: how many neighbouring tokens a filter blends.",
  embedding_width: "Embedding width: how many numbers a row of the token table has.",
  image: "Image size: the pixels along one side of the input.",
  patch: "Patch size: the pixels along one side of each square that an image is cut into.",
  labels: "Labels: how many classes the head chooses from.",
};

export const FIXED_SIZE = "A size from the model’s config, which has no setting here.";
