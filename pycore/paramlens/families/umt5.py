from .t5 import distances_per_layer, t5

umt5 = t5.derive("umt5", "UMT5", fields={distances_per_layer: 1})
