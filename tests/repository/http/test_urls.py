import random
from urllib.parse import unquote_to_bytes, urljoin

import pytest

from repository.errors import UsageError
from repository.http.urls import named_by_user, normalise, resolve, site


@pytest.mark.parametrize(
    ("url", "normal"),
    [
        ("HTTP://Example.COM:80", "http://example.com/"),
        ("https://example.com:443/a/./b/../c#part", "https://example.com/a/c"),
        ("http://example.com/%7euser/%2e%2e/x", "http://example.com/x"),
        ("http://example.com/a%2fb?q=%26&r=a b", "http://example.com/a%2Fb?q=%26&r=a%20b"),
        ("http://bücher.example/café", "http://xn--bcher-kva.example/caf%C3%A9"),
        ("http://name:secret@example.com:8080/", "http://example.com:8080/"),
        ("http://example.com/100%", "http://example.com/100%25"),
        ("http://[::1]:81/", "http://[::1]:81/"),
    ],
)
def test_spellings_of_one_url_become_one(url, normal):
    assert normalise(url) == normal


@pytest.mark.parametrize(
    "rest", ["/A/b", "/a//b", "/a/", "/a", "/?b=2&a=1", "/?a", "/?a=", "/a;v=1", "/caf%E9", "/?a+b"]
)
def test_what_a_server_may_tell_apart_is_kept(rest):
    assert normalise(f"http://example.com{rest}") == f"http://example.com{rest}"


@pytest.mark.parametrize(
    "href",
    [
        "mailto:a@example.com",
        "javascript:go()",
        "file:///etc/hosts",
        "ftp://example.com/",
        "http://[bad",
        "http://example.com:port/",
        "http://example.com:99999/",
        "http://exa mple.com/",
        "https://",
        "x" * 5000,
    ],
)
def test_a_link_that_is_no_web_address_leads_nowhere(href):
    assert resolve("http://example.com/", href) is None


def test_links_resolve_as_the_standard_library_resolves_them():
    chance = random.Random(1)
    for _ in range(2000):
        base = "http://example.com/" + chance.choice(["", "a", "a/", "a/b?x=/y/", "a/b/c.html"])
        segments = chance.choices(["..", ".", "d", "e.html"], k=chance.randrange(4))
        href = chance.choice(["", "/"]) + "/".join(segments) + chance.choice(["", "?q=1", "#f", "?q=a:b"])
        assert resolve(base, href) == normalise(urljoin(base, href)), (base, href)
    assert resolve("http://example.com/a//b/", "c//d") == "http://example.com/a//b/c//d"


def test_normalising_settles_at_once_and_keeps_the_bytes():
    chance = random.Random(2)
    for _ in range(2000):
        path = "/" + "".join(chance.choices(["a", "/", "%41", "%2f", "%e9", "é", " ", "|", "~", "=", "%25"], k=8)) + "z"
        normal = normalise("http://example.com" + path)
        assert normalise(normal) == normal
        assert unquote_to_bytes(normal) == unquote_to_bytes("http://example.com" + path)


def test_a_site_ignores_the_scheme_and_www():
    assert site("http://www.example.com/a") == site("https://example.com/") != site("https://docs.example.com/")


def test_a_typed_url_gives_up_its_login_and_never_shows_it():
    assert named_by_user("example.com/docs") == ("https://example.com/docs", None)
    assert named_by_user("localhost:8000") == ("http://localhost:8000/", None)
    assert named_by_user("http://ann:p%40ss@example.com") == ("http://example.com/", ("ann", "p@ss"))
    with pytest.raises(UsageError, match=r"URL: ftp://example.com/$"):
        named_by_user("ftp://ann:secret@example.com/")
