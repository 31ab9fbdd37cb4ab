"""What GitHub Pages would pass over in silence, when a site's own workflow deploys it."""

from collections.abc import Collection, Iterator
from pathlib import Path


def deployment_warnings(folder: Path, published: Collection[str]) -> Iterator[str]:
    for workflow in sorted(folder.glob(".github/workflows/*.y*ml")):
        text = workflow.read_text("utf-8", "replace")
        if "upload-pages-artifact" not in text:
            continue
        if "CNAME" in published:
            yield (
                f"{folder / 'static/CNAME'} has no effect when {workflow.name} deploys the site. "
                "Set the domain on GitHub, under Settings, Pages."
            )
        if "include-hidden-files" not in text and any(".well-known/" in n for n in published):
            line = text.count("\n", 0, text.index("upload-pages-artifact")) + 1
            yield (
                f"{workflow}:{line}: This step leaves .well-known/ out. "
                "Add include-hidden-files: true under its with:."
            )
