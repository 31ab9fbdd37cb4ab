from ..model.blocks.towers import only_usual_type
from .inkling2 import inkling2
from .inkling2_loop_text import inkling2_loop_text

inkling2_loop = inkling2.derive(
    "inkling2_loop",
    "Inkling 2 Loop",
    text=inkling2_loop_text,
    adapt=only_usual_type("vision_config"),
)
