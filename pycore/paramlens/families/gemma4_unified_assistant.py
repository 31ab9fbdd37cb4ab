from .gemma4_assistant import assistant
from .gemma4_unified_text import gemma4_unified_text

gemma4_unified_assistant = assistant(
    "gemma4_unified_assistant", "Gemma 4 Unified Assistant", gemma4_unified_text
)
