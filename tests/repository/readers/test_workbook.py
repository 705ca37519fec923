"""Workbooks of records, and of anything else."""

import struct

from tests.repository.readers.samples import archive, compound_file, relations


def xlsx(sheets, parts=(), ending=""):
    def cell(value):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if isinstance(value, str) else f"<c><v>{value}</v></c>"

    listed = "".join(f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in enumerate(sheets))
    package = {
        "_rels/.rels": relations(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook xmlns:r="r"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relations(*(("worksheet", f"worksheets/{n}.xml") for n in range(len(sheets)))),
    }
    for n, rows in enumerate(sheets.values()):
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        package[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{data}</sheetData>{ending}</worksheet>"
    return archive(package | dict(parts))


BUDGET = [["Item", "Notes", "Cost"], ["Rent", "due May", 900], ["Heat", "", 0.1 + 0.2]]
LETTERS = [["Letters of 2020"], ["id", "title", "text"], [7, "Ferns", "They like shade."], [8, "Moss", "It is damp."]]


def test_sheets_are_pages_with_their_names(read):
    (document,) = read("a.xlsx", xlsx({"Budget": BUDGET, "Empty": [], "Plans": [["New roof"]]}))
    pages = ["Budget\nItem\tNotes\tCost\nRent\tdue May\t900\nHeat\t0.3", "", "Plans\nNew roof"]
    assert (document.text.split("\f"), document.fields["sheets"]) == (pages, ("Budget", "Empty", "Plans"))


def test_a_sheet_of_records_reads_as_its_csv_does(read):
    def essentials(documents):
        return [(document.id, document.title, document.text, document.type) for document in documents]

    csv = "\n".join(",".join(map(str, row)) for row in LETTERS)
    assert essentials(read("a.xlsx", xlsx({"Letters": LETTERS}))) == essentials(read("a.csv", csv))


def test_records_of_two_sheets_keep_apart_and_other_sheets_are_not_lost(read):
    *records, rest = read("a.xlsx", xlsx({"In": LETTERS, "Budget": BUDGET, "Out": LETTERS}))
    assert [record.id for record in records] == ["In!7", "In!8", "Out!7", "Out!8"]
    assert rest.text.startswith("\fBudget\nItem")


def test_a_text_column_makes_records_of_any_sheet(read):
    assert [record.text for record in read("a.xlsx", xlsx({"Budget": BUDGET}), "item")] == ["Rent", "Heat"]


def test_comments_text_boxes_and_headers_are_read(read):
    parts = {
        "xl/worksheets/_rels/0.xml.rels": relations(("comments", "../c.xml"), ("drawing", "../d.xml")),
        "xl/c.xml": "<comments><comment><text><r><t>Too dear</t></r></text></comment></comments>",
        "xl/d.xml": "<d><sp><p><t>Draft</t></p></sp></d>",
    }
    header = '<headerFooter><oddHeader>&amp;C&amp;"Arial,Bold"Fern Society &amp;P</oddHeader></headerFooter>'
    (document,) = read("a.xlsx", xlsx({"Plans": [["Roof"]]}, parts, header))
    assert document.text == "Plans\nRoof\nToo dear\nDraft\nFern Society"


def test_ods(read):
    cells = '<table:table-cell office:value-type="date" office:date-value="2020-05-06"/>'
    cells += '<table:table-cell office:value-type="string"><office:annotation><text:p>Why?</text:p>'
    cells += "</office:annotation><text:p>Roof</text:p></table:table-cell>"
    sheet = f'<table:table table:name="Plans"><table:table-row>{cells}</table:table-row></table:table>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x"><office:body>'
        f"<office:spreadsheet>{sheet}</office:spreadsheet></office:body></office:document-content>",
    }
    assert read("a.ods", archive(parts))[0].text == "Plans\n2020-05-06\tRoof\nWhy?"


def test_xls(read):
    def record(kind, content=b""):
        return struct.pack("<HH", kind, len(content)) + content

    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def listing(offset):
        return start(5) + record(0x85, struct.pack("<I2xBx", offset, 5) + b"Plans") + record(0xA)

    cells = record(0x204, struct.pack("<6xHx", 4) + b"Roof") + record(0x203, struct.pack("<3Hd", 0, 1, 0, 2.5))
    book = listing(len(listing(0))) + start(0x10) + cells + record(0xA)
    assert read("a.xls", compound_file({"Workbook": book}))[0].text == "Plans\nRoof\t2.5"


def test_an_export_of_web_of_science_needs_no_abstracts(read):
    rows = [["Authors", "Article Title", "Source Title", "Publication Year"], ["Ito, A; Roy, B", "Moss", "Walls", 2003]]
    (found,) = read("savedrecs.xlsx", xlsx({"savedrecs": rows}))
    assert (found.type, found.title, found.date) == ("reference", "Moss", "2003-01-01")


def test_a_workbook_of_passwords_is_left_out(read):
    logins = [["My accounts"], ["Site", "User", "Password"], ["bank", "ann", "p4ss"]]
    assert [found.kind for found in read("a.xlsx", xlsx({"Budget": BUDGET, "Logins": logins}))] == ["secret"]
    assert "bank" in read("a.xlsx", xlsx({"To fill in": [*logins[:2], ["bank", "ann"]]}))[0].text


def test_the_records_of_a_workbook_in_an_archive_have_its_id_before_theirs(read, tmp_path):
    found = read("a.zip", archive({"b.xlsx": xlsx({"In": LETTERS, "Out": LETTERS})}))
    assert found[0].id == f"{tmp_path}/a.zip/b.xlsx#In!7"


def test_a_column_of_keys_is_not_kept(read):
    (document,) = read("a.xlsx", xlsx({"Shops": [["Shop", "API key"], ["Ferns", "a8f3k2"]]}))
    assert (document.text, "a8f3k2" in document.html) == ("Shops\nShop\nFerns", False)
