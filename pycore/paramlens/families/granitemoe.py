from ._decoders import mixture

granitemoe = mixture.derive("granitemoe", "Granite MoE")
