"""A page for each post, their index and their feed."""

from collections.abc import Collection
from urllib.parse import quote as url_quote

from .errors import Progress
from .feed import FEED, feed_files
from .folder.posts import INDEX, Post
from .folder.site import Site
from .output import Files
from .page import Page, render_page
from .prose import published_path, render_post
from .templating import Templates


def post_paths(site: Site) -> list[str]:
    lists = dict.fromkeys([site.post_list, INDEX]) if site.post_list else ()
    return [*lists, *(post.path for post in site.posts), *[FEED] * site.has_feed]


def post_pages(
    site: Site, templates: Templates, script: str, published: Collection[str], progress: Progress
) -> Files:
    files: Files = {}
    posts, dated = [], []
    for post in site.posts:
        prose = render_post(post, script, published, progress, site)
        posts.append(post._replace(description=post.description or prose.summary))
        page = Page(post.path, post.title, posts[-1].description, _image(post, published))
        files |= render_page(templates, "post.html", page, post=posts[-1], content=prose.html)
        if post.is_in_feed:
            dated.append((posts[-1], prose))
    if dated:
        files |= feed_files(site, dated, templates)
    if undated := [post.front.file.name for post in posts if not (post.date or post.draft)]:
        progress(f"Left out of the feed, for want of a date: {', '.join(undated)}")
    if site.home == "posts":
        home = Page("index.html", site.title, site.description)
        # The list keeps its other address too, and names the home page as the canonical one.
        files[INDEX] = templates.render("posts.html", page=home, root="../", posts=posts)
        listing = templates.render("posts.html", page=home, root="", posts=posts)
        head, end, body = listing.partition("</head>")
        files[home.path] = head + templates.render("forward.html") + end + body
    elif posts:
        page = Page(INDEX, "Posts", site.description)
        files |= render_page(templates, "posts.html", page, posts=posts)
    return files


def _image(post: Post, published: Collection[str]) -> str:
    image = post.front.text("image")
    if not image or image.startswith(("http://", "https://")):
        return image
    try:
        return url_quote(published_path(post, image, published))
    except LookupError as error:
        raise post.front.error("image", str(error)) from None
