"""PDF, DOCX, ODT and EPUB."""

import io
import random
import zipfile
from contextlib import suppress

import pytest

from repository.errors import UnreadableError
from repository.readers.raw import MAX_BYTES

METADATA = '<m xmlns:dc="dc"><dc:title>Stated</dc:title><dc:date>2021-03-14T10:00:00</dc:date>{}</m>'


def pdf(*pages, trailer=""):
    """Each page is a list of (size, line). PDFium rebuilds the missing table of offsets."""
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for lines in pages:
        drawn = "BT 50 700 Td " + " ".join(f"/F {size} Tf ({line}) Tj 0 -20 Td" for size, line in lines) + " ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def archive(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return data.getvalue()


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


def test_pdf_has_pages_joined_words_and_its_largest_print_for_a_title(read):
    first = [(20, "City accounts"), (10, "The council passed the bud-"), (10, "get on Monday.")]
    (document,) = read("2301.PDF", pdf(first, [], [(10, "Last page")]))
    assert document.title == "City accounts"
    assert document.text.split("\f") == ["City accounts\nThe council passed the budget on Monday.", "", "Last page"]


def test_a_scan_and_a_locked_pdf_say_so(read):
    with pytest.raises(UnreadableError, match="scan"):
        read("scan.pdf", pdf([], []))
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<33><33>]"
    with pytest.raises(UnreadableError, match="encrypted"):
        read("locked.pdf", pdf([(10, "x")], trailer=lock))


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
            (document,) = read(name, bytes(data))
            survivors += bool((document.title + document.text).encode())
    assert survivors
