from .mamba import mamba

falcon_mamba = mamba.derive("falcon_mamba", "Falcon Mamba")
