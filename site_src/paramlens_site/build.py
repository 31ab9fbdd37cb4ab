"""The build, from top to bottom."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from paramlens import numerals
from paramlens.render.notes import month
from paramlens.render.palette import PALETTE
from paramlens.sources.presets import DEFAULT, preset

from . import cache, offline
from .assets import site_assets
from .bundle import bundle
from .content_policy import with_policy
from .errors import BuildError, Progress
from .folder.drafts import files_of_drafts
from .folder.files import copied_files
from .folder.site import SOURCE_FOLDERS, Site, checked_address, read_site
from .github_pages import deployment_warnings
from .html_pages import render_pages
from .model_pages import image_path, model_pages
from .output import Files, write_site
from .packages import fetch_packages
from .page import Page, render_page, url_of
from .post_pages import post_pages, post_paths
from .site_presets import using_presets
from .templating import Templates

REPLACEABLE = (
    "404.html",
    "learn.html",
    "feed.xml",
    "sitemap.xml",
    "robots.txt",
    ".nojekyll",
    *offline.REPLACEABLE,
)
"""A site's own file of one of these names stands in for ours."""


def build_site(
    out: Path,
    progress: Progress = lambda step: None,
    *,
    folder: Path | None = None,
    base_url: str = "",
    drafts: bool = False,
) -> Site:
    """Build the site in `folder`, or the visualiser, into `out`. Raises BuildError if it cannot."""
    try:
        site = read_site(folder, drafts) if folder else Site()
        site = site._replace(base_url=checked_address(base_url) or site.base_url)
        _check_apart(out, site.folder)
        with using_presets(site.presets, site.default_model):
            files = _site_files(site, progress)
        write_site(out, files)
        cache.prune()
    except OSError as error:
        raise BuildError(f"The build could not read or write a file: {error}") from None
    return site


def _site_files(site: Site, progress: Progress) -> Files:
    copied = _own_files(site, progress)
    packages = fetch_packages(progress)
    assets = site_assets(packages, progress, site.gallery)
    script = assets.paths["figures"]
    templates = _templates(site, packages)
    progress("Drawing the pages")
    models = model_pages(site, templates, script, bundle(packages, "css/reading.css"))
    files: Files = {**assets.files, **models}
    pages, page_script = render_pages(site, templates, packages, assets)
    if not site.single_file:
        del pages["paramlens.html"]
    files |= {**pages, **offline.app_files(site)}

    listed = [
        "index.html",
        site.visualiser,
        "learn.html",
        site.post_list or "index.html",
        *(post.path for post in site.posts),
        *(name for name in models if name.endswith(".html")),
    ]
    urls = list(map(url_of, dict.fromkeys(listed)))
    files["sitemap.xml"] = templates.render("sitemap.xml", urls=urls)
    files["robots.txt"] = templates.render("robots.txt")
    # A host shows this page at any depth, so its links cannot be relative.
    lost = Page("404.html", "Page not found", site.description)
    root, find_root = urlsplit(site.base_url).path or "/", bundle(packages, "js/find-root.js")
    files |= render_page(templates, "404.html", lost, root=root, find_root=find_root)
    files[".nojekyll"] = ""  # Makes GitHub Pages serve a branch as it is.

    published = dict.fromkeys([*files, *post_paths(site)])
    _check_free(copied, [name for name in published if name not in REPLACEABLE])
    files |= post_pages(site, templates, script, {**published, **copied}, progress)
    files |= {
        name: with_policy(page, site.trusted_hosts)
        for name, page in files.items()
        if name.endswith(".html") and isinstance(page, str)
    }
    files |= {name: file.read_bytes() for name, file in copied.items()}
    paths = assets.paths | {"page": page_script}
    worker = offline.service_worker(site, files, paths, templates, packages)
    for warning in templates.unused():
        progress(warning)
    return {offline.SERVICE_WORKER: worker, **files}


def _own_files(site: Site, progress: Progress) -> dict[str, Path]:
    if not site.folder:
        return {}
    copied = copied_files(site.folder)
    if private := files_of_drafts(site, copied):
        progress(f"Left out with the drafts: {', '.join(sorted(private))}")
    for warning in deployment_warnings(site.folder, copied):
        progress(warning)
    return {name: file for name, file in copied.items() if name not in private}


def _templates(site: Site, packages: Path) -> Templates:
    templates = Templates(
        site.folder,
        site=site,
        palette=PALETTE,
        default_model=preset(DEFAULT),
        default_image=image_path(site.default_model),
        reading_styles=bundle(packages, "css/reading.css"),
    )
    templates.environment.filters |= {
        "exact": numerals.exact,
        "short": numerals.short,
        "percent": numerals.percent,
        "month": month,
        "day": lambda date: f"{date.day} {date:%B %Y}",
    }
    return templates


def _check_apart(out: Path, folder: Path | None) -> None:
    if folder is None:
        return
    inside = (out.resolve().is_relative_to((folder / name).resolve()) for name in SOURCE_FOLDERS)
    if out.resolve() == folder.resolve() or any(inside):
        raise BuildError(f"{out} holds the site's own files. Choose another folder with --out.")


def _check_free(copied: Mapping[str, Path], made: list[str]) -> None:
    """Regardless of case, which not every disk tells apart."""
    files = {name.lower() for name in made}
    folders = {parent.as_posix() for name in files for parent in Path(name).parents}
    for name, file in copied.items():
        path = Path(name.lower())
        if path.as_posix() in folders or files & {p.as_posix() for p in (path, *path.parents)}:
            raise BuildError(f"{file} would replace the {name} that the build makes. Rename it.")
