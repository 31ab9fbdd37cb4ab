from ..model import fields as f
from ..model.blocks.decoder import SANDWICH_NORMS
from ._decoders import decoder

glm4 = decoder.derive("glm4", "GLM-4", fields={f.output_bias: 0}, norms=SANDWICH_NORMS)
