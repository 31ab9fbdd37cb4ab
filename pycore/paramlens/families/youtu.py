from ._deepseek import latent_decoder

youtu = latent_decoder.derive("youtu", "Youtu-LLM")
