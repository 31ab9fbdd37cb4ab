from ..model.patterns import first
from ..model.windows import Window
from ._decoders import decoder, states_head_sizes

ministral = decoder.derive(
    "ministral",
    "Ministral",
    window=Window(lambda config: first),
    write=states_head_sizes,
    class_aliases={"MistralForCausalLM": "ForCausalLM"},
)
