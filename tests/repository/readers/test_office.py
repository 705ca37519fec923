"""Word, PowerPoint, OpenDocument, RTF and EPUB files."""

import random
import struct
from contextlib import suppress

import pytest

from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.raw import MAX_BYTES
from repository.readers.web.markup import MAX_ELEMENTS
from tests.repository.readers.samples import archive, compound_file, marked, pdf, relations

METADATA = '<m xmlns:dc="dc"><dc:title>Stated</dc:title><dc:date>2021-03-14T10:00:00</dc:date>{}</m>'
DOCX = {
    "word/document.xml": """<w:document xmlns:w="w"><w:body>
        <w:p><w:pPr><w:pStyle w:val="Ttulo1"/></w:pPr><w:r><w:t>Ferns</w:t></w:r></w:p>
        <w:p><w:r><w:t>Sha</w:t></w:r><w:del><w:r><w:t>gone</w:t></w:r></w:del><w:r><w:t>de &lt;b&gt;</w:t></w:r></w:p>
        <w:tbl><w:tr><w:tc><w:p><w:r><w:t>cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl></w:body></w:document>""",
    "word/styles.xml": '<s xmlns:w="w"><w:style w:styleId="Ttulo1"><w:name w:val="heading 1"/></w:style></s>',
    "word/footnotes.xml": "<notes><p><t>A note</t></p></notes>",
}
ODT = {
    "content.xml": '<c xmlns:t="t"><t:h t:outline-level="2">Ferns</t:h><t:p>Like<t:note><t:note-citation>1'
    "</t:note-citation><t:p>A note</t:p></t:note><t:s/><t:span>sha</t:span>de</t:p></c>",
    "meta.xml": METADATA.format(""),
}
EPUB = {
    "META-INF/container.xml": '<container><rootfile full-path="book/package.opf"/></container>',
    "book/package.opf": METADATA.format(
        '<item id="a" href="a%201.xhtml" media-type="application/xhtml+xml"/>'
        '<item id="b" href="../b.xhtml" media-type="application/xhtml+xml"/><itemref idref="b"/><itemref idref="a"/>'
    ),
    "book/a 1.xhtml": "<p>Second</p>",
    "b.xhtml": '<?xml version="1.0"?><html><head><title/></head><body><p>First</p></body></html>',
}


def test_docx(read):
    (document,) = read("a.docx", archive(DOCX))
    assert (document.title, document.text) == ("Ferns", "Ferns\nShade <b>\ncell\nA note")
    assert document.html.startswith("<h1>Ferns</h1><p>Shade &lt;b&gt;</p><table>")


def test_odt(read):
    (document,) = read("a.odt", archive(ODT))
    assert (document.title, document.date, document.text) == ("Stated", "2021-03-14", "Ferns\nLike shade\nA note")


def test_epub_follows_the_reading_order(read):
    (document,) = read("a.epub", archive(EPUB))
    assert (document.title, document.text) == ("Stated", "First\nSecond")


def test_encrypted_and_oversized_archives_say_so(read):
    with pytest.raises(UnreadableError, match="encrypted"):
        read("a.odt", archive({**ODT, "META-INF/manifest.xml": "<m><encryption-data/></m>"}))
    with pytest.raises(UnreadableError, match="encrypted"):
        read("a.epub", archive({**EPUB, "META-INF/encryption.xml": '<e><CipherReference URI="b.xhtml"/></e>'}))
    with pytest.raises(UnreadableError, match="once unpacked"):
        read("a.docx", archive({"word/document.xml": bytes(MAX_BYTES + 1)}))
    with pytest.raises(UnreadableError, match="elements"):
        read("a.docx", archive({"word/document.xml": "<p/>" * (MAX_ELEMENTS + 1)}))
    with pytest.raises(UnreadableError, match="encrypted"):
        read("a.pptx", compound_file({"EncryptedPackage": b"x"}))


@pytest.mark.parametrize("name", ["a.docx", "a.odt", "a.epub", "a.pdf"])
def test_damage_gives_a_document_or_a_reason(read, name):
    packed = {"a.docx": DOCX, "a.odt": ODT, "a.epub": EPUB}
    whole = archive(packed[name]) if name in packed else pdf([(10, "Some text")])
    chance, survivors = random.Random(0), 0
    for _ in range(150):
        data = bytearray(whole)
        for _ in range(2):
            data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(UnreadableError):
            found = [each for each in read(name, bytes(data)) if isinstance(each, Document)]
            survivors += sum(bool((document.title + document.text).encode()) for document in found)
    assert survivors


def test_docx_has_the_text_outside_its_body(read):
    ruby = "<ruby><rt><t>かん</t></rt><rubyBase><t>漢</t></rubyBase></ruby><t>字</t>"
    related = ("header", "h.xml"), ("comments", "/text/c.xml"), ("chart", "../c.xml"), ("aFChunk", "more.htm")
    parts = {
        "_rels/.rels": relations(("officeDocument", "./text/main.xml")),
        "text/main.xml": f"<d><p>{ruby}</p><p><oMath><num><t>mass</t></num><den><t>size</t></den></oMath></p></d>",
        "text/_rels/main.xml.rels": relations(*related),
        "text/h.xml": "<hdr><p><t>Fern Society</t></p></hdr>",
        "text/c.xml": "<comments><comment><p><t>Too long</t></p></comment></comments>",
        "c.xml": "<c><strCache><pt><v>Spring</v></pt></strCache><numCache><pt><v>7</v></pt></numCache></c>",
        "text/more.htm": "<p>Pasted in</p>",
        "docProps/core.xml": "<m><title>Document1</title><creator>Ann Ito</creator><keywords>a, b</keywords></m>",
    }
    (document,) = read("a.docx", archive(parts))
    assert document.text.split("\n") == ["漢字", "mass size", "かん", "Too long", "Spring", "Pasted in", "Fern Society"]
    assert marked(document, "boilerplate") == ["かん", "Fern Society"]
    assert (document.title, document.fields) == ("a", {"author": ("Ann Ito",), "keywords": ("a", "b")})


def test_pptx_has_a_page_for_each_slide_in_the_order_shown(read):
    def box(role, text):
        return f'<sp><nvSpPr><nvPr><ph type="{role}"/></nvPr></nvSpPr><p><t>{text}</t></p></sp>'

    parts = {
        "ppt/presentation.xml": '<p xmlns:r="r"><sldId id="9" r:id="r1"/><sldId r:id="r2"/><sldId r:id="r0"/></p>',
        "ppt/_rels/presentation.xml.rels": relations(("slide", "1.xml"), ("slide", "2.xml"), ("slide", "3.xml")),
        "ppt/1.xml": f"<s>{box('body', 'Spores')}{box('ftr', 'Fern Society')}</s>",
        "ppt/2.xml": f"<s>{box('ctrTitle', 'Ferns')}</s>",
        "ppt/3.xml": "<s/>",
        "ppt/_rels/1.xml.rels": relations(("notesSlide", "n.xml"), ("slideLayout", "l.xml")),
        "ppt/n.xml": f"<n>{box('body', 'Speak slowly')}</n>",
        "ppt/l.xml": f"<l>{box('title', 'Click to edit')}</l>",
    }
    (document,) = read("a.pptx", archive(parts))
    assert (document.title, document.text) == ("Ferns", "Ferns\f\fSpores\nSpeak slowly\nFern Society")
    assert marked(document, "boilerplate") == ["Fern Society"]


def test_odp_has_slides_and_odt_keeps_frames_and_comments_out_of_its_sentences(read):
    slides = '<page><frame class="title"><p>Ferns</p></frame></page><page><notes><p>Slowly</p></notes></page>'
    (talk,) = read("a.odp", archive({"content.xml": f"<c><body><presentation>{slides}</presentation></body></c>"}))
    assert (talk.title, talk.type, talk.text) == ("Ferns", "odp", "Ferns\fSlowly")
    parts = {
        "content.xml": "<c><p><frame><title>Logo</title></frame>Fe<annotation><p>Why?</p></annotation>rns</p></c>",
        "styles.xml": "<s><master-page><footer><p>Fern Society</p></footer></master-page></s>",
    }
    assert read("a.odt", archive(parts))[0].text == "Ferns\nLogo\nWhy?\nFern Society"


def test_epub_chapters_are_xml(read):
    chapter = "<html><head><script/></head><body><p><![CDATA[a<b]]> <ruby>漢<rt>かん</rt></ruby>字</p></body></html>"
    assert read("a.epub", archive({**EPUB, "b.xhtml": chapter}))[0].text.startswith("a<b 漢字\n")


RTF = (
    rb"{\rtf1\ansi\ansicpg1252{\info{\title Caf\'e9 notes}{\author Ann Ito}{\creatim\yr2019\mo3\dy2}}"
    rb"{\header Fern Society\par}Cr\'e8me\par\trowd\cellx99\intbl One\cell\row\pard End{\*\annotation Why?}\par}"
)


def test_rtf(read):
    (document,) = read("a.rtf", RTF)
    assert (document.title, document.date, document.fields) == ("Café notes", "2019-03-02", {"author": ("Ann Ito",)})
    assert document.text == "Crème\nOne\nEnd\nWhy?\nFern Society"
    assert marked(document, "boilerplate") == ["Fern Society"]


def doc(text):
    """Word 97: the file information block, and a table of one piece of text."""
    main = bytearray(1024) + text.encode("utf-16-le")
    pieces = struct.pack("<BIIIHIH", 2, 16, 0, len(text), 0, 1024, 0)
    for offset, value in {0: 0xC1A5EC, 0x20: 14, 0x3E: 22, 0x4C: len(text), 0x98: 93, 0x1A6: len(pieces)}.items():
        struct.pack_into("<I", main, offset, value)
    return compound_file({"WordDocument": bytes(main), "0Table": pieces})


def ppt(*slides):
    def record(kind, content, version=0):
        return struct.pack("<HHI", version, kind, len(content)) + content

    texts = (record(3999, b"\1\0\0\0") + record(4000, text.encode("utf-16-le")) for text in slides)
    listed = b"".join(record(1011, bytes(20)) + text for text in texts)
    return compound_file({"PowerPoint Document": record(1000, record(4080, listed, 15), 15)})


@pytest.mark.parametrize(
    ("name", "data", "type", "text"),
    [
        ("a.doc", doc("Ferns like shade.\rAnd damp.\r"), "doc", "Ferns like shade.\nAnd damp."),
        ("a.ppt", ppt("Ferns", "Spores"), "ppt", "Ferns\fSpores"),
        ("a.docx", doc("Renamed.\r"), "doc", "Renamed."),
        ("no suffix", archive(DOCX), "docx", "Ferns"),
        ("a.doc", RTF, "rtf", "Crème"),
        ("a.xls", b"<table><tr><td>Exported</table>", "html", "Exported"),
        ("readme.doc", b"Plain words\nin lines", "text", "Plain words"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_read_as_what_it_is(read, name, data, type, text):
    (document,) = read(name, data)
    assert document.type == type
    assert document.text.startswith(text)


def test_word_art_and_the_choice_in_a_form_are_read(read):
    choice = '<ddList><result val="1"/><listEntry val="Moss"/><listEntry val="Fern"/></ddList>'
    body = f'<document><p><shape><textpath string="DRAFT"/></shape></p><p>{choice}</p></document>'
    assert read("a.docx", archive({"word/document.xml": body}))[0].text == "DRAFT\nFern"
