import base64
import hashlib

import pytest

from paramlens_site.content_policy import with_policy
from paramlens_site.errors import SiteError
from paramlens_site.folder.site import read_site


def directives(html, trusted=()):
    policy = with_policy(html, trusted).partition('Policy" content="')[2].partition('"')[0]
    return {name: sources for name, *sources in map(str.split, policy.split(";"))}


def test_an_authors_own_scripts_are_allowed_as_a_browser_reads_them():
    found = directives(
        "<HEAD><SCRIPT type=module>a\r\nb</SCRIPT>"
        "<script defer src='https://stats.example/count.js'></script><script src=own.js></script>",
        ["https://api.example"],
    )
    digest = base64.b64encode(hashlib.sha256(b"a\nb").digest()).decode()
    assert {f"'sha256-{digest}'", "https://stats.example", "'self'"} <= set(found["script-src"])
    assert {"https://stats.example", "https://api.example"} <= set(found["connect-src"])


def test_the_policy_follows_the_charset_and_yields_to_a_pages_own():
    page = with_policy('<head>\n<meta charset="utf-8"><title>A</title>')
    assert page.index("charset") < page.index("Content-Security") < page.index("<title>")
    assert with_policy(page, ["https://other.example"]) == page


@pytest.mark.parametrize("hosts", ['"a.example"', '["a.example; script-src *"]', "[1]"])
def test_trusted_hosts_are_checked(tmp_path, hosts):
    (tmp_path / "paramlens.toml").write_text(f'title = "A"\ntrusted_hosts = {hosts}')
    with pytest.raises(SiteError, match=r"toml:2: List hosts"):
        read_site(tmp_path)
