"""The first BLOOM and Falcon configs call their width n_embed."""

from ..model.fields import Read, Size


def width(default: int) -> Read:
    """n_embed wins over hidden_size, unless it is null."""
    old, new = Size("n_embed", default), Size("hidden_size", default)
    return Read(
        lambda config: (new if config.get("n_embed") is None else old).read(config, "width")
    )
