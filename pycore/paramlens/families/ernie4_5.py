from ._decoders import biases_by, decoder

ernie4_5 = decoder.derive("ernie4_5", "ERNIE 4.5", fields=biases_by("use_bias"))
