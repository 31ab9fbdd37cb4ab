import json
from pathlib import Path

import pytest

from paramlens_site.build import build_site
from paramlens_site.errors import BuildError
from paramlens_site.output import MANIFEST, write_site
from scripts.serving import files_in


def test_a_build_repeats_byte_for_byte_and_needs_no_npm_once_cached(tmp_path, monkeypatch):
    build_site(tmp_path / "first")
    monkeypatch.setattr("paramlens_site.node.Node.npm", lambda *_, **__: pytest.fail("ran npm"))
    build_site(tmp_path / "second")
    first = files_in(tmp_path / "first", "")
    assert first == files_in(tmp_path / "second", "")
    assert {"index.html", "paramlens.html", "embed.html", ".nojekyll"} <= first.keys()
    for notice in (
        b"Mozilla Public License Version 2.0",
        b"PYTHON SOFTWARE FOUNDATION LICENSE",
        b"Apache License\n",
    ):
        assert notice in first["licences.txt"]
        assert notice in first["paramlens.html"]


def test_a_rebuild_removes_its_own_old_files_and_nobody_elses(tmp_path):
    write_site(tmp_path, {"index.html": "old", "assets/old.js": "old"})
    (tmp_path / "CNAME").write_text("mine")
    write_site(tmp_path, {"index.html": "new"})
    left = files_in(tmp_path, "")
    del left[MANIFEST]
    assert left == {"index.html": b"new", "CNAME": b"mine"}


def test_somebody_elses_page_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(BuildError, match="not from an earlier build"):
        write_site(tmp_path, {"embed.html": "new", "index.html": "new"})
    assert files_in(tmp_path, "") == {"index.html": b"mine"}


def test_a_failed_write_leaves_the_old_site_whole(tmp_path):
    write_site(tmp_path, {"index.html": "old"})
    (tmp_path / "assets").write_text("in the way")
    before = files_in(tmp_path, "")
    with pytest.raises(BuildError, match="assets is not from an earlier build"):
        write_site(tmp_path, {"index.html": "new", "assets/new.js": "new"})
    assert files_in(tmp_path, "") == before


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "site" / MANIFEST).write_text(json.dumps(["../notes.txt"]))
    write_site(tmp_path / "site", {"index.html": "new"})
    assert (tmp_path / "notes.txt").exists()


def test_a_full_disk_leaves_the_old_site_whole(tmp_path, monkeypatch):
    write_site(tmp_path, {"index.html": "old", "gone.html": "old"})
    before, write = files_in(tmp_path, ""), Path.write_bytes

    def until_full(path, content):
        if content == b"too much":
            raise OSError("No space left on device")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", until_full)
    with pytest.raises(OSError, match="No space"):
        write_site(tmp_path, {"index.html": "new", "a/b.png": b"too much"})
    assert files_in(tmp_path, "") == before


def test_a_file_can_become_a_folder_and_back(tmp_path):
    (tmp_path / "empty").mkdir()
    for files in ({"a": b"1"}, {"a/b/c": b"2"}, {"a": b"3"}):
        write_site(tmp_path, files)
        assert files.items() <= files_in(tmp_path, "").items()
    assert (tmp_path / "empty").is_dir()
