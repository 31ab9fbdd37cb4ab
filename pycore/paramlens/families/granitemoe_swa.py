from .granite_swa import granite_swa
from .granitemoeshared import granitemoeshared

granitemoe_swa = granitemoeshared.derive(
    "granitemoe_swa", "Granite MoE SWA", attention=granite_swa.attention, window=granite_swa.window
)
