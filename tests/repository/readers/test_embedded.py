"""Files that were inserted into office files as objects."""

import io
import struct
import zlib

import pytest

from repository.readers.office.embedded import read_embedded
from repository.readers.raw import RawDocument
from tests.repository.readers.samples import archive, compound_file, pdf, relations

MINUTES = pdf([(10, "Minutes")])


def docx(text, parts=()):
    return archive({"word/document.xml": f"<document><p><t>{text}</t></p></document>", **dict(parts)})


def packaged(name, content):
    """As the Packager of Windows wraps a file."""
    path = b"C:\\Temp\\" + name + b"\0"
    rest = b"\2\0label\0" + path + b"\0\0\3\0" + struct.pack("<I", len(path)) + path
    rest += struct.pack("<I", len(content)) + content
    return {"\x01Ole10Native": struct.pack("<I", len(rest)) + rest}


@pytest.mark.parametrize("own_text", ["See below", ""])
def test_objects_are_members(read, own_text):
    objects = {
        "word/embeddings/Plan.docx": docx("New roof"),
        "word/embeddings/oleObject1.bin": compound_file({"CONTENTS": MINUTES}),
        "word/embeddings/oleObject2.bin": compound_file(packaged(b"notes.txt", b"Buy moss")),
        "word/embeddings/oleObject3.bin": compound_file({"Equation Native": b"x"}),
        "word/embeddings/Chart.xlsx": "the numbers of a chart",
        "word/charts/_rels/chart1.xml.rels": relations(("package", "../embeddings/Chart.xlsx")),
    }
    found = read("a.docx", docx(own_text, objects))
    assert [each.text for each in found] == [*filter(None, [own_text]), "New roof", "Minutes", "Buy moss"]
    assert (found[-1].id, found[-1].parent) == (f"{found[0].location}/notes.txt", found[0].location)


def test_a_damaged_object_costs_only_itself(read):
    objects = {"word/embeddings/a.bin": compound_file({"CONTENTS": MINUTES})[:600], "word/embeddings/b.docx": docx("B")}
    own, damaged, other = read("a.docx", docx("A", objects))
    assert (own.text, damaged.reason[:7], other.text) == ("A", "damaged", "B")


def test_the_objects_of_an_old_file_are_read_or_listed():
    data = compound_file({"ObjectPool": {"_1": {"CONTENTS": MINUTES}, "_2": {"Workbook": b"x"}}})
    minutes, workbook = read_embedded(RawDocument(io.BytesIO(data), "a.doc", "a"))
    assert (minutes.text, "save the outer one" in workbook.reason) == ("Minutes", True)


def test_the_objects_of_a_ppt_are_those_of_its_last_save():
    def record(kind, body, instance=0):
        return struct.pack("<HHI", instance << 4, kind, len(body)) + body

    def stored(tree):
        return record(0x1011, bytes(4) + zlib.compress(compound_file(tree)), instance=1)

    def directory(number, offset):
        return record(0x1772, struct.pack("<II", 1 << 20 | number, offset))

    stream = b""
    for number, content in (
        (1, stored(packaged(b"notes.txt", b"Draft"))),
        (1, stored(packaged(b"notes.txt", b"Buy moss"))),
        (2, record(0x1011, b"no zlib here", instance=1)),
        (3, stored({"CONTENTS": MINUTES})),
    ):
        stream += content + directory(number, len(stream))
    file = io.BytesIO(compound_file({"PowerPoint Document": stream}))
    notes, damaged, minutes = read_embedded(RawDocument(file, "a.ppt", "a"))
    assert (notes.id, notes.text, damaged.reason[:7], minutes.text) == (
        "a.ppt/notes.txt",
        "Buy moss",
        "damaged",
        "Minutes",
    )


def test_the_objects_of_an_rtf_are_members(read):
    def embedded(program, data):
        header = (
            struct.pack("<III", 0x501, 2, len(program) + 1) + program + b"\0" + struct.pack("<III", 0, 0, len(data))
        )
        return r"{\object\objemb{\*\objdata " + (header + data).hex("\n", 39) + "}}"

    objects = [
        embedded(b"Package", packaged(b"notes.txt", b"Buy moss")["\x01Ole10Native"][4:]),
        embedded(b"PBrush", b"BM a drawing"),
        r"{\object{\*\objdata 0105000002000000}}",
        embedded(b"AcroExch.Document", compound_file({"CONTENTS": MINUTES})),
    ]
    own, notes, damaged, minutes = read("a.rtf", r"{\rtf1 See below" + "".join(objects) + "}")
    assert (own.text, notes.text, damaged.reason[:7], minutes.text) == ("See below", "Buy moss", "damaged", "Minutes")
