"""Programs that the checks need, from Debian's packages or from conda-forge."""

import os
import shutil
import subprocess
from pathlib import Path

from paramlens_site.cache import cached_folder


def install_with_apt(*packages: str) -> None:
    """Does nothing without apt, or without the right to use it."""
    if shutil.which("apt-get") and os.geteuid() == 0:
        print(f"· Installing {', '.join(packages)} with apt-get", flush=True)
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        for arguments in (["update"], ["install", "-y", *packages]):
            subprocess.run(["apt-get", "-qq", *arguments], env=quiet, stdout=subprocess.DEVNULL)


def from_debian(program: str, *packages: str) -> str | None:
    if not shutil.which(program):
        install_with_apt(*packages)
    return shutil.which(program)


def from_conda_forge(program: str) -> str | None:
    conda = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
    if (found := shutil.which(program)) or not conda:
        return found
    create = [conda, "create", "-qy", "--override-channels", "-c", "conda-forge", program]

    def install(folder: Path) -> None:
        print(f"· Installing {program} from conda-forge", flush=True)
        subprocess.run([*create, "-p", folder / "env"], check=True)

    return str(cached_folder(program, install) / "env/bin" / program)
