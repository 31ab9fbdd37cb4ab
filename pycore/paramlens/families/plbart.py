from ._two_stacks import two_stacks

plbart = two_stacks.derive("plbart", "PLBART")
