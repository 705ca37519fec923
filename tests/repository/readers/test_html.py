"""A page's content, title, encoding and links."""

import pytest

from repository.errors import UnreadableError
from repository.readers.formats import read_file, read_page
from repository.readers.page import Link
from repository.readers.preview import as_markdown
from repository.readers.web.markup import MAX_ELEMENTS, read_markup
from tests.repository.readers.samples import marked

LINKS = '<a href="/">Home</a> | <a href="/billing">Billing</a> | <a href="/help">Help</a>'
ITEMS = '<li><a href="/">Home</a><li><a href="/billing">Billing</a>'
CONTENT = '<h1>Ferns</h1><p>Ferns like <a href="/shade">shade</a> and damp soil.</p>'


def page(markup, charset=None):
    data = markup.encode() if isinstance(markup, str) else markup
    return read_page(data, "http://example.org/a.html", "text/html", charset)


def body(document):
    return document.text.removesuffix("".join(marked(document, "boilerplate"))).strip()


@pytest.mark.parametrize(
    "layout",
    [
        f"<div>{LINKS}</div><main>{{}}</main><p>Call us about billing</p>",
        f"<nav>{LINKS}</nav>{{}}<footer>Billing questions go to the office, which is open on weekdays.</footer>",
        f"<header>Acme {LINKS}</header><article>{{}}</article><aside>Billing tips</aside>",
        f'<div class="has-sidebar"><div id="mainMenu">Go: {LINKS}</div>{{}}</div><div class="site-footer">Acme</div>',
        f"<ul>{ITEMS}</ul>{{}}<p>© 2020 Acme billing</p>",
        f"<div><div><h3>Go</h3><ul>{ITEMS}</ul></div><div>{{}}</div></div>",
        f"<table><tr><td>{LINKS}</td><td>{{}}</td></tr></table>",
        f"{LINKS}<hr>{{}}<hr>{LINKS}",
        f"<main><div class='breadcrumbs'>{LINKS}</div>{{}}<script>billing()</script></main>",
        "<div class='cookie-bar'>Billing cookies</div>{}",
        "<article>{}<div class='authorBio'>Ann is in billing</div></article>",
        "<div><div class='a1'>{}</div><div class='b2'>Billing tips</div></div>",
    ],
)
def test_menus_and_footers_are_searchable_boilerplate_and_not_previewed(layout):
    document = page(layout.format(CONTENT)).document
    assert body(document) == "Ferns\nFerns like shade and damp soil."
    assert marked(document, "heading") == ["Ferns"]
    assert "illing" in marked(document, "boilerplate")[0]
    assert "illing" not in document.html


@pytest.mark.parametrize(
    "markup",
    [
        f"{CONTENT}<div id='cookies'><h2>Cookies</h2><p>kept</p></div>",
        f"{CONTENT}<ul><li><a href=a>kept</a></ul><p>More prose follows.</p>",
        "<h1>Bookmarks</h1><ul><li><a href=a>kept</a><li><a href=b>too</a></ul>",
        "<ul><li><a href=a>kept</a><li><a href=b>too</a></ul>",
        "<a href=a>kept</a> opens this sentence.",
        "<div class='with-sidebar'><p>kept, as it is nearly all that there is</p></div><p>End</p>",
        f"<nav>{LINKS}{CONTENT}<p>kept</p>",
        f"<noscript>{CONTENT * 20}<p>kept</p></noscript>",
        f"{CONTENT}<div class='sidebar'><p>kept</p></div><div class='card-header'>too</div>",
        f"<main>Wait</main>{CONTENT * 5}<p>kept</p>",
        f"<form>{CONTENT}<p>kept</p></form>",
        f"<header role=banner>{LINKS}<main>{CONTENT}<p>kept</p></main></header><p>Our office is closed.</p>",
        f"<footer><main>{CONTENT}<p>kept</p></main></footer>",
        f"<main>{CONTENT * 20}</main><div><main><p>kept</p></main></div>",
        f"<main hidden>{CONTENT}</main><main><p>kept</p></main>",
        "<h1>Forum</h1>"
        + "<div class=comment><p>Every post in this thread is kept, as there is no article.</div>" * 20,
        f"<div><div class=listing><pre>{'x = 1; ' * 99}</pre></div><div class=paragraph><p>kept</p></div></div>",
    ],
)
def test_content_that_looks_like_boilerplate_is_kept(markup):
    assert "kept" in body(page(markup).document)


def test_blocks_end_lines_and_inline_elements_do_not():
    markup = '<h2>A<a href="#a">¶</a></h2>b<b>c</b>\n  d<div>e</div>f<br>g<table><td>h<td>i</table><pre>j\n k</pre>'
    assert page(markup).document.text.split("\n") == ["A", "bc d", *"efghijk"]


@pytest.mark.parametrize("outer", ["div", "b", "a", "x-card", "form", "pre", "ul", "ol", "object", "h2", "blockquote"])
def test_a_block_has_its_own_lines_inside_any_element(outer):
    for block in "p", "li", "ul", "ol", "center", "fieldset", "pre", "summary", "dd":
        markup = f"<{outer}>a<{block}>b<br>c</{block}>d</{outer}>"
        assert read_markup(markup).text == page(f"<nav>{markup}</nav>").document.text.strip() == "a\nb\nc\nd"


@pytest.mark.parametrize(
    ("head", "heading", "title"),
    [
        ("<title>os — Interfaces — Docs 3</title>", "os — Interfaces", "os — Interfaces"),
        ("<title>Acme | Ferns</title>", "Ferns", "Ferns"),
        ('<title>Ferns - Acme</title><meta property="og:site_name" content="Acme">', "Acme", "Ferns"),
        ("<title>ferns.py — Acme 3</title>", "Acme 3</h1><h1>Source of ferns.py", "ferns.py"),
        ("<title>Acme | Ferns</title>", "Ferns</h1><h2>About Acme", "Ferns"),
        ("<title>Ferns - a guide</title>", "Welcome", "Ferns - a guide"),
        ("", "Ferns", "Ferns"),
        ("", "", "a"),
    ],
)
def test_the_title_is_the_pages_own(head, heading, title):
    assert page(f"{head}<h1>{heading}</h1><p>text").document.title == title


@pytest.mark.parametrize("header", [None, "utf-9", "utf-8"])
def test_a_charset_in_the_page_is_used_when_the_header_fails(header):
    assert page('<meta charset="windows-1251"><p>Бюджет'.encode("cp1251"), header).document.text == "Бюджет"


def test_latin_1_is_read_as_browsers_read_it():
    assert page("<p>“café”".encode("cp1252"), "ISO-8859-1").document.text == "“café”"


def test_links_come_from_the_whole_page_even_one_with_no_text():
    found = page(
        '<base href="/v2/"><link rel="Canonical" href="c"><meta name="ROBOTS" content="NoIndex,nofollow">'
        '<meta http-equiv="Refresh" content="0; URL=next"><nav><a href="a"></a><a rel="ugc nofollow" href="b"></a>'
    )
    assert (found.document, found.reason) == (None, "no text")
    assert found.links == (Link("a"), Link("b", nofollow=True), Link("next"))
    assert (found.base, found.canonical, found.robots) == ("/v2/", "c", {"noindex", "nofollow"})


@pytest.mark.parametrize(
    ("doctype", "inside", "text"),
    [
        ("", '<p>One</p><button/><textarea id="a"/><nav /><p>two<br/>three</p>', "One\ntwo\nthree"),
        ("", "<pre><![CDATA[a <b> &amp;\nc]]></pre><script><![CDATA[ '</script>' ]]></script>", "a <b> &amp;\nc"),
        ('<!DOCTYPE html [<!ENTITY firm "Fern &amp; Co">]>', "<p>&firm;&nbsp;caf&eacute;</p>", "Fern & Co café"),
        ("", "<p>Not & well<i/> formed", "Not & well formed"),
    ],
)
def test_xhtml_is_read_as_xml(read, doctype, inside, text):
    (document,) = read("a.xhtml", f"{doctype}<html><head><title/></head><body>{inside}</body></html>")
    assert body(document) == text


def test_xhtml_may_have_a_prefix():
    markup = '<h:html xmlns:h="http://www.w3.org/1999/xhtml"><h:body><h:p>One</h:p><h:p>two</h:p></h:body></h:html>'
    assert page(markup).document.text == "One\ntwo"


def test_a_ruby_reading_does_not_split_its_word():
    document = page("<p><ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp>字<rt>じ</rt></ruby>です").document
    assert body(document) == "漢字です"
    assert "かん" in document.text


def test_meta_tags_become_fields():
    tags = [("author", "Desk"), ("citation_author", "Ito, K."), ("citation_author", "Roy, A."), ("Keywords", "a, b")]
    tags += [("citation_doi", "10.1/x"), ("citation_date", "2019/03/02")]
    document = page("".join(f'<meta name="{name}" content="{value}">' for name, value in tags) + "<p>x").document
    assert document.fields == {"author": ("Ito, K.", "Roy, A."), "keywords": ("a", "b"), "doi": ("10.1/x",)}
    assert document.date == "2019-03-02"


def test_too_many_elements_are_refused():
    with pytest.raises(UnreadableError, match="size limit"):
        page("<p>" * (MAX_ELEMENTS + 1))


@pytest.mark.parametrize("opening", ["<div>", "<font>", "<ul><li>", "<table><td>", "<pre>"])
def test_a_page_of_any_depth_is_read(opening):
    assert page(opening * 20_000 + "<p>one<br>two<p>three").document.text == "one\ntwo\nthree"


def test_a_preview_does_not_spell_out_huge_spans():
    assert len(as_markdown(page("<table>" + "<tr><td colspan=1000>x" * 50).document)) < 1000
    assert as_markdown(page("<table><tr>" + "<td colspan=19>x" * 50).document) is None


def test_a_page_that_only_redirects_is_no_document_but_leads_on():
    found = page('<meta http-equiv="Refresh" content="0; url=b.html#x"><p>The node is at <a href="b.html#x">B</a>.')
    assert (found.document, found.reason, found.links[-1]) == (None, "only redirects to b.html#x", Link("b.html#x"))


@pytest.mark.parametrize(("refresh", "words"), [("0; url=b.html", 200), ("300", 2), ("600; url=b.html", 2)])
def test_a_page_that_is_meant_to_be_read_may_refresh(refresh, words):
    assert page(f'<meta http-equiv="refresh" content="{refresh}"><p>{"fern " * words}').document


def test_a_refresh_for_browsers_without_scripts_is_no_redirect():
    assert page('<noscript><meta http-equiv="refresh" content="0; url=b.html"></noscript><p>fern').document


def test_a_file_that_only_redirects_is_counted_as_a_redirect(tmp_path):
    (path := tmp_path / "old.html").write_text('<meta http-equiv="refresh" content="0; url=new.html"><p>Moved.')
    assert [(each.kind, each.reason) for each in read_file(path)] == [("redirect", "only redirects to new.html")]
