from ..model import fields as f
from ..model.readers import Flag
from ._decoders import decoder

seed_oss = decoder.derive(
    "seed_oss", "Seed-OSS", fields={f.output_bias: Flag("attention_out_bias")}
)
