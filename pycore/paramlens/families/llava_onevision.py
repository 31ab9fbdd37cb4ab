from .llava import llava
from .llava_next import llava_next

llava_onevision = llava.derive("llava_onevision", "LLaVA-OneVision", towers=llava_next.towers)
