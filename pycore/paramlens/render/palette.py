"""One colour for each part, wherever it appears. Each is 4.5:1 or more against its background."""

from typing import NamedTuple


class Colour(NamedTuple):
    light: str
    dark: str


PALETTE = {
    "embeddings": Colour("#3a5bc7", "#8ea6f7"),
    "attention": Colour("#bd4d06", "#f7a35c"),
    "state_space": Colour("#7d6a00", "#d9c65a"),
    "ffn": Colour("#057a72", "#4fc7b8"),
    "head": Colour("#a9358a", "#ec8fd2"),
    "towers": Colour("#7a5a44", "#c9a890"),
    "rest": Colour("#62666e", "#a9adb6"),
    "unclassified": Colour("#6f6290", "#b9aed6"),
}
