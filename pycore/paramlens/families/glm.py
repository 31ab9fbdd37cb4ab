from ..model import fields as f
from ._decoders import decoder

glm = decoder.derive("glm", "GLM", fields={f.output_bias: 0})
