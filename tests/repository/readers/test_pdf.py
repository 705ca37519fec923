"""A PDF's text, zones, title, date, forms and attachments."""

import pytest

from repository.errors import UnreadableError
from repository.readers.pdf.pdf_text import is_garbled, mend
from tests.repository.readers.samples import marked, pdf, stream

PROSE = [(10, "Ferns are among the oldest of the plants that grow on land.")] * 3
PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"


def test_pages_are_parted_and_broken_words_joined(read):
    first = [(20, "City accounts"), (10, "The council passed the bud-"), (10, "get on Monday.")]
    (document,) = read("2301.PDF", pdf(first, [], [(10, "Last page")]))
    assert document.title == "City accounts"
    assert document.text.split("\f") == ["City accounts\nThe council passed the budget on Monday.", "", "Last page"]


@pytest.mark.parametrize(
    ("page", "mended"),
    [
        ("a well\ufffeknown and well-known ex\ufffeample", "a well-known and well-known example"),
        ("data\ufffebase: data, base, database", "database: data, base, database"),
        ("Fun\rtional S\rheme", "Functional Scheme"),
        ("anti\ufffeCorn SHA\ufffe256", "anti-Corn SHA-256"),
        ("Uni\x0ced e\x0bort \x1dow\r\nx \x0b y", "Unified effort flow\nx   y"),
    ],
)
def test_hyphens_and_ligatures_are_mended(page, mended):
    assert mend([page]) == [mended]


def test_an_accent_goes_on_the_letter_under_it_and_no_other(read):
    (document,) = read("a.pdf", pdf("BT /F 12 Tf 50 700 Td [(G) -111 (¨) 444 (odel, it´s `so`)] TJ ET"))
    assert document.text == "Gödel, it´s `so`"


def test_a_lost_page_costs_only_itself(read):
    document, skipped = read("a.pdf", pdf([(10, "One")], None, [(10, "Three")]))
    assert document.text == "One\f\fThree"
    assert "page 2" in skipped.reason


def test_a_scanned_page_waits_for_ocr_and_a_blank_one_does_not(read):
    document, skipped = read("a.pdf", pdf(PROSE, [], PICTURE))
    assert (skipped.kind, skipped.reason) == ("scan", "needs OCR: no text layer on page 3")
    assert document.text.startswith("Ferns")
    assert [found.kind for found in read("b.pdf", pdf(PICTURE))] == ["scan"]


def test_a_garbled_layer_is_reported_and_not_indexed(read):
    (skipped,) = read("a.pdf", pdf([(10, "Ì Ö ×ÙÐØ× Ó ÓÙÖ ÜÔ Ö Ñ ÒØ× × ÓÛ Ø Ø")] * 4))
    assert (skipped.kind, skipped.reason) == ("scan", "needs OCR: a garbled text layer on page 1")


@pytest.mark.parametrize(
    "text",
    [
        "12.5 ± 0.3 \x00 7.25 £40 " * 9,
        "東京は日本の首都である。" * 9,
        "Þórður á þrjú börn í Reykjavík " * 9,
        "AB12X9 QZ77K1 " * 9,
        "so that \x01x \x02 y\x03 holds for every \x0b " * 9,
    ],
)
def test_tables_formulas_and_other_languages_are_not_garbled(text):
    assert not is_garbled(text)


def test_a_locked_pdf_says_so(read):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<33><33>]"
    with pytest.raises(UnreadableError, match="encrypted"):
        read("locked.pdf", pdf([(10, "x")], trailer=lock))


def test_a_papers_heads_authors_notices_and_references_are_boilerplate(read):
    def page(number, *lines):
        return [(8, f"Fern Letters {number}"), *((10, line) for line in lines)]

    front = [(20, "Shade and Spores"), (10, "Ann Ito"), (10, "Hill University"), (10, "Abstract"), *PROSE]
    listed = "References", "[1] B. Roy. Fronds. 1999.", "[2] C. Wu. Spores. 2004.", "Appendix", "More tables"
    pages = [*front, (8, "© 2011 Fern Society")], page(2, "1 Soil", "Damp"), page(3, "Dry", "Wet"), page(4, *listed)
    (document,) = read("a.pdf", pdf(*pages))
    boilerplate = "\n".join(marked(document, "boilerplate"))
    assert all(line in boilerplate for line in ("Ann Ito", "Hill Univ", "© 2011", "Letters 2", "Letters 4", "C. Wu"))
    assert not any(line in boilerplate for line in ("Shade", "oldest", "Damp", "Wet", "More tables"))
    assert marked(document, "heading") == ["Shade and Spores", "1 Soil"]


@pytest.mark.parametrize(
    ("stated", "title"),
    [
        ("Proceedings Template - WORD", "Shade and the Spores of Ferns"),
        ("plots/growth.eps", "Shade and the Spores of Ferns"),
        ("Last year's talk on mosses", "Shade and the Spores of Ferns"),
        ("Shade and the spores of ferns", "Shade and the spores of ferns"),
    ],
)
def test_a_stated_title_counts_only_if_the_page_bears_it_out(read, stated, title):
    lines = [(24, "Journal of Botany"), (18, "Shade and the"), (18, "Spores of Ferns*"), (20, "Abstract"), *PROSE]
    assert read("a.pdf", pdf(lines, info=f"/Title({stated})"))[0].title == title


@pytest.mark.parametrize(
    ("line", "date"),
    [
        ("4 November 1998", "1998-11-04"),
        ("Bonn, 4. März 1998", "1998-03-04"),
        ("4 de mayo de 1998", "1998-05-04"),
        ("Date: 24/11/1998", "1998-11-24"),
        ("Bonn, den 04.11.1998", "1998-11-04"),
        ("1998-11-04", "1998-11-04"),
        ("FERN'03, June 9-12, 2003, Oslo, Norway.", "2003-06-09"),
        ("Copyright 2001 Fern Society", "2001-01-01"),
        ("Copyright 2020 Fern Society", "2020-05-06"),
        ("as they had been ever since the flood of May 1950 in the valley", "2020-05-06"),
    ],
)
def test_the_date_is_the_one_that_is_printed(read, line, date):
    assert read("a.pdf", pdf([*PROSE, (10, line)], info="/CreationDate(D:20200506)"))[0].date == date


def test_metadata_becomes_fields(read):
    info = "/Author(Ann Ito and Bo Roy)/Keywords(fern; shade)"
    (document,) = read("a.pdf", pdf([*PROSE, (8, "doi:10.1000/fern.7.")], info=info))
    assert document.fields == {
        "author": ("Ann Ito", "Bo Roy"),
        "keywords": ("fern", "shade"),
        "doi": ("10.1000/fern.7",),
    }


def test_form_values_comments_and_attachments_are_read(read):
    extra = [
        "<</Subtype/Widget/Parent 101 0 R/Rect[0 0 9 9]>>",
        "<</FT/Tx/T(boat)/V(Puffin)/Kids[100 0 R]>>",
        "<</Subtype/Text/Contents(Check the mast)/Rect[0 0 9 9]>>",
        "<</Type/Filespec/F(log.txt)/EF<</F 104 0 R>>>>",
        stream("Fair winds"),
    ]
    catalog = "/AcroForm<</Fields[101 0 R]>>/Names<</EmbeddedFiles<</Names[(log.txt) 103 0 R]>>>>"
    form, log = read("a.pdf", pdf([(10, "Boat:")], catalog=catalog, on_page="/Annots[100 0 R 102 0 R]", extra=extra))
    assert form.text == "Boat:\nPuffin\nCheck the mast"
    assert (log.text, log.parent, log.id) == ("Fair winds", form.id, f"{form.id}/log.txt")
