from ..model.readers import ignored
from ._deepseek import with_one_expert_count
from .deepseek_v3 import deepseek_v3

sarvam_mla = deepseek_v3.derive(
    "sarvam_mla",
    "Sarvam MLA",
    # The publisher states this sum of two other sizes, and it is no misspelling of v_head_dim.
    fields=ignored("q_head_dim"),
    adapt=with_one_expert_count,
    class_aliases={"SarvamMLAForCausalLM": "ForCausalLM"},
)
