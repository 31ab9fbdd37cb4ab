"""Either GLM-4V's language model, beside either's tower. The towers differ only in name."""

from ..model.config import Config
from ..model.family import Family
from ._tying import TIED_AT_TOP
from .glm4v import TEXT as DENSE
from .glm4v import glm4v
from .glm4v_moe import TEXT as MIXTURE

_TEXTS = {text.model_type: text for text in (DENSE, MIXTURE)}
_TOWERS = ("glm4v_vision", "glm4v_moe_vision")


def _adapt(family: Family, config: Config) -> Family:
    config.section("vision_config").text("model_type", _TOWERS[0], _TOWERS)
    text = _TEXTS[config.section("text_config").text("model_type", DENSE.model_type, _TEXTS)]
    return family.changed(text=text, rules=text.rules)


glm46v = glm4v.derive("glm46v", "GLM-4.6V", fields=TIED_AT_TOP, adapt=_adapt)
