from ..model.blocks.decoder import NORMS
from .gemma2 import gemma2

vaultgemma = gemma2.derive("vaultgemma", "VaultGemma", norms=NORMS)
