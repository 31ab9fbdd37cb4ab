"""Colours for fenced code that names its language. css/reading.css styles the tokens."""

import re
from html import unescape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

LISTING = re.compile(r'(<pre[^<>]*><code class="language-([^"\s]+)[^<>]*>)([^<]*)(?=</code>)')


def highlighted(html: str) -> str:
    """Only spans are added, so a site's own styles and scripts still find their code."""
    # A long line scrolls, and a keyboard can scroll only what it can focus.
    return LISTING.sub(_listing, html).replace("<pre><code", '<pre tabindex="0"><code')


def _listing(found: re.Match[str]) -> str:
    opening, language, code = found.groups()
    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return found[0]
    formatter = HtmlFormatter(nowrap=True, classprefix="tok-")
    return opening + highlight(unescape(code), lexer, formatter)
