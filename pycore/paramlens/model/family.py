"""What a model family declares. docs/extending.md shows how to add one."""

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Unpack

from ..errors import quote
from . import fields as f
from .blocks.compose import NOTHING, group, layers, only_in
from .blocks.decoder import stack
from .config import Config, refuse
from .expressions import Field
from .layers import Block
from .readers import Fields, Flag, omit, under
from .registry import NO_FACTS, Facts, find_family, recorded
from .windows import Window

if TYPE_CHECKING:
    from .draft import Constraints, Draft

TEXT_CONFIG = "text_config"


class Divides(NamedTuple):
    """`small` must divide `large`, unless `unless` is set. Each is the name of a field."""

    small: str
    large: str
    unless: str | None = None
    tolerated: bool | str = False
    """Whether transformers builds a config that breaks this anyway, or the field that says so.

    Such a config is counted as it is built, with a note. An edit must still obey the rule.
    """


class AtMost(NamedTuple):
    """`small` must not exceed `large`, unless `large` is 0: no experts need no choosing."""

    small: str
    large: str
    unless: str | None = None


Rule = Divides | AtMost
EXPERTS_RULE = AtMost(f.experts_per_token.name, f.experts.name)
KV_HEADS_RULE = Divides(f.kv_heads.name, f.heads.name, tolerated=True)
USUAL_RULES: tuple[Rule, ...] = (
    Divides(f.heads.name, f.width.name, f.head_dim.name, f.allows_uneven_heads.name),
    KV_HEADS_RULE,
    EXPERTS_RULE,
)
"""A rule binds only where the family has both settings and neither follows others."""


class Head(NamedTuple):
    """What one of transformers' classes adds to the family's body."""

    block: Block
    fields: Fields = MappingProxyType({})
    ties: bool = False
    """Whether the `tied` setting means anything to this class."""


class Published(NamedTuple):
    """How a type's own checkpoints and papers count, for `explain`. It is not inherited."""

    stores_masks: bool = False
    prediction_layers_copy_tables: bool = False
    quantised_as: str = ""
    reported_vocab: tuple[int, int] | None = None
    """A vocabulary, and what the papers give for it."""
    is_taught: bool = False
    """nanoGPT and Raschka's book build variants of it."""


class Changes(TypedDict, total=False):
    """The attributes of a Family that `derive` can change. `fields` adds to the family's own."""

    fields: Fields
    without: Collection[Field[Any]]
    attention: Block
    mixer: Block
    ffn: Block
    experts: Block
    norms: Block
    body: Block
    text: "Family | None"
    text_section: str
    towers: Block
    heads: Mapping[str, Head]
    window: Window | None
    rules: tuple[Rule, ...]
    adapt: "Callable[[Family, Config], Family] | None"
    write: "Callable[[Draft], None] | None"
    constraints: "Callable[[Draft], Constraints] | None"
    class_aliases: Mapping[str, str]
    built_as: str
    published: Published


class Family(NamedTuple):
    model_type: str = ""
    title: str = ""
    fields: Fields = MappingProxyType({})
    attention: Block = NOTHING
    mixer: Block = NOTHING
    """Stands in for attention outside the `attention_layers`."""
    ffn: Block = NOTHING
    experts: Block = NOTHING
    """Stand in for the FFN in the `expert_layers`."""
    norms: Block = NOTHING
    body: Block = NOTHING
    """For a model that is not a stack of the five blocks above."""
    text: "Family | None" = None
    """For a model with towers: its language model, unless the config may name any."""
    text_section: str = TEXT_CONFIG
    towers: Block = NOTHING
    heads: Mapping[str, Head] = MappingProxyType({})
    """By task, as in `Facts.classes`. The first serves a config that names no class."""
    window: Window | None = None
    rules: tuple[Rule, ...] = USUAL_RULES
    adapt: "Callable[[Family, Config], Family] | None" = None
    """For a type whose parts the config chooses: this family, changed to suit the config."""
    write: "Callable[[Draft], None] | None" = None
    """Writes into an exported config the keys that the fields do not."""
    constraints: "Callable[[Draft], Constraints] | None" = None
    """What transformers asks of the settings before it will build or run an exported config."""
    class_aliases: Mapping[str, str] = MappingProxyType({})
    """Names that published configs use though transformers does not, and their tasks."""
    built_as: str = ""
    """The type that transformers builds this one as, if it has none of this name."""
    published: Published = Published()
    facts: Facts = NO_FACTS

    def derive(
        self,
        model_type: str,
        title: str,
        defaults: Mapping[str, object] | None = None,
        **changes: Unpack[Changes],
    ) -> "Family":
        """Another type, which is like this one in everything that is not given here.

        Its defaults and class names are those recorded for it or, failing that, this family's.
        `defaults` overrides them by config key, for a type that transformers does not have.
        """
        facts = own = recorded(model_type)
        if facts is None:
            facts = self.facts
            if unknown := (defaults or {}).keys() - facts.defaults.keys():
                raise KeyError(f"{self.model_type} has no config key {min(unknown)}")
        return self._replace(
            model_type=model_type,
            title=title,
            facts=facts.with_defaults(defaults) if defaults else facts,
            class_aliases={} if own else self.class_aliases,
            built_as="" if own else self.built_as or self.model_type,
            published=Published(),
        ).changed(**changes)

    def changed(self, **changes: Unpack[Changes]) -> "Family":
        own: dict[str, Any] = dict(changes)
        own["fields"] = omit({**self.fields, **own.get("fields", {})}, *own.pop("without", ()))
        return self._replace(**own)

    def suited_to(self, config: Config) -> "Family":
        """`config` has this family's facts."""
        family, section = self, self.facts.sections.get(TEXT_CONFIG, {})
        if self.text or section.get("any"):
            nested = config.section(self.text_section)
            text = (self.text or _chosen_text(nested, section["type"])).suited_to(nested)
            family = self._replace(text=text, rules=text.rules)
        return family.adapt(family, config) if family.adapt else family

    def all_fields(self) -> Fields:
        """With its window's, and without the switches that this type has no key for."""
        known = Config({}, self.facts).knows
        text = under(self.text_section, self.text.all_fields()) if self.text else {}
        return {**text} | {
            field: 0 if isinstance(r, Flag) and r.default is None and not known(r.names) else r
            for field, r in {**self.fields, **(self.window.fields() if self.window else {})}.items()
        }

    def blocks(self) -> Block:
        """All but the head."""
        if self.text or self.body:
            return group(self.text.blocks() if self.text else self.body, self.towers)
        usual = _usual_stack(self.mixer, self.attention, self.ffn, self.experts, self.norms)
        return group(usual, self.towers)

    @property
    def tasks(self) -> dict[str, str]:
        """Each class name that we count, and its task. The usual one is first."""
        known = self.facts.classes
        return {known[task]: task for task in self.heads if task in known} | {**self.class_aliases}

    @property
    def classes(self) -> dict[str, Head]:
        return {name: self.heads[task] for name, task in self.tasks.items()}


@lru_cache(maxsize=256)
def _usual_stack(mixer: Block, attention: Block, ffn: Block, experts: Block, norms: Block) -> Block:
    attends, routes = f.attention_layers, f.expert_layers
    return stack(
        layers(
            only_in(~attends, mixer),
            only_in(attends, attention) if mixer else attention,
            only_in(~routes, ffn) if experts else ffn,
            only_in(routes, experts),
            norms,
        )
    )


def _chosen_text(config: Config, default: str) -> Family:
    """Only a decoder will do: one whose body is all of its base model, with no pooler or tower."""
    model_type = config.text("model_type", default)
    family = find_family(model_type)
    tasks = list(family.tasks.values()) if family else []
    if not family or tasks[0] != "ForCausalLM" or "Model" not in tasks:
        refuse(
            f"We cannot count the model type {quote(model_type)} as the language model "
            f"in {config.path}model_type. To estimate it, name the nearest decoder there instead."
        )
    return family
