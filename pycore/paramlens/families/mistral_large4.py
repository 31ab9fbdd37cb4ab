from ._image_encoders import with_chosen_encoder
from ._tying import TIED_AT_TOP
from .mistral3 import mistral3
from .mistral_large4_text import mistral_large4_text

mistral_large4 = mistral3.derive(
    "mistral_large4",
    "Mistral Large 4",
    text=mistral_large4_text,
    fields=TIED_AT_TOP,
    adapt=with_chosen_encoder,
)
