from ..model.config import Config
from ..model.family import Family
from .inkling2 import inkling2
from .inkling2_loop_text import inkling2_loop_text


def _adapt(family: Family, config: Config) -> Family:
    usual = family.facts.sections["vision_config"]["type"]
    config.section("vision_config").text("model_type", usual, (usual,))
    return family


inkling2_loop = inkling2.derive(
    "inkling2_loop", "Inkling 2 Loop", text=inkling2_loop_text, adapt=_adapt
)
