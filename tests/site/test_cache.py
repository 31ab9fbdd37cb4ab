"""The cache and the output survive damage, killed builds and other builds."""

import os
import signal
import subprocess
import sys
import time

import pytest

from paramlens_site import cache
from paramlens_site.output import MANIFEST, write_site
from paramlens_site.scratch import scratch_folder

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs signals and locks")


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("PARAMLENS_CACHE", str(tmp_path))
    return tmp_path


def fill(folder):
    (folder / "deep").mkdir()
    (folder / "deep/engine").write_bytes(b"whole")


def entry(number, days):
    folder = cache.cached_folder(f"made-{number:012}", fill)
    os.utime(folder, (time.time() - days * 86400,) * 2)
    return folder


@pytest.mark.parametrize("file", ["deep/engine", cache.CHECKSUMS])
@pytest.mark.parametrize("left", [b"", b"wh", b"WHOLE", b"{}", b"[1]", None])
def test_a_damaged_entry_is_made_again(root, file, left):
    damaged = cache.cached_folder("made-0", fill) / file
    damaged.unlink() if left is None else damaged.write_bytes(left)
    cache.cached_folder("made-0", fill)
    assert (cache.cached_folder("made-0", pytest.fail) / "deep/engine").read_bytes() == b"whole"
    assert os.listdir(root) == ["made-0"]


def test_an_entry_that_another_build_made_meanwhile_is_left_in_place(root):
    inodes = []

    def slowly(folder):
        inodes.append(cache.cached_folder("made-0", fill).stat().st_ino)
        fill(folder)

    assert [cache.cached_folder("made-0", slowly).stat().st_ino] == inodes


def test_only_what_is_ours_and_long_unused_is_pruned(root):
    (root / "my-photos").mkdir()
    os.utime(root / "my-photos", (0, 0))
    recent, _, used = entry(1, 29), entry(2, 31), entry(3, 31)
    cache.cached_folder(used.name, pytest.fail)
    cache.prune()
    assert set(root.iterdir()) == {root / "my-photos", recent, used}


def test_a_large_cache_loses_its_oldest_but_nothing_in_use(root, monkeypatch):
    in_use, newer, _ = entry(1, 0), entry(2, 1), entry(3, 2)
    size = sum(path.stat().st_size for path in newer.rglob("*"))
    monkeypatch.setattr(cache, "MOST_IDLE_BYTES", size)
    cache.prune()
    assert set(root.iterdir()) == {in_use, newer}


def test_a_running_builds_unfinished_work_is_left_alone(root):
    with scratch_folder(root, cache.SCRATCH) as scratch:
        fill(scratch)
        cache.prune()
        assert (scratch / "deep/engine").exists()


def build_stopped_by(number, step, out):
    program = f"""
import os, pathlib
from paramlens.hosts.terminal.commands import build
from paramlens.hosts.terminal.main import main
from paramlens_site.output import write_site
step = pathlib.Path.{step}
pathlib.Path.{step} = lambda *given: (step(*given), os.kill(os.getpid(), {int(number)}))
build.build_site = lambda out, *_, **__: write_site(out, dict(a="new", b="new"))
main(["build", "--out", {str(out)!r}])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert done.returncode
    assert not done.stderr


@posix_only
@pytest.mark.parametrize(("step", "left"), [("write_bytes", "old"), ("replace", "new")])
def test_a_terminated_build_leaves_one_whole_site(tmp_path, step, left):
    write_site(tmp_path, {"a": "old", "b": "old"})
    build_stopped_by(signal.SIGTERM, step, tmp_path)
    assert set(os.listdir(tmp_path)) == {MANIFEST, "a", "b"}
    assert [(tmp_path / name).read_text() for name in "ab"] == [left, left]


@posix_only
def test_the_next_build_clears_up_after_a_killed_one(tmp_path):
    build_stopped_by(signal.SIGKILL, "write_bytes", tmp_path)
    assert list(tmp_path.glob(".paramlens-draft-*"))
    write_site(tmp_path, {"a": "newer"})
    assert set(os.listdir(tmp_path)) == {MANIFEST, "a"}
