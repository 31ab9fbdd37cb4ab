"""Links: their text, and a model as their parameters.

`model=gpt2&tied=0`, `config=1.…` or `checkpoint=1.…`. static/js/link.js reads and writes the same
text. Escaping is by hand, because urllib would have to be shipped to the browser.
"""

import binascii
import re
import zlib
from collections.abc import Mapping

from ..errors import one_line
from ..model.editing import each_once, edit
from ..model.model import Model
from .presets import DEFAULT, preset

Params = Mapping[str, str]
STARTING_POINTS = ("model", "config", "checkpoint")
"""If a link has several, the last of these wins."""
TITLE = "title"
"""The key of the name that the user gave the model."""
LONGEST_TITLE = 60
_READABLE = ",/:;=@"


def is_option(key: str) -> bool:
    """Whether a key says how the model is shown, and not which model it is."""
    return bool(re.match(r"(view|theme|controls|saved)\Z|[a-z]+\.\w", key, re.ASCII))


def parse_link(link: str) -> dict[str, str]:
    """A setting keeps a leading plus sign and all its values, so that they can be refused."""
    params: dict[str, str] = {}
    for pair in filter(None, link.removeprefix("#").split("&")):
        key, _, text = re.sub(r"^(\w+)=\+", r"\1=%2B", pair, flags=re.ASCII).partition("=")
        key, text = unescaped(key.replace("+", " ")), unescaped(text.replace("+", " "))
        earlier = params.get(key)
        is_repeat = earlier and earlier != text and not is_option(key)
        params[key] = f"{earlier}&{text}" if is_repeat else text
    return params


def format_link(params: Params) -> str:
    return "&".join(f"{escaped(k, _READABLE)}={escaped(v, _READABLE)}" for k, v in params.items())


def escaped(text: str, keep: str = "") -> str:
    if text.isascii() and text.isalnum():
        return text

    def codes(found: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="replace"))

    return re.sub(f"[^A-Za-z0-9._~{re.escape(keep)}-]+", codes, text)


def unescaped(text: str) -> str:
    raw = text.encode(errors="replace")
    raw = re.sub(rb"%([0-9A-Fa-f]{2})", lambda code: binascii.unhexlify(code[1]), raw)
    return raw.decode(errors="replace")


def deflated(data: bytes) -> str:
    """URL-safe base64 of zlib."""
    text = binascii.b2a_base64(zlib.compress(data, 9), newline=False).decode()
    return text.replace("+", "-").replace("/", "_").rstrip("=")


def inflated(text: str, most_bytes: int) -> bytes | None:
    """What `deflated` was given. None if it is damaged, cut short or too large."""
    inflater = zlib.decompressobj()
    try:
        packed = binascii.a2b_base64(text.replace("-", "+").replace("_", "/") + "==")
        data = inflater.decompress(packed, most_bytes)
    except (ValueError, zlib.error):
        return None
    return data if inflater.eof else None


def ignored_starts(params: Params) -> str:
    """If a link names its model in several ways, a sentence that says which it ignores."""
    given = [key for key in STARTING_POINTS if key in params]
    if len(given) < 2:
        return ""
    ignored = " and its ".join(given[:-1])
    return f"The model comes from this link’s {given[-1]}, so we ignore its {ignored} parameter."


def from_params(params: Params) -> Model:
    model = _unnamed({key: text for key, text in params.items() if key != TITLE})
    title = one_line(params.get(TITLE, ""))
    title = " ".join(title.split())[:LONGEST_TITLE].rstrip()
    return model.named(title) if title else model


def _unnamed(params: Params) -> Model:
    # The values of a repeated key arrive joined with ampersands.
    params = each_once((key, text) for key, texts in params.items() for text in texts.split("&"))
    settings = {key: text for key, text in params.items() if key not in STARTING_POINTS}
    if "checkpoint" in params:
        from .checkpoints import assembly, link

        # The checkpoint takes a role in, so the link that is written back has no such key.
        model = link.unpack(params["checkpoint"])
        if given := settings.pop("role", ""):
            pattern, _, role = given.rpartition("=")
            model = assembly.with_roles(model, [(pattern, role)])
        return edit(model, settings)
    if "config" not in params:
        return edit(preset(params.get("model", DEFAULT)), settings)
    from .packed_config import unpack

    return edit(unpack(params["config"]), settings)


def to_params(model: Model) -> Params:
    settings = {key: str(value) for key, value in model.changes.items()}
    if model.nickname:
        settings[TITLE] = model.nickname
    if model.name:
        return {"model": model.name} | settings
    if model.opened:
        from .checkpoints import link

        # Kept through changes, so that undoing them brings the checkpoint back.
        return {"checkpoint": link.pack(model.opened, model.source)} | settings
    from .packed_config import pack

    return {"config": pack(model.source)} | settings


def to_link(model: Model) -> str:
    """The one link for this model."""
    return format_link(to_params(model))
