"""Attention that sees only recent tokens: how far, and in which layers."""

from collections.abc import Callable
from typing import NamedTuple

from . import fields as f
from .config import Config, refuse
from .expressions import Expr, Field, choose
from .patterns import LayerRule, Pattern, all_but, every, first, layers_where, mask_of
from .readers import Fields, Lazy

FULL = ("full_attention", "attention", "global")
WINDOWED = ("sliding_attention", "chunked_attention", "local")


def size_in(key: str) -> Callable[[Config], int]:
    def read(config: Config) -> int:
        is_null = config.find(key) and config.get(key) is None
        return 0 if is_null else config.size(key, 0, low=0)

    return read


def if_switched_on(config: Config) -> int:
    return size_in("sliding_window")(config) if config.flag("use_sliding_window", False) else 0


def no_layers(config: Config) -> LayerRule:
    """For a type whose layers have a window only where layer_types says so."""
    return all_but(first)


def all_but_every(period: int, key: str = "") -> Callable[[Config], LayerRule]:
    """All layers but the last of each `period`, which the config may state as `key`."""
    return lambda config: all_but(every(config.size(key, period) if key else period))


class Window(NamedTuple):
    layers: Callable[[Config], LayerRule] | None = None
    """The rule that holds unless layer_types says otherwise. None: every layer, regardless."""
    size: Callable[[Config], int] = size_in("sliding_window")
    kind: str = "sliding"
    reads_layer_types: bool = True
    is_centred: bool = False
    """Whether it has half of its tokens on each side when attention looks both ways."""

    def fields(self) -> Fields:
        """Read only when costs ask, so that a bad value here withholds costs but not the count."""
        return {
            f.window: Lazy(lambda config: Expr(self._size, config, f.causal)),
            f.windowed_layers: choose(f.window, _LAYERS, 0),
            _LAYERS: Lazy(lambda config: layers_where(self.rule(config))),
            f.window_kind: self.kind,
        }

    def _size(self, config: Config, causal: int) -> int:
        size = self.size(config)
        if causal or not size:
            return size
        if not self.is_centred or config.get("is_causal") is False:
            refuse("We do not model this type’s window when it looks both ways.")
        return size // 2 * 2 + 1

    def rule(self, config: Config) -> LayerRule:
        if self.layers is None:
            return first
        rule = self.layers(config)
        kinds = config.texts("layer_types", FULL + WINDOWED) if self.reads_layer_types else None
        flags = [kind in WINDOWED for kind in kinds or ()]
        # A saved config spells its rule out, and the rule knows best how added layers go on.
        return rule if rule(len(flags)) == mask_of(flags) else Pattern.of(flags).rule(True)


_LAYERS = Field[int]("layers_with_window")
