"""This installation as a wheel, wherever it came from: a wheel, a git address or a checkout."""

import base64
import hashlib
import io
import zipfile
from importlib.metadata import PackageNotFoundError, distribution

from .cache import package_files
from .errors import BuildError

WHEEL = "Wheel-Version: 1.0\nGenerator: paramlens\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
DESCRIBING = ("METADATA", "entry_points.txt", "licenses/LICENSE")


def own_wheel() -> tuple[str, bytes]:
    """Its file name, and its content."""
    try:
        installed = distribution("paramlens")
    except PackageNotFoundError:
        raise BuildError("Paramlens is not installed. In its folder, run: pip install .") from None
    stem = f"paramlens-{installed.version}"
    about = {name: text for name in DESCRIBING if (text := installed.read_text(name))}
    files = {name: path.read_bytes() for name, path in package_files().items()} | {
        f"{stem}.dist-info/{name}": text.encode()
        for name, text in (about | {"WHEEL": WHEEL}).items()
    }
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(content)},{len(content)}" for name, content in files.items()]
    files[record] = "\n".join([*rows, f"{record},,\n"]).encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", buffer.getvalue()


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
