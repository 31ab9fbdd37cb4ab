"""Start a site: the files in starter/, and a copy of Paramlens for its workflow to install."""

import datetime
import json
import re
from pathlib import Path

from .errors import BuildError
from .folder.site import SETTINGS_FILE, checked_address, site_folder
from .own_wheel import own_wheel

STARTER = Path(__file__).parent / "starter"
PLACES = {
    "paramlens.toml": SETTINGS_FILE,
    "post.md": "posts/small-models.md",
    "my-llama.json": "configs/my-llama.json",
    "pages.yml": ".github/workflows/pages.yml",
}
VENDOR = "vendor"


def new_site(folder: Path, title: str = "", base_url: str = "") -> list[str]:
    """The files that were written. The folder may hold others, such as a fresh repository's."""
    today = datetime.date.today()
    name = " ".join(folder.resolve().name.replace("-", " ").replace("_", " ").split())
    title = title.strip() or name[:1].upper() + name[1:] or "My site"
    values = {
        "title": _toml_text(title),
        "base_url": _toml_text(checked_address(base_url)),
        "day": today.isoformat(),
        "month": f"{today:%Y-%m}",
    }
    files = {
        place: _filled((STARTER / source).read_text("utf-8"), values).encode()
        for source, place in PLACES.items()
    }
    if not (folder / ".gitignore").exists():
        files[".gitignore"] = b"/dist/\n"
    wheel, content = own_wheel()
    files[f"{VENDOR}/{wheel}"] = content
    for path in (folder / place for place in files):
        if path.exists():
            raise BuildError(f"{path} is already there. Choose a new folder.")
        if blocking := next((parent for parent in path.parents if parent.is_file()), None):
            raise BuildError(f"{blocking} is a file. Choose a new folder.")
    for place, content in files.items():
        _write(folder / place, content)
    return list(files)


def upgrade_site(folder: Path) -> Path:
    """Replace the site's copy of Paramlens with this one."""
    name, content = own_wheel()
    wheel = site_folder(folder) / VENDOR / name
    _write(wheel, content)
    for older in set(wheel.parent.glob("paramlens-*.whl")) - {wheel}:
        older.unlink()
    return wheel


def _filled(text: str, values: dict[str, str]) -> str:
    """Not by string.Template, which would turn a formula's $$ into $."""
    return re.sub(rf"\$({'|'.join(values)})\b", lambda found: values[found[1]], text)


def _toml_text(text: str) -> str:
    return json.dumps("".join(filter(str.isprintable, text)), ensure_ascii=False)


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise BuildError(f"Cannot write {path}: {error.strerror}.") from None
