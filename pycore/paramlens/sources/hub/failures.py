"""Why the Hub gave no file, and what to do about it."""

import re
from typing import NamedTuple

from ...errors import ModelError, Problem
from ..checkpoints.protocol import shown
from ..presets import entries
from .address import HUB, Address
from .exchange import Response
from .preset_fallback import preset_for


class Caller(NamedTuple):
    endpoint: str = HUB
    in_page: bool = False
    has_token: bool = False

    @property
    def host(self) -> str:
        """Without any password that the endpoint has in it."""
        return re.sub(r"^\w+://([^/]*@)?|/.*", "", self.endpoint)


class HubError(ModelError):
    """A failure of the Hub rather than of one file, so nothing is counted. `fix` is a preset."""

    def __init__(self, cause: str, advice: str = "", preset: str | None = None) -> None:
        super().__init__(Problem("hub", f"{cause} {advice}".strip(), preset))
        self.cause = cause


def failure(response: Response, address: Address, caller: Caller, gated: bool) -> HubError:
    """`gated` comes from the listing, since a browser may hide the error's headers."""
    status, code = response.status, response.headers.get("x-error-code")
    said = response.headers.get("x-error-message", "")
    if status == 429:
        return _rate_limited(response, caller)
    if status == 402 or code == "EgressLimitReached":
        cause = f"The Hub will not send {shown(address.repo)}: a download limit is used up"
        advice = "Try again later, or count files that you already have."
        return _or_preset(f"{cause} (HTTP {status}).{_quoted(response)}", advice, address, caller)
    if "resource is disabled" in said.lower():
        cause = f"The Hub has disabled access to {shown(address.repo)}."
        return _or_preset(cause, "No token opens it: its page may say why.", address, caller)
    if code == "GatedRepo" or (gated and status in (401, 403)):
        return _gated(address, caller)
    if code == "RevisionNotFound":
        revision, _, folder = address.revision.partition("/")
        meant = shown(f"hf:{address.repo}/{folder}@{revision}")
        advice = f"For a folder, write {meant}." if folder and revision != "refs" else ""
        return HubError(f"{shown(address.repo)} has no revision {shown(address.revision)}.", advice)
    if status == 401 and "invalid cred" in said.lower():
        return HubError("The Hub refused your token.", "Renew HF_TOKEN, or run hf auth login.")
    if status in (401, 404):
        return missing(address, caller)
    if status == 0:
        detail = f": {response.failure}" if response.failure else ""
        advice = "You may be offline, or behind something that blocks it."
        return _or_preset(f"Cannot reach {caller.host}{detail}.", advice, address, caller)
    if status >= 500:
        return HubError(f"{caller.host} has a fault of its own (HTTP {status}).", "Try again soon.")
    refused = f"{caller.host} refused to send {shown(address.repo)} (HTTP {status})."
    return HubError(refused + _quoted(response))


def missing(address: Address, caller: Caller) -> HubError:
    advice = "Check the spelling."
    if caller.in_page:
        advice += " If it is private, drop its files here."
    elif caller.has_token:
        advice += " If it is private, your token does not open it."
    else:
        advice += " If it is private, set HF_TOKEN."
    cause = f"{shown(address.repo)} was not found on the Hub: it is missing or private."
    return _or_preset(cause, advice, address, caller)


def ignores_ranges(name: str, address: Address, caller: Caller) -> HubError:
    config = address._replace(repo=f"{address.repo}/{address.folder}config.json")
    return HubError(
        f"{caller.host} ignores range requests, and began to send the whole of {shown(name)}, "
        "so we stopped it.",
        f"To count from the config alone, ask for {shown(f'hf:{config}')}.",
    )


def _quoted(response: Response) -> str:
    said = response.headers.get("x-error-message") or response.headers.get("x-error-code")
    return f" It says: {shown(said)}" if said else ""


def _gated(address: Address, caller: Caller) -> HubError:
    if caller.in_page:
        advice = (
            "This page never asks for a token. "
            "Download its config.json from the Hub, and drop that here."
        )
    elif caller.has_token:
        advice = f"Your token has no access yet: ask for it at {HUB}/{address.repo}."
    else:
        advice = f"Ask for access at {HUB}/{address.repo}, and set HF_TOKEN."
    cause = f"{shown(address.repo)} is gated: its publisher decides who may read it."
    return _or_preset(cause, advice, address, caller)


def _rate_limited(response: Response, caller: Caller) -> HubError:
    said = f"{response.headers.get('ratelimit')};t={response.headers.get('retry-after')}"
    seconds = re.search(r"\bt=(\d{1,6})\b", said)
    wait = f"{int(seconds[1]):,} s" if seconds else "five minutes"
    token = "" if caller.in_page or caller.has_token else ", or set HF_TOKEN for a higher limit"
    cause = "The Hub's rate limit is reached: it has had too many requests from you."
    return HubError(cause, f"Try again in {wait}{token}.")


def _or_preset(cause: str, advice: str, address: Address, caller: Caller) -> HubError:
    """Offer the matching preset, if any. The page shows it as a button."""
    preset = preset_for(address.repo)
    if preset and not caller.in_page:
        advice += f" Or count the preset {preset} ({entries()[preset].title})."
    return HubError(cause, advice, preset)
