from ..model.readers import unsupported
from ._two_stacks import two_stacks

mvp = two_stacks.derive("mvp", "MVP", fields=unsupported("use_prompt"), adapt=None)
